// SPDX-License-Identifier: Apache-2.0
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/commands.h"
#include "tools/cli/help.h"
#include "tools/cli/pager.h"
#include "tools/cli/parse_arguments.h"
#include "tools/cli/terminal.h"
#include "tools/compile/tool_names.h"

namespace callspan::cli {
namespace {

bool AsksForHelp(const std::string& word) { return word == "--help" || word == "-h"; }

// The command's name and its arguments.
std::vector<std::string> CommandWords(int argc, char** argv) {
  if (argc == 0) return {};
  std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && AsksForHelp(words[1])) return {"help", words[0]};
  if (!words.empty() && AsksForHelp(words[0])) words[0] = "help";
  return words;
}

absl::StatusOr<int> Run(const Command& command, std::vector<std::string> words) {
  ASSIGN_OR_RETURN(const Arguments arguments, ParseArguments(command, std::move(words)));
  if (arguments.Has(kNoPagerOption)) ForbidPager();
  int status = kExitDone;
  if (arguments.asks_for_help) {
    Print(CommandHelp(command));
  } else {
    ASSIGN_OR_RETURN(status, command.run(arguments));
  }
  WaitForPager();
  // A reader that has gone, as `head` does, has had all that it wanted.
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE) {
    return SystemError("write", "standard output");
  }
  return status;
}

int Fail(const absl::Status& error, int exit_status) {
  WaitForPager();
  std::fflush(stdout);
  Say(std::string(error.message()));
  return exit_status;
}

int Main(std::vector<std::string> words) {
  if (words.empty()) {
    std::fputs(OverviewHelp().c_str(), stderr);
    return kExitBadInput;
  }
  if (words[0] == "--version") {
    std::puts("callspan " CALLSPAN_VERSION);
    return kExitDone;
  }
  const absl::StatusOr<const Command*> command = FindCommand(words[0]);
  if (!command.ok()) return Fail(command.status(), kExitBadInput);
  words.erase(words.begin());
  const absl::StatusOr<int> status = Run(**command, std::move(words));
  return status.ok() ? *status : Fail(status.status(), (*command)->failure_status);
}

}  // namespace
}  // namespace callspan::cli

int main(int argc, char** argv) {
  if (argc > 0 && callspan::IsToolName(argv[0])) {
    const absl::StatusOr<int> status =
        callspan::RunAsTool(argv[0], {argv + 1, argv + argc}, callspan::cli::Say);
    return status.ok() ? *status : callspan::cli::Fail(status.status(), EXIT_FAILURE);
  }
  return callspan::cli::Main(callspan::cli::CommandWords(argc, argv));
}
