// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/variable_options.h"

#include <unistd.h>

#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/errors.h"
#include "tools/cli/selector_variables.h"
#include "tools/compile/selector_files.h"
#include "tools/run/run_environment.h"

namespace callspan::cli {
namespace {

using format::VariableInfo;

// CALLSPAN_MIN_TIME is --min-time.
std::string OptionName(const VariableInfo& variable) {
  const absl::string_view name = absl::StripPrefix(variable.name, "CALLSPAN_");
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
}

bool HoldsSelectors(const VariableInfo& variable) {
  return absl::string_view(variable.value_name) == "SELECTORS";
}

// The runtime's parser checks the values, other than the mode.
OptionOf<std::string> OptionFor(const VariableInfo& variable) {
  const auto is = [&](format::Variable other) { return &variable == &format::InfoOf(other); };
  Option option = {OptionName(variable), variable.value_name,
                   variable.help == nullptr ? "" : variable.help};
  if (is(format::Variable::kSampleClock)) option.suggestions = {"cpu", "wall"};
  if (is(format::Variable::kCpuTime)) option.suggestions = {"auto", "exact", "off"};
  if (is(format::Variable::kClock)) option.suggestions = {"auto", "counter", "monotonic"};
  if (is(format::Variable::kStart)) option.suggestions = {"now", "paused"};
  if (is(format::Variable::kOut)) option.letter = 'o';
  if (option.value_name == "SWITCH") {
    option.value_is_optional = true;
    return ChoiceOption(option, std::vector<Named<std::string>>{{"on", "on"}, {"off", "off"}});
  }
  if (!is(format::Variable::kMode)) return TextOption(option);
  option.help = "What to record (default auto)";
  std::vector<Named<std::string>> modes;
  for (const char* mode : format::kModeNames) modes.push_back({mode, mode});
  return ChoiceOption(option, modes);
}

absl::Status PinSelectorVariables(const options::Options& parsed, SelectorFileForm files) {
  // Samples are selected when they are read, perhaps on another machine.
  const bool spell_out =
      files == SelectorFileForm::kSpellOut || parsed.mode == format::Mode::kSample;
  std::vector<SelectorVariable> entries(std::begin(kSelectorVariables),
                                        std::end(kSelectorVariables));
  entries.push_back({"libcalls", format::Variable::kLibcalls, &options::Options::libcalls});
  entries.push_back({"values", format::Variable::kValues, &options::Options::value_functions});
  for (const SelectorVariable& entry : entries) {
    const select::Text value = parsed.value(entry.variable);
    if (value.empty()) continue;
    const absl::StatusOr<std::string> pinned =
        PinSelectors({value.data, value.size}, parsed.*entry.list, spell_out);
    if (!pinned.ok()) return Error(entry.info().name, ": ", pinned.status().message());
    SetVariable(entry.variable, *pinned);
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<Option> VariableOptions() {
  std::vector<Option> options;
  for (const VariableInfo& variable : format::kVariables) {
    if (variable.help != nullptr) options.push_back(OptionFor(variable));
  }
  return options;
}

void ExportOptions(const Arguments& arguments) {
  for (const VariableInfo& variable : format::kVariables) {
    const std::vector<std::string> values = arguments.GetAll(OptionFor(variable));
    if (values.empty()) continue;
    const std::string value = HoldsSelectors(variable) ? absl::StrJoin(values, ",") : values.back();
    setenv(variable.name, value.c_str(), 1);
  }
}

absl::Status SettleVariables(const Arguments& arguments, SelectorFileForm files,
                             absl::FunctionRef<void(const options::Options&)> read) {
  std::vector<std::string> errors;
  const auto collect = [](void* context, options::Problem problem, const char* message) {
    if (problem != options::Problem::kError) return;
    static_cast<std::vector<std::string>*>(context)->push_back(message);
  };
  options::Options parsed;
  const absl::Cleanup release = [&] { parsed.Release(select::SystemHost()); };
  if (options::ParseOptions(environ, select::SystemHost(), collect, &errors, &parsed)) {
    read(parsed);
    return PinSelectorVariables(parsed, files);
  }
  for (std::string& error : errors) {
    for (const VariableInfo& variable : format::kVariables) {
      if (error.starts_with(absl::StrCat(variable.name, "=")) &&
          arguments.Has(OptionFor(variable))) {
        error = absl::StrCat("--", OptionName(variable), ": ", error);
      }
    }
  }
  return Error(absl::StrJoin(errors, "\ncallspan: "));
}

}  // namespace callspan::cli
