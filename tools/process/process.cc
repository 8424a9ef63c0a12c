// SPDX-License-Identifier: Apache-2.0
#include "tools/process/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "tools/base/status_macros.h"

namespace callspan {
namespace {

std::vector<char*> ArgumentVector(const Words& command) {
  std::vector<char*> pointers;
  for (const std::string& word : command) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool IsProgram(const std::string& path) {
  struct stat info;
  return stat(path.c_str(), &info) == 0 && S_ISREG(info.st_mode) && access(path.c_str(), X_OK) == 0;
}

absl::StatusOr<int> SpawnAndWait(const Words& command, const posix_spawn_file_actions_t* actions) {
  pid_t pid = 0;
  errno = posix_spawnp(&pid, command[0].c_str(), actions, nullptr, ArgumentVector(command).data(),
                       environ);
  int status = 0;
  if (errno != 0 || waitpid(pid, &status, 0) < 0) return SystemError("run", command[0]);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

std::optional<std::string> FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return IsProgram(name) ? std::optional(name) : std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  for (const absl::string_view folder :
       absl::StrSplit(search_path ? search_path : "/bin:/usr/bin", ':')) {
    std::string path = absl::StrCat(folder.empty() ? "." : folder, "/", name);
    if (IsProgram(path)) return path;
  }
  return std::nullopt;
}

void Exec(const Words& command) { execvp(command[0].c_str(), ArgumentVector(command).data()); }

absl::StatusOr<int> RunAndWait(const Words& command) { return SpawnAndWait(command, nullptr); }

absl::StatusOr<std::string> CaptureOutput(const Words& command) {
  const int output = memfd_create("output", MFD_CLOEXEC);
  if (output < 0) return SystemError("run", command[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const absl::Cleanup release = [&] {
    posix_spawn_file_actions_destroy(&actions);
    close(output);
  };
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  RETURN_IF_ERROR(SpawnAndWait(command, &actions).status());
  std::string text(lseek(output, 0, SEEK_END), '\0');
  if (pread(output, text.data(), text.size(), 0) < 0) return SystemError("run", command[0]);
  return text;
}

}  // namespace callspan
