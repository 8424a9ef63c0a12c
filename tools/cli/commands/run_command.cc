// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "runtime/options/options.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/selector_variables.h"
#include "tools/cli/terminal.h"
#include "tools/compile/selector_files.h"
#include "tools/run/launch.h"
#include "tools/run/link_server.h"
#include "tools/run/no_recording.h"
#include "tools/run/run_environment.h"
#include "tools/run/run_results.h"

namespace callspan::cli {
namespace {

using format::Variable;
using format::VariableInfo;

struct Settings {
  format::Mode mode;
  std::string out;
  bool needs_no_probes;
};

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
  const auto is = [&](Variable other) { return &variable == &format::InfoOf(other); };
  Option option = {OptionName(variable), variable.value_name,
                   variable.help == nullptr ? "" : variable.help};
  if (is(Variable::kSampleClock)) option.suggestions = {"cpu", "wall"};
  if (is(Variable::kCpuTime)) option.suggestions = {"auto", "exact", "off"};
  if (is(Variable::kClock)) option.suggestions = {"auto", "counter", "monotonic"};
  if (is(Variable::kStart)) option.suggestions = {"now", "paused"};
  if (is(Variable::kOut)) option.letter = 'o';
  if (option.value_name == "SWITCH") {
    option.value_is_optional = true;
    return ChoiceOption(option, std::vector<Named<std::string>>{{"on", "on"}, {"off", "off"}});
  }
  if (!is(Variable::kMode)) return TextOption(option);
  option.help = "What to record (default auto)";
  std::vector<Named<std::string>> modes;
  for (const char* mode : format::kModeNames) modes.push_back({mode, mode});
  return ChoiceOption(option, modes);
}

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

absl::Status PinSelectorVariables(const options::Options& parsed) {
  // Samples are selected when they are read, perhaps on another machine.
  const bool spell_out = parsed.mode == format::Mode::kSample;
  std::vector<SelectorVariable> entries(std::begin(kSelectorVariables),
                                        std::end(kSelectorVariables));
  entries.push_back({"libcalls", Variable::kLibcalls, &options::Options::libcalls});
  for (const SelectorVariable& entry : entries) {
    const select::Text value = parsed.value(entry.variable);
    if (value.empty()) continue;
    const absl::StatusOr<std::string> pinned =
        driver::PinSelectors({value.data, value.size}, parsed.*entry.list, spell_out);
    if (!pinned.ok()) return Error(entry.info().name, ": ", pinned.status().message());
    driver::SetVariable(entry.variable, *pinned);
  }
  return absl::OkStatus();
}

// Reads the variables as the runtime will, and pins their selectors. Warnings are left to the
// runtime, so that they come once.
absl::StatusOr<Settings> SettleVariables(const Arguments& arguments) {
  std::vector<std::string> errors;
  const auto collect = [](void* context, options::Problem problem, const char* message) {
    if (problem != options::Problem::kError) return;
    static_cast<std::vector<std::string>*>(context)->push_back(message);
  };
  options::Options parsed;
  const absl::Cleanup release = [&] { parsed.Release(select::SystemHost()); };
  if (options::ParseOptions(environ, select::SystemHost(), collect, &errors, &parsed)) {
    RETURN_IF_ERROR(PinSelectorVariables(parsed));
    const select::Text out = parsed.value(Variable::kOut);
    return Settings{parsed.mode, std::string(out.data, out.size),
                    parsed.mode == format::Mode::kSample || parsed.RebindsImports()};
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

absl::StatusOr<int> RunUnrecorded(const driver::Words& command) {
  driver::SetVariable(Variable::kMode, "off");
  ASSIGN_OR_RETURN(const driver::Ending ending, driver::Launch(command));
  if (!ending.start_error.empty()) Say(ending.start_error);
  return driver::EndLike(ending);
}

absl::StatusOr<int> Run(const Arguments& arguments) {
  const driver::Words& command = arguments.operands;
  if (command.empty()) return Error("name the program to run, as in `callspan run -- ./app`");
  ExportOptions(arguments);

  ASSIGN_OR_RETURN(const Settings settings, SettleVariables(arguments));
  if (settings.mode == format::Mode::kOff) return RunUnrecorded(command);
  ASSIGN_OR_RETURN(const driver::Installation installation, driver::Installation::Find());
  absl::StatusOr<driver::RunOutput> output = driver::RunOutput::Prepare(settings.out);
  if (!output.ok()) {
    Say(absl::StrCat(output.status().message(),
                     ". The program runs unrecorded; choose a writable place with -o"));
    return RunUnrecorded(command);
  }
  if (!output->earlier_parts_dir().empty()) {
    Say("the files that an earlier run left are now in " + output->earlier_parts_dir());
  }

  driver::SetVariable(Variable::kOut, output->OutVariable());
  driver::ExportRunVariables(installation);
  if (settings.needs_no_probes) driver::ExportPreload(installation);
  driver::LinkServer server(*output, Say);
  DeathWatch deaths(output->parts_dir());
  const auto before_start = [&] { server.Start(); };
  ASSIGN_OR_RETURN(driver::Ending ending, driver::Launch(command, before_start, &deaths));
  ending.unrecorded_processes = server.Finish();
  if (const absl::Status noted = deaths.Finish(); !noted.ok()) {
    Say(absl::StrCat(noted.message(), ": the times of its open calls are lower bounds"));
  }

  const bool recorded = driver::CollectResults(*output, ending, Say);
  if (!ending.start_error.empty()) {
    Say(ending.start_error);
  } else if (!recorded && !ending.descendants_remain && ending.unrecorded_processes == 0) {
    Say("nothing was recorded: " +
        driver::WhyNothingWasRecorded(command, settings.needs_no_probes));
  }
  return driver::EndLike(ending);
}

}  // namespace

Command RunCommand() {
  return {
      .name = "run",
      .summary = "Run a program and record it",
      .description =
          "Leaves one self-contained file for the program and all its children, by default "
          "callspan.N.cspan. Streams, signals and the exit status pass through; 125 means a bad "
          "option, 126 a program that cannot run, 127 one that was not found.\n\n"
          "Each option is also a variable: --min-time=5us is CALLSPAN_MIN_TIME=5us.",
      .operands = Operands::kProgram,
      .operands_usage = "[--] PROGRAM [ARGUMENTS...]",
      .options = VariableOptions(),
      .examples = {{"callspan run -- ./app", "Calls, wall time and CPU time for each call path"},
                   {"callspan run --mode=trace --include='db::*' -- ./app",
                    "A timeline of one namespace"},
                   {"callspan run --mode=sample -- make", "Sample programs that have no probes"},
                   {"callspan run --roots=handle --keep=slowest:10 -- ./server",
                    "Keep the ten slowest requests"}},
      .run = Run,
      .failure_status = driver::kExitOwnFailure,
  };
}

}  // namespace callspan::cli
