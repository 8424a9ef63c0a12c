// SPDX-License-Identifier: Apache-2.0
// Where the chunks of a recording are. Indexing reads headers alone, and keeps no file open.
#ifndef CALLSPAN_TOOLS_RECORDING_FILE_INDEX_H_
#define CALLSPAN_TOOLS_RECORDING_FILE_INDEX_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/format/file.h"
#include "runtime/format/packed_timeline.h"
#include "runtime/format/process.h"
#include "runtime/format/timeline.h"
#include "tools/recording/warnings.h"

namespace callspan {

// A compressed or packed chunk is described by what it holds.
struct Chunk {
  format::ChunkKind kind;
  uint32_t flags;
  uint32_t tree;
  uint64_t address;
  uint64_t used;
  uint64_t offset;                                   // Of the payload, or of its zstd frames.
  uint64_t compressed_size;                          // Zero if it is not compressed.
  format::TimelineHeader timeline;                   // Of a kTimeline.
  std::optional<format::EventSummary> summary = {};  // Of one that is packed.
};

struct ProcessIndex {
  std::string path;
  uint64_t inode = 0;
  uint64_t file_length = 0;
  format::Process header = {};
  // The process is alive on this machine, so its file may change while it is read.
  bool running = false;
  // By kind, then tree, then position. Free space is left out.
  std::vector<Chunk> chunks;
  bool damaged = false;  // Its file is.

  std::span<const Chunk> Chunks(format::ChunkKind kind) const;
  std::span<const Chunk> Chunks(format::ChunkKind kind, uint32_t tree) const;
  std::string Host() const;
  // The same for all recordings of one process, also across exec.
  std::string Identity() const;
  std::string ParentIdentity() const;
};

// The processes of one file. Fails if none can be read; lesser damage goes to `warnings`.
absl::StatusOr<std::vector<ProcessIndex>> IndexFile(const std::string& path, Warnings& warnings);

// The processes of all the files, in order of their start. Of each only the copy that goes
// furthest is kept. Fails on a mix of modes.
absl::StatusOr<std::vector<ProcessIndex>> IndexFiles(const std::vector<std::string>& paths,
                                                     Warnings& warnings);

const char* ModeName(format::Mode mode);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_FILE_INDEX_H_
