// SPDX-License-Identifier: Apache-2.0
// Reads the chunks of one process.
#ifndef CALLSPAN_TOOLS_RECORDING_PROCESS_READER_H_
#define CALLSPAN_TOOLS_RECORDING_PROCESS_READER_H_

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "tools/base/input_file.h"
#include "tools/recording/file_index.h"
#include "tools/recording/warnings.h"

namespace callspan {

// The struct at the start of `bytes`, with zeros for what is missing.
template <typename Struct>
Struct StructAt(absl::string_view bytes) {
  Struct value = {};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
  return value;
}

class ProcessReader {
 public:
  // `index` and `warnings` must outlive the reader.
  static absl::StatusOr<ProcessReader> Open(const ProcessIndex& index, Warnings& warnings);

  const ProcessIndex& index() const { return index_; }
  const format::Process& header() const { return index_.header; }
  Warnings& warnings() const { return warnings_; }

  // The used part of the payload, aligned for any struct and valid until `buffer` changes. It is
  // empty if it cannot be read.
  absl::string_view Read(const Chunk& chunk, std::vector<char>& buffer) const;

  // The same for a timeline chunk, whose space a running program may put to another use at any
  // time. Updates `chunk` to what is there now, and gives nothing if that will not hold still.
  absl::string_view ReadLatest(Chunk& chunk, std::vector<char>& buffer) const;

  // Without reading its events. Nothing if it is being rewritten.
  std::optional<uint64_t> LatestSequence(const Chunk& chunk) const;

  // Reports data that contradicts the format, unless the process is running: a reader then meets
  // such states between two of its stores.
  void NoteDamage(const std::string& problem) const;

 private:
  ProcessReader(InputFile file, const ProcessIndex& index, Warnings& warnings)
      : file_(std::move(file)), index_(index), warnings_(warnings) {}

  bool MayChange(const Chunk& chunk) const;
  bool Decompress(const Chunk& chunk, char* out) const;

  InputFile file_;
  const ProcessIndex& index_;
  Warnings& warnings_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_PROCESS_READER_H_
