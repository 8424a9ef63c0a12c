// SPDX-License-Identifier: Apache-2.0
// A file that appears whole or not at all.
#ifndef CALLSPAN_TOOLS_BASE_OUTPUT_FILE_H_
#define CALLSPAN_TOOLS_BASE_OUTPUT_FILE_H_

#include <cstdio>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace callspan {

// Writes beside `path` and renames on Commit, so a failure leaves what was there before. "-" is
// standard output; it, devices and pipes are written directly.
class OutputFile {
 public:
  static absl::StatusOr<OutputFile> Create(const std::string& path);

  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  // Write errors need no checks: Commit reports them.
  std::FILE* stream() const { return stream_; }
  // For messages.
  const std::string& name() const { return path_; }

  // For libraries that open the file themselves. Empty if the output is written directly.
  const std::string& temporary_path() const { return temporary_path_; }

  absl::Status Commit();

 private:
  OutputFile(std::string path, std::string temporary_path, std::FILE* stream);

  std::string path_;
  std::string temporary_path_;
  std::FILE* stream_;
  // The C library's own is one page, and the kernel is quicker with larger writes.
  std::vector<char> buffer_;
};

absl::Status WriteTextFile(const std::string& path, const std::string& text);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_OUTPUT_FILE_H_
