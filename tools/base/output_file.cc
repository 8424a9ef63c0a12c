// SPDX-License-Identifier: Apache-2.0
#include "tools/base/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <utility>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan {
namespace {

constexpr size_t kBufferBytes = 256 << 10;

mode_t DefaultPermissions() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

absl::StatusOr<OutputFile> OutputFile::Create(const std::string& path) {
  struct stat info{};
  const bool exists = stat(path.c_str(), &info) == 0;
  if (path == "-" || (exists && !S_ISREG(info.st_mode))) {
    std::FILE* stream =
        path == "-" ? fdopen(dup(STDOUT_FILENO), "w") : std::fopen(path.c_str(), "we");
    const std::string name = path == "-" ? "standard output" : path;
    if (stream == nullptr) return SystemError("write", name);
    return OutputFile(name, "", stream);
  }
  // A symbolic link stays, and its target is replaced.
  char resolved[PATH_MAX];
  const std::string target =
      exists && realpath(path.c_str(), resolved) != nullptr ? resolved : path;
  std::string temporary_path = target + ".XXXXXX";
  const int fd = mkostemp(temporary_path.data(), O_CLOEXEC);
  if (fd < 0) return SystemError("write", path);
  fchmod(fd, exists ? info.st_mode & ACCESSPERMS : DefaultPermissions());
  if (std::FILE* stream = fdopen(fd, "w")) return OutputFile(target, temporary_path, stream);
  const absl::Status error = SystemError("write", path);
  close(fd);
  unlink(temporary_path.c_str());
  return error;
}

OutputFile::OutputFile(std::string path, std::string temporary_path, std::FILE* stream)
    : path_(std::move(path)),
      temporary_path_(std::move(temporary_path)),
      stream_(stream),
      buffer_(kBufferBytes) {
  std::setvbuf(stream_, buffer_.data(), _IOFBF, buffer_.size());
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : path_(std::move(other.path_)),
      temporary_path_(std::exchange(other.temporary_path_, {})),
      stream_(std::exchange(other.stream_, nullptr)),
      buffer_(std::move(other.buffer_)) {}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

absl::Status OutputFile::Commit() {
  const bool failed = std::ferror(stream_) != 0;
  if (std::fclose(std::exchange(stream_, nullptr)) != 0 || failed) {
    return SystemError("write", path_);
  }
  if (!temporary_path_.empty() && std::rename(temporary_path_.c_str(), path_.c_str()) != 0) {
    return SystemError("write", path_);
  }
  temporary_path_.clear();
  return absl::OkStatus();
}

absl::Status WriteTextFile(const std::string& path, const std::string& text) {
  ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path));
  std::fwrite(text.data(), 1, text.size(), file.stream());
  return file.Commit();
}

}  // namespace callspan
