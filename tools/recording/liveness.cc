// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/liveness.h"

#include <sys/utsname.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tools/base/input_file.h"

namespace callspan {

bool IsRunning(const ProcessIndex& process) {
  utsname machine = {};
  if ((process.header.flags & format::kExited) != 0 || uname(&machine) != 0 ||
      process.Host() != machine.nodename) {
    return false;
  }
  const absl::StatusOr<InputFile> file =
      InputFile::Open(absl::StrCat("/proc/", process.header.pid, "/stat"));
  if (!file.ok()) return false;
  char buffer[1024];
  const absl::string_view line(buffer, file->Read(0, buffer, sizeof(buffer)));
  // Field 2, the name, is in parentheses and may hold anything. Numbers are those of proc(5).
  const std::vector<absl::string_view> rest = absl::StrSplit(line.substr(line.rfind(')') + 1), ' ');
  const auto field = [&](size_t number) {
    return number - 2 < rest.size() ? rest[number - 2] : "";
  };
  const bool only_zombie_left = field(3) == "Z" && field(20) == "1";
  return field(22) == absl::StrCat(process.header.birth) && !only_zombie_left;
}

}  // namespace callspan
