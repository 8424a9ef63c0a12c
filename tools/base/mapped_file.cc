// SPDX-License-Identifier: Apache-2.0
#include "tools/base/mapped_file.h"

#include <sys/mman.h>

#include <utility>

#include "tools/base/errors.h"
#include "tools/base/input_file.h"
#include "tools/base/status_macros.h"

namespace callspan {

absl::StatusOr<MappedFile> MappedFile::Open(const std::string& path) {
  ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  const size_t size = file.CurrentSize();
  if (size == 0) return MappedFile("");
  const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.descriptor(), 0);
  if (start == MAP_FAILED) return SystemError("map", path);
  return MappedFile({static_cast<const char*>(start), size});
}

MappedFile::MappedFile(MappedFile&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

}  // namespace callspan
