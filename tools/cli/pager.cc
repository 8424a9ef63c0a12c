// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/pager.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "tools/process/process.h"

namespace callspan::cli {
namespace {

struct Pager {
  bool may_start = true;
  std::FILE* input = nullptr;
  int terminal = -1;  // What standard output was.
};

Pager pager;

// For the shell; empty for none.
std::string PagerCommand() {
  if (absl::NullSafeStringView(std::getenv("TERM")) == "dumb") return "";
  const char* chosen = std::getenv("PAGER");
  if (chosen == nullptr) return FindProgram("less") ? "less" : "";
  const std::string command(absl::StripAsciiWhitespace(chosen));
  // Output that went to a pager that is not installed would be lost.
  const bool is_one_word = command.find_first_of(" \t$~;|<>'\"") == std::string::npos;
  return command == "cat" || (is_one_word && !FindProgram(command)) ? "" : command;
}

void StartPager(const std::string& command) {
  // As git does: show colours, and leave the text on the screen.
  setenv("LESS", "FRX", /*overwrite=*/0);
  std::fflush(stdout);
  pager.input = popen(command.c_str(), "we");
  if (pager.input == nullptr) return;
  pager.terminal = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(fileno(pager.input), STDOUT_FILENO);
  // If these ended the command, the shell and the pager would both read the keyboard.
  for (const int number : {SIGINT, SIGQUIT, SIGPIPE}) std::signal(number, SIG_IGN);
}

}  // namespace

const Option kNoPagerOption = Flag("no-pager", "Print long text without the pager");

size_t TerminalHeight() {
  winsize window = {};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  return window.ws_row;
}

void ForbidPager() { pager.may_start = false; }

void PageIfLong(const std::string& text) {
  if (!std::exchange(pager.may_start, false)) return;
  const size_t height = TerminalHeight();
  if (height == 0 || static_cast<size_t>(std::ranges::count(text, '\n')) < height) return;
  if (const std::string command = PagerCommand(); !command.empty()) StartPager(command);
}

void WaitForPager() {
  if (pager.input == nullptr) return;
  // The user may leave the pager before the end, which is no error.
  std::fflush(stdout);
  __fpurge(stdout);
  std::clearerr(stdout);
  dup2(pager.terminal, STDOUT_FILENO);
  close(pager.terminal);
  pclose(std::exchange(pager.input, nullptr));
}

}  // namespace callspan::cli
