// SPDX-License-Identifier: Apache-2.0
#include "tools/base/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "tools/base/errors.h"

namespace callspan {

absl::StatusOr<InputFile> InputFile::Open(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  InputFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat info{};
  if (file.fd_ < 0 || fstat(file.fd_, &info) != 0) return SystemError("open", path);
  if (!S_ISREG(info.st_mode)) {
    return Error(path, " is not a regular file: save its contents to one, and name that");
  }
  file.inode_ = info.st_ino;
  return file;
}

InputFile::InputFile(InputFile&& other) noexcept
    : fd_(std::exchange(other.fd_, -1)), inode_(other.inode_) {}

InputFile::~InputFile() {
  if (fd_ >= 0) close(fd_);
}

uint64_t InputFile::CurrentSize() const {
  struct stat info{};
  return fstat(fd_, &info) == 0 ? info.st_size : 0;
}

size_t InputFile::Read(uint64_t offset, void* out, size_t size) const {
  size_t done = 0;
  while (done < size) {
    const ssize_t count =
        pread(fd_, static_cast<char*>(out) + done, size - done, static_cast<off_t>(offset + done));
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) done += count;
  }
  return done;
}

}  // namespace callspan
