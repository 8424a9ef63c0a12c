// SPDX-License-Identifier: Apache-2.0
#include "packaging/manual_page.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "runtime/format/variables.h"
#include "tools/cli/commands.h"
#include "tools/cli/help.h"

namespace callspan::packaging {
namespace {

// Text that prints as it is, and can be copied into a shell. `\&` keeps a leading dot from being a
// request.
std::string Line(const std::string& text) {
  const std::string escaped = absl::StrReplaceAll(
      text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n\n", "\n.PP\n\\&"}});
  return "\\&" + escaped + "\n";
}

std::string Entry(const std::string& term, const std::string& text) {
  return absl::StrCat(".TP\n.B ", Line(term), Line(text));
}

std::string CommandSection(const cli::Command& command) {
  std::string out = absl::StrCat(".SS ", Line(cli::Usage(command)), Line(command.summary + "."));
  if (!command.description.empty()) absl::StrAppend(&out, ".PP\n", Line(command.description));
  for (const cli::Option& option : command.options) {
    out += Entry(cli::OptionSyntax(option), cli::OptionHelp(option));
  }
  if (!command.examples.empty()) out += ".PP\nExamples:\n";
  for (const cli::Example& example : command.examples) {
    out += Entry(example.command_line, example.purpose);
  }
  return out;
}

std::string EnvironmentSection() {
  std::string out =
      ".SH ENVIRONMENT\nA program with probes records if any of these is set. Each is also an "
      "option of \\fBcallspan run\\fR.\n";
  for (const format::VariableInfo& variable : format::kVariables) {
    if (variable.help == nullptr) continue;
    out += Entry(absl::StrCat(variable.name, "=", variable.value_name), variable.help);
  }
  return out;
}

}  // namespace

std::string ManualPage(const std::string& version) {
  std::string out = absl::StrCat(".TH CALLSPAN 1 \"\" \"callspan ", version, "\"\n", R"(.ad l
.nh
.SH NAME
callspan \- function tracer and profiler for C and C++
.SH SYNOPSIS
.nf
callspan c++ \-O2 \-g app.cc \-o app
callspan run \-\- ./app
callspan report
.fi
)");
  for (const cli::CommandGroup& group : cli::CommandGroups()) {
    absl::StrAppend(&out, ".SH ", absl::AsciiStrToUpper(group.title), "\n");
    for (const cli::Command& command : group.commands) out += CommandSection(command);
  }
  return absl::StrCat(
      out, EnvironmentSection(), ".SH EXIT STATUS\n", Entry("0", "Done."),
      Entry("1", "diff found a regression."),
      Entry("2", "Bad usage, or input that cannot be read."),
      Entry("3", "A damaged file, whose readable part is shown."),
      ".PP\ncc, c++ and run pass on the status of what they run. Failures of run itself are 125 to "
      "127, as with \\fBenv\\fR(1).\n"
      ".SH SEE ALSO\nThe manual, in share/doc/callspan under the installation's prefix.\n");
}

}  // namespace callspan::packaging
