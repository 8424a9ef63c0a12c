// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/cli/pager.h"

namespace callspan::cli {
namespace {

constexpr size_t kRowsWithoutTerminal = 40;
constexpr size_t kLeastRows = 15;
constexpr size_t kRowsForNotes = 9;
constexpr size_t kMaxWarnings = 10;

absl::string_view Variable(const char* name) { return absl::NullSafeStringView(std::getenv(name)); }

winsize WindowOf(std::FILE* stream) {
  winsize window = {};
  ioctl(fileno(stream), TIOCGWINSZ, &window);
  return window;
}

}  // namespace

TextStyle StyleOf(std::FILE* stream) {
  size_t width = 0;
  if (!absl::SimpleAtoi(Variable("COLUMNS"), &width)) width = WindowOf(stream).ws_col;
  return {.width = width == 0 ? kNoLimit : width,
          .color = isatty(fileno(stream)) != 0 && Variable("NO_COLOR").empty() &&
                   Variable("TERM") != "dumb"};
}

size_t ScreenfulOfRows() {
  const size_t height = TerminalHeight();
  return height == 0 ? kRowsWithoutTerminal
                     : std::max(height, kLeastRows + kRowsForNotes) - kRowsForNotes;
}

void Print(const std::string& text) {
  PageIfLong(text);
  std::fwrite(text.data(), 1, text.size(), stdout);
}

void PrintWarnings(const Warnings& warnings) {
  WaitForPager();
  std::fflush(stdout);
  // If standard output has failed, errno has the cause, which is reported after the warnings.
  const int output_error = errno;
  const std::string prefix = "callspan: " + StyleOf(stderr).Alert("warning") + ": ";
  const size_t shown = std::min(warnings.all().size(), kMaxWarnings);
  std::string text;
  for (size_t i = 0; i < shown; ++i) {
    absl::StrAppend(&text, prefix, WarningText(warnings.all()[i]), "\n");
  }
  if (shown < warnings.all().size()) {
    absl::StrAppend(&text, prefix, FormatCount(warnings.all().size() - shown),
                    " more: `callspan info` lists all\n");
  }
  std::fputs(text.c_str(), stderr);
  errno = output_error;
}

void Say(const std::string& message) {
  // Messages quote names and paths, which may hold any bytes.
  const std::string text =
      absl::StrJoin(absl::StrSplit(message, '\n'), "\n",
                    [](std::string* out, absl::string_view line) { *out += Printable(line); });
  std::fprintf(stderr, "callspan: %s\n", text.c_str());
}

}  // namespace callspan::cli
