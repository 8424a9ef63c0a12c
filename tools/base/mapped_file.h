// SPDX-License-Identifier: Apache-2.0
// A whole file as read-only bytes.
#ifndef CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_
#define CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace callspan {

class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Open(const std::string& path);

  MappedFile(MappedFile&& other) noexcept;
  ~MappedFile();

  absl::string_view bytes() const { return bytes_; }

 private:
  explicit MappedFile(absl::string_view bytes) : bytes_(bytes) {}

  absl::string_view bytes_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_MAPPED_FILE_H_
