// SPDX-License-Identifier: Apache-2.0
// A whole file as read-only bytes.
#ifndef CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_
#define CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_

#include <cstddef>
#include <span>
#include <string>

#include "absl/status/statusor.h"

namespace callspan {

using Bytes = std::span<const char>;

class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Open(const std::string& path);

  MappedFile(MappedFile&& other) noexcept;
  MappedFile& operator=(MappedFile&& other) noexcept;
  ~MappedFile();

  Bytes bytes() const { return bytes_; }

 private:
  explicit MappedFile(Bytes bytes) : bytes_(bytes) {}

  Bytes bytes_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_
