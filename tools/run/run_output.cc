// SPDX-License-Identifier: Apache-2.0
#include "tools/run/run_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_replace.h"
#include "runtime/format/file.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/runs.h"

namespace callspan::driver {
namespace {

namespace fs = std::filesystem;

std::string Escaped(const std::string& path) { return absl::StrReplaceAll(path, {{"%", "%%"}}); }

std::string Expanded(const std::string& pattern, const ProcessIdentity& process) {
  return absl::StrReplaceAll(pattern, {{"%%", "%"},
                                       {"%p", absl::StrCat(process.pid)},
                                       {"%h", absl::StrReplaceAll(process.host, {{"/", "_"}})},
                                       {"%r", absl::StrCat(std::max(process.rank, 0))}});
}

// The folders at the start of a pattern that are the same for every process, with the last slash.
std::string FixedFolder(const std::string& pattern) {
  const std::string one = Expanded(pattern, {1, "1", 1});
  const std::string other = Expanded(pattern, {2, "2", 2});
  const std::string common(one.begin(), std::ranges::mismatch(one, other).in1);
  return common.substr(0, common.rfind('/') + 1);
}

absl::Status RefuseForeignLinks(const std::string& path) {
  fs::path walked;
  for (const fs::path& part : fs::path(path)) {
    walked /= part;
    struct stat link;
    if (lstat(walked.c_str(), &link) == 0 && S_ISLNK(link.st_mode) && link.st_uid != geteuid() &&
        link.st_uid != 0) {
      return Error("cannot write ", path, ": ", walked.string(),
                   " is another user's symbolic link");
    }
  }
  return absl::OkStatus();
}

// A rename would replace even a file that is read-only.
absl::Status CheckReplaceable(const std::string& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) return SystemError("write", path);
  return absl::OkStatus();
}

// Creates the folder if need be, and holds a lock on it until this process ends. False if it is
// another's.
absl::StatusOr<bool> Lock(const std::string& folder, const std::string& output) {
  if (mkdir(folder.c_str(), ACCESSPERMS) != 0 && errno != EEXIST)
    return SystemError("write", output);
  const int fd = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  struct stat info;
  if (fd < 0 || fstat(fd, &info) != 0) return false;
  // Some network file systems have no locks, which is no reason to refuse.
  return info.st_uid == geteuid() && (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK);
}

}  // namespace

absl::StatusOr<RunOutput> RunOutput::Prepare(const std::string& out) {
  RunOutput output;
  std::error_code error;
  const std::string path = Expanded(out, {});
  RETURN_IF_ERROR(RefuseForeignLinks(path));
  const bool is_directory = out.ends_with('/') || fs::is_directory(path, error);
  if (out.empty()) {
    RETURN_IF_ERROR(output.ClaimFreeName(""));
  } else if (is_directory || path != Expanded(out, {1, "1", 1})) {
    const std::string pattern =
        is_directory ? (fs::path(out) / format::kFileInDirectory).string() : out;
    const std::string folder = FixedFolder(pattern);
    if (!folder.empty()) fs::create_directories(folder, error);
    RETURN_IF_ERROR(output.ClaimFreeName(folder));
    output.pattern_ = pattern;
  } else if (path == "-" || fs::is_fifo(path, error)) {
    return Error("cannot write ", path, ": a recording cannot go into a pipe");
  } else if (fs::is_other(path, error)) {
    // Nothing can be created beside a device such as /dev/null.
    RETURN_IF_ERROR(CheckReplaceable(path));
    RETURN_IF_ERROR(output.ClaimFreeName(fs::temp_directory_path(error) / ""));
    output.pattern_ = out;
  } else {
    RETURN_IF_ERROR(CheckReplaceable(path));
    RETURN_IF_ERROR(output.ClaimName(path));
  }
  return output;
}

absl::Status RunOutput::ClaimFreeName(const std::string& folder) {
  for (int number = 1;; ++number) {
    const std::string path =
        absl::StrCat(folder, format::kFilePrefix, number, format::kFileExtension);
    const auto is_taken = [&] {
      struct stat info;
      return lstat(path.c_str(), &info) == 0;
    };
    if (is_taken()) continue;
    parts_dir_ = path + kPartsSuffix;
    pattern_ = Escaped(path);
    if (mkdir(parts_dir_.c_str(), ACCESSPERMS) == 0) {
      // Another run may have finished under this name just now.
      if (!is_taken()) return Lock(parts_dir_, path).status();
      rmdir(parts_dir_.c_str());
    } else if (errno != EEXIST) {
      return SystemError("write", folder.empty() ? path : folder);
    }
  }
}

absl::Status RunOutput::ClaimName(const std::string& path) {
  parts_dir_ = path + kPartsSuffix;
  pattern_ = Escaped(path);
  ASSIGN_OR_RETURN(const bool locked, Lock(parts_dir_, path));
  if (locked && Parts().empty()) return absl::OkStatus();
  const std::string other = WithPid(path, getpid());
  if (!locked) return ClaimName(other);
  earlier_parts_dir_ = other + kPartsSuffix;
  if (rename(parts_dir_.c_str(), earlier_parts_dir_.c_str()) != 0)
    return SystemError("move", parts_dir_);
  return ClaimName(path);
}

std::string RunOutput::OutVariable() const {
  std::error_code ignored;
  return Escaped(fs::absolute(parts_dir_, ignored) / "");
}

std::vector<std::string> RunOutput::Parts() const {
  std::vector<std::string> parts;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(parts_dir_, unreadable)) {
    parts.push_back(entry.path());
  }
  std::ranges::sort(parts);
  return parts;
}

absl::StatusOr<std::string> RunOutput::Destination(const ProcessIdentity& process) const {
  const fs::path path = Expanded(pattern_, process);
  RETURN_IF_ERROR(RefuseForeignLinks(path));
  std::error_code reported_on_writing;
  fs::create_directories(path.parent_path(), reported_on_writing);
  return path.string();
}

std::string WithPid(const std::string& path, uint32_t pid) {
  fs::path named = path;
  return named.replace_extension(absl::StrCat(".", pid, named.extension().string()));
}

}  // namespace callspan::driver
