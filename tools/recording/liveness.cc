// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/liveness.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tools/base/input_file.h"

namespace callspan {

bool MayBeInUse(const std::string& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  const bool refused = flock(fd, LOCK_SH | LOCK_NB) != 0;
  close(fd);
  return refused;
}

bool IsRunning(const format::Process& header, const std::string& host, const std::string& path) {
  if ((header.flags & format::kExited) != 0 || !MayBeInUse(path)) return false;
  utsname machine = {};
  if (uname(&machine) != 0 || host != machine.nodename) return true;
  const absl::StatusOr<InputFile> file =
      InputFile::Open(absl::StrCat("/proc/", header.pid, "/stat"));
  if (!file.ok()) return false;
  char buffer[1024];
  const absl::string_view line(buffer, file->Read(0, buffer, sizeof(buffer)));
  // Field 2, the name, is in parentheses and may hold anything. Numbers are those of proc(5).
  const std::vector<absl::string_view> rest = absl::StrSplit(line.substr(line.rfind(')') + 1), ' ');
  const auto field = [&](size_t number) {
    return number - 2 < rest.size() ? rest[number - 2] : "";
  };
  const bool only_zombie_left = field(3) == "Z" && field(20) == "1";
  return field(22) == absl::StrCat(header.birth) && !only_zombie_left;
}

}  // namespace callspan
