// SPDX-License-Identifier: Apache-2.0
#include "tools/run/output_names.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "tools/base/errors.h"

namespace callspan {
namespace {

bool IsOwnFolder(const std::string& folder) {
  struct stat info{};
  return lstat(folder.c_str(), &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid();
}

// A run that ends removes its lock file, which another may have opened just before.
bool IsStillAt(const std::string& path, int descriptor) {
  struct stat named{};
  struct stat opened{};
  return lstat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

}  // namespace

std::string WithPid(const std::string& path, uint32_t pid, int attempt) {
  std::filesystem::path named = path;
  const std::string count = attempt > 1 ? absl::StrCat("-", attempt) : "";
  return named.replace_extension(absl::StrCat(".", pid, count, named.extension().string()));
}

absl::StatusOr<std::string> ReserveFile(const std::string& path, uint32_t pid) {
  for (int attempt = 0;; ++attempt) {
    std::string name = attempt == 0 ? path : WithPid(path, pid, attempt);
    const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file >= 0) {
      close(file);
      return name;
    }
    if (errno != EEXIST) return SystemError("write", name);
  }
}

absl::StatusOr<bool> FolderLock::Take(const std::string& folder, Existing existing,
                                      const std::string& output) {
  // A new folder is trusted whoever owns it: NFS's root_squash, for one, gives it to another user.
  const bool created = mkdir(folder.c_str(), ACCESSPERMS) == 0;
  if (!created && errno != EEXIST) return SystemError("write", output);
  if (!created && (existing == Existing::kRefuse || !IsOwnFolder(folder))) return false;
  // NFS shares a lock between hosts only if it is on a regular file that is open for writing.
  const std::string path = folder + "/.lock";
  const int file = open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
  if (file < 0 && !created) return false;
  if (file < 0) {
    const absl::Status status = SystemError("write", output);
    rmdir(folder.c_str());
    return status;
  }
  // Where there are no locks, a folder is its creator's alone.
  const bool locked = flock(file, LOCK_EX | LOCK_NB) == 0 || (created && errno != EWOULDBLOCK);
  if (!locked || !IsStillAt(path, file)) {
    close(file);
    return false;
  }
  path_ = path;
  descriptor_ = file;
  return true;
}

void FolderLock::Release() {
  if (descriptor_ < 0) return;
  unlink(path_.c_str());
  close(std::exchange(descriptor_, -1));
}

}  // namespace callspan
