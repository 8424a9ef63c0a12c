// SPDX-License-Identifier: Apache-2.0
#include "tools/run/run_output.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_replace.h"
#include "runtime/format/file.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/runs.h"

namespace callspan {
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

bool Exists(const std::string& path) {
  struct stat info;
  return lstat(path.c_str(), &info) == 0;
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
    output.replaces_ = Expanded(pattern, {1, "", 0}) == Expanded(pattern, {2, "", 0});
  } else if (path == "-" || fs::is_fifo(path, error)) {
    return Error("cannot write ", path, ": a recording cannot go into a pipe");
  } else if (fs::is_other(path, error)) {
    // Nothing can be created beside a device such as /dev/null.
    RETURN_IF_ERROR(CheckReplaceable(path));
    RETURN_IF_ERROR(output.ClaimFreeName(fs::temp_directory_path(error) / ""));
    output.pattern_ = out;
    output.replaces_ = true;
  } else {
    RETURN_IF_ERROR(CheckReplaceable(path));
    RETURN_IF_ERROR(output.ClaimName(path));
  }
  return output;
}

absl::StatusOr<bool> RunOutput::ClaimIfFree(const std::string& path, const std::string& output) {
  if (Exists(path)) return false;
  parts_dir_ = path + kPartsSuffix;
  pattern_ = Escaped(path);
  ASSIGN_OR_RETURN(const bool taken, lock_.Take(parts_dir_, FolderLock::Existing::kRefuse, output));
  if (!taken) return false;
  // Another run may have finished under this name just now.
  if (!Exists(path)) return true;
  Release(false);
  return false;
}

absl::Status RunOutput::ClaimFreeName(const std::string& folder) {
  for (int number = 1;; ++number) {
    const std::string path =
        absl::StrCat(folder, format::kFilePrefix, number, format::kFileExtension);
    ASSIGN_OR_RETURN(const bool claimed, ClaimIfFree(path, folder.empty() ? path : folder));
    if (claimed) return absl::OkStatus();
  }
}

absl::Status RunOutput::ClaimName(const std::string& path) {
  parts_dir_ = path + kPartsSuffix;
  pattern_ = Escaped(path);
  ASSIGN_OR_RETURN(replaces_, lock_.Take(parts_dir_, FolderLock::Existing::kTakeOver, path));
  if (replaces_ && Parts().empty()) return absl::OkStatus();
  for (int attempt = 1;; ++attempt) {
    const std::string other = WithPid(path, getpid(), attempt);
    if (!replaces_) {
      ASSIGN_OR_RETURN(const bool claimed, ClaimIfFree(other, path));
      if (claimed) return absl::OkStatus();
    } else if (!Exists(other) && !Exists(other + kPartsSuffix)) {
      earlier_parts_dir_ = other + kPartsSuffix;
      break;
    }
  }
  if (rename(parts_dir_.c_str(), earlier_parts_dir_.c_str()) != 0)
    return SystemError("move", parts_dir_);
  lock_.Release();
  return ClaimName(path);
}

void RunOutput::Release(bool still_needed) {
  lock_.Release();
  if (!still_needed) rmdir(parts_dir_.c_str());
}

std::string RunOutput::OutVariable() const {
  std::error_code ignored;
  return Escaped(fs::absolute(parts_dir_, ignored) / "");
}

std::vector<std::string> RunOutput::Parts() const {
  std::vector<std::string> parts;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(parts_dir_, unreadable)) {
    if (entry.path().extension() == format::kFileExtension) parts.push_back(entry.path());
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

}  // namespace callspan
