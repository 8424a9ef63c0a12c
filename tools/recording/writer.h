// SPDX-License-Identifier: Apache-2.0
// Writes recordings from those that were read.
#ifndef CALLSPAN_TOOLS_RECORDING_WRITER_H_
#define CALLSPAN_TOOLS_RECORDING_WRITER_H_

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "runtime/format/records.h"
#include "tools/recording/compression.h"
#include "tools/recording/event_streams.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/timeline.h"
#include "tools/recording/timeline_depths.h"

namespace callspan {

class RecordingWriter {
 public:
  // `out` must be able to seek, and its errors are the caller's to check. Chunks are added after
  // the first `length` bytes, which is zero for a new file.
  RecordingWriter(std::FILE* out, uint64_t length, bool compress);

  // Of the processes that are copied from now on.
  void LeaveOutValues() { keeps_values_ = false; }

  // Copies a process, without free space and the unused parts of its chunks.
  void CopyProcess(const ProcessReader& reader);
  // These add to the process that was written last.
  void AddChunk(format::ChunkKind kind, absl::string_view payload);
  void AddWarning(const Warning& warning);
  // Fills in the record's header.
  template <typename Record>
  void AddRecord(const Record& record, const std::vector<std::string>& strings = {}) {
    AddRecordBytes(Record::kKind, {reinterpret_cast<const char*>(&record), sizeof(record)},
                   strings);
  }

  // Commits all that was added.
  void Finish();
  uint64_t length() const { return length_; }

 private:
  void AddRecordBytes(format::RecordKind kind, std::string bytes,
                      const std::vector<std::string>& strings);
  void CopyTimeline(const ProcessReader& reader, uint32_t tree);
  void WriteTimeline(const Chunk& chunk, absl::string_view payload, TimelineDepths& depths);
  bool WritePacked(const Chunk& chunk, Units units, TimelineDepths& depths);
  void Write(const Chunk& chunk, absl::string_view payload);
  bool WriteCompressed(const Chunk& chunk, absl::string_view payload);
  void WritePadded(format::ChunkHeader header, absl::string_view payload, uint64_t least_size);

  std::FILE* out_;
  uint64_t length_;
  std::optional<Compressor> compressor_;
  EventSplitter splitter_;
  bool keeps_values_ = true;
  std::vector<char> buffer_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_WRITER_H_
