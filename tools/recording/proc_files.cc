// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/proc_files.h"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace callspan {

std::string ProcPath(uint32_t pid, absl::string_view name) {
  return absl::StrCat("/proc/", pid, "/", name);
}

std::vector<uint32_t> NumberedEntries(const std::string& directory) {
  std::vector<uint32_t> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    uint32_t number = 0;
    if (absl::SimpleAtoi(entry->path().filename().string(), &number)) numbers.push_back(number);
  }
  return numbers;
}

std::string ProcText(const std::string& path) {
  std::ifstream file(path);
  std::string text;
  std::getline(file, text, '\0');
  return std::string(absl::StripSuffix(text, "\n"));
}

ProcStat::ProcStat(const std::string& path) {
  const std::string line = ProcText(path);
  // The name before the state is in parentheses, and may hold anything.
  fields_ = absl::StrSplit(line.substr(line.rfind(')') + 1), ' ', absl::SkipEmpty());
}

uint64_t ProcStat::Field(Number number) const {
  constexpr size_t kStateNumber = 3;
  const size_t index = number - kStateNumber;
  uint64_t value = 0;
  return index < fields_.size() && absl::SimpleAtoi(fields_[index], &value) ? value : 0;
}

std::string StatusField(uint32_t pid, absl::string_view name) {
  std::ifstream status(ProcPath(pid, "status"));
  for (std::string line; std::getline(status, line);) {
    absl::string_view rest = line;
    if (absl::ConsumePrefix(&rest, name) && absl::ConsumePrefix(&rest, ":")) {
      return std::string(absl::StripAsciiWhitespace(rest));
    }
  }
  return "";
}

uint32_t InnerPid(uint32_t pid) {
  const std::string outermost_first = StatusField(pid, "NSpid");
  uint32_t inner = 0;
  return absl::SimpleAtoi(outermost_first.substr(outermost_first.rfind('\t') + 1), &inner) ? inner
                                                                                           : pid;
}

std::optional<std::set<std::string>> SharedFiles(uint32_t pid) {
  std::ifstream maps(ProcPath(pid, "maps"));
  if (!maps && errno == EACCES) return std::nullopt;
  std::set<std::string> paths;
  for (std::string line; std::getline(maps, line);) {
    const size_t slash = line.find('/');
    if (slash != std::string::npos && line.find(" rw-s 00000000 ") < slash) {
      paths.insert(absl::StrReplaceAll(line.substr(slash), {{"\\012", "\n"}}));
    }
  }
  return paths;
}

int64_t MonotonicOffsetNs(uint32_t pid) {
  std::ifstream offsets(ProcPath(pid, "timens_offsets"));
  std::string clock;
  for (int64_t seconds = 0, ns = 0; offsets >> clock >> seconds >> ns;) {
    if (clock == "monotonic") return seconds * 1'000'000'000 + ns;
  }
  return 0;
}

}  // namespace callspan
