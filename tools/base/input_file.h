// SPDX-License-Identifier: Apache-2.0
// A file that is read in pieces. Unlike a mapping, a piece is a snapshot: it stays as it is when
// the file changes or shrinks.
#ifndef CALLSPAN_TOOLS_BASE_INPUT_FILE_H_
#define CALLSPAN_TOOLS_BASE_INPUT_FILE_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

namespace callspan {

class InputFile {
 public:
  static absl::StatusOr<InputFile> Open(const std::string& path);

  InputFile(InputFile&& other) noexcept;
  ~InputFile();

  int descriptor() const { return fd_; }
  uint64_t inode() const { return inode_; }
  uint64_t CurrentSize() const;

  // Returns the number of bytes read, which is less than `size` at the end or after an error.
  size_t Read(uint64_t offset, void* out, size_t size) const;

 private:
  explicit InputFile(int fd) : fd_(fd) {}

  int fd_;
  uint64_t inode_ = 0;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_INPUT_FILE_H_
