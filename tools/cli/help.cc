// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/help.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tools/cli/commands.h"

namespace callspan::cli {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kSummaryColumn = 14;
constexpr size_t kOptionHelpColumn = 28;

// Appends `label`, then `text` wrapped between `column` and the right margin.
void AppendEntry(std::string line, size_t column, absl::string_view text, std::string& out) {
  const auto end_line = [&] {
    absl::StrAppend(&out, line, "\n");
    line.clear();
  };
  if (!line.empty() && line.size() + 2 > column) end_line();
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (line.size() > column && line.size() + 1 + word.size() > kWidth) end_line();
    line.resize(line.size() > column ? line.size() + 1 : column, ' ');
    absl::StrAppend(&line, word);
  }
  end_line();
}

}  // namespace

std::string Usage(const Command& command) {
  return absl::StrCat("callspan ", command.name, command.options.empty() ? "" : " [OPTIONS]",
                      command.operands_usage.empty() ? "" : " ", command.operands_usage);
}

std::string OptionSyntax(const Option& option) {
  std::string syntax = "--" + option.name;
  if (option.letter != '\0') syntax = std::string{'-', option.letter} + ", " + syntax;
  if (option.value_name.empty()) return syntax;
  if (option.value_is_optional) return syntax + "[=" + option.value_name + "]";
  return syntax + (option.value_name.ends_with("...") ? " " : "=") + option.value_name;
}

std::string OptionHelp(const Option& option) {
  if (option.choices.empty()) return option.help;
  return absl::StrCat(option.help, ": ", absl::StrJoin(option.choices, ", "));
}

std::string OverviewHelp() {
  std::string out =
      "callspan: function tracer and profiler for C and C++\n\n"
      "  callspan c++ -O2 -g app.cc -o app\n"
      "  callspan run -- ./app\n"
      "  callspan report\n";
  for (const CommandGroup& group : CommandGroups()) {
    absl::StrAppend(&out, "\n", group.title, "\n");
    for (const Command& command : group.commands) {
      AppendEntry("  " + command.name, kSummaryColumn, command.summary, out);
    }
  }
  return out + "\n`callspan help COMMAND` gives its options; `callspan --version` the version.\n";
}

std::string CommandHelp(const Command& command) {
  std::string out = absl::StrCat("Usage: ", Usage(command), "\n\n");
  AppendEntry("", 0, command.summary + ".", out);
  for (const absl::string_view paragraph :
       absl::StrSplit(command.description, "\n\n", absl::SkipEmpty())) {
    out += "\n";
    AppendEntry("", 0, paragraph, out);
  }
  if (!command.options.empty()) out += "\nOptions\n";
  for (const Option& option : command.options) {
    AppendEntry("  " + OptionSyntax(option), kOptionHelpColumn, OptionHelp(option), out);
  }
  if (!command.examples.empty()) out += "\nExamples\n";
  for (const Example& example : command.examples) {
    AppendEntry("  " + example.command_line, 6, example.purpose, out);
  }
  return out;
}

}  // namespace callspan::cli
