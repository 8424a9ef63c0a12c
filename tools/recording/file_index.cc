// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/file_index.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "runtime/format/compressed.h"
#include "tools/base/errors.h"
#include "tools/base/input_file.h"
#include "tools/base/status_macros.h"
#include "tools/recording/clock.h"
#include "tools/recording/liveness.h"

namespace callspan {
namespace {

using format::ChunkKind;

// As much of a chunk as indexing needs, in one read.
struct ChunkStart {
  format::ChunkHeader header;
  union {
    format::CompressedHeader compressed;
    format::TimelineHeader timeline;
  };
  format::EventSummary summary;
};

bool IsWrapper(ChunkKind kind) {
  return kind == ChunkKind::kCompressed || kind == ChunkKind::kPackedTimeline;
}

bool IsPlausible(const format::CompressedHeader& inner, const format::EventSummary& summary) {
  return inner.kind == ChunkKind::kTimeline && inner.used >= sizeof(format::TimelineHeader) &&
         summary.events <= inner.used / sizeof(format::Unit) && summary.calls <= summary.events;
}

bool IsKnown(ChunkKind kind) {
  switch (kind) {
    case ChunkKind::kFree:
    case ChunkKind::kProcess:
    case ChunkKind::kRecords:
    case ChunkKind::kNodes:
    case ChunkKind::kTimeline:
    case ChunkKind::kSampleFrames:
    case ChunkKind::kSamples:
    case ChunkKind::kTallies:
    case ChunkKind::kUnshownTallies:
    case ChunkKind::kLocks:
    case ChunkKind::kLockPaths:
    case ChunkKind::kAllocations:
    case ChunkKind::kSymbols:
    case ChunkKind::kCompressed:
    case ChunkKind::kPackedTimeline:
      return true;
  }
  return false;
}

absl::StatusOr<format::FileHeader> ReadFileHeader(const InputFile& file, const std::string& path) {
  format::FileHeader header = {};
  const size_t size = file.Read(0, &header, sizeof(header));
  if (size == 0) {
    return Error(path, " is empty: nothing was recorded in it. Record with `callspan run`");
  }
  if (std::memcmp(header.magic, format::kMagic, std::min(size, sizeof(header.magic))) != 0) {
    return Error(path,
                 " is not a callspan recording: name a .cspan file, which `callspan run` "
                 "writes");
  }
  if (size < sizeof(header) || header.version == 0) {
    return Error(path,
                 " is damaged in its header, and nothing can be read: copy or record it again");
  }
  if (header.version > format::kVersion) {
    return Error(path, " has format version ", header.version,
                 ", and this callspan reads up to "
                 "version ",
                 format::kVersion, ": use a newer callspan");
  }
  return header;
}

class Indexer {
 public:
  Indexer(const InputFile& file, const std::string& path) : file_(file), path_(path) {}

  absl::StatusOr<std::vector<ProcessIndex>> Run(uint64_t length, Warnings& warnings) {
    end_ = std::min(length, file_.CurrentSize());
    if (end_ < length) damage_ = absl::StrCat("it has only ", end_, " of its ", length, " bytes");
    for (uint64_t offset = sizeof(format::FileHeader); offset < end_;) {
      ASSIGN_OR_RETURN(offset, ReadChunk(offset));
    }
    if (processes_.empty()) {
      return Error(path_, " holds no process that can be read", damage_.empty() ? "" : " (",
                   damage_, damage_.empty() ? "" : ")", ": copy or record it again");
    }
    if (!damage_.empty()) warnings.AddDamage(path_, damage_);
    for (ProcessIndex& process : processes_) Finish(process);
    return std::move(processes_);
  }

 private:
  // Returns the offset of the next chunk.
  absl::StatusOr<uint64_t> ReadChunk(uint64_t offset) {
    ChunkStart start = {};
    const format::ChunkHeader& header = start.header;
    const uint64_t available = end_ - offset;
    if (file_.Read(offset, &start, std::min(sizeof(start), available)) < sizeof(header) ||
        header.size < sizeof(header) || header.size % format::kChunkAlignment != 0 ||
        header.used > header.size - sizeof(header)) {
      NoteBadChunk(offset);
      return end_;
    }
    if (header.size > available) NoteBadChunk(offset);
    const uint64_t size = std::min(header.size, available);
    Chunk chunk = {header.kind,
                   header.flags,
                   header.tree,
                   header.address,
                   std::min(header.used, size - sizeof(header)),
                   offset + sizeof(header),
                   0,
                   start.timeline};
    if (IsWrapper(chunk.kind) && !Unwrap(start, size, chunk)) {
      NoteBadChunk(offset);
    } else if (!IsKnown(chunk.kind) && (chunk.flags & format::kMustUnderstand) != 0) {
      return Error(path_, " holds data of kind ", static_cast<uint32_t>(chunk.kind), " at byte ",
                   offset, ", which this callspan does not know: use a newer callspan");
    } else if (!Add(chunk)) {
      // What follows would be taken for part of another process.
      NoteBadChunk(offset);
      return end_;
    }
    return offset + size;
  }

  static bool Unwrap(const ChunkStart& start, uint64_t size, Chunk& chunk) {
    const format::CompressedHeader& inner = start.compressed;
    const bool packed = chunk.kind == ChunkKind::kPackedTimeline;
    const size_t header_bytes = sizeof(inner) + (packed ? sizeof(start.summary) : 0);
    if (chunk.used <= header_bytes || inner.used / format::kMaxCompressionRatio > size ||
        inner.kind == ChunkKind::kProcess || IsWrapper(inner.kind) ||
        (packed && !IsPlausible(inner, start.summary))) {
      return false;
    }
    if (packed) chunk.summary = start.summary;
    chunk.compressed_size = chunk.used - header_bytes;
    chunk.offset += header_bytes;
    chunk.kind = inner.kind;
    chunk.flags = inner.flags;
    chunk.used = inner.used;
    chunk.timeline = inner.timeline;
    return true;
  }

  bool Add(const Chunk& chunk) {
    if (chunk.kind == ChunkKind::kFree) return true;
    if (chunk.kind == ChunkKind::kProcess) return AddProcess(chunk);
    if (processes_.empty()) return false;
    processes_.back().chunks.push_back(chunk);
    return true;
  }

  bool AddProcess(const Chunk& chunk) {
    format::Process header;
    if (chunk.used < sizeof(header) ||
        file_.Read(chunk.offset, &header, sizeof(header)) != sizeof(header) ||
        static_cast<uint32_t>(header.mode) >= std::size(format::kModeNames)) {
      return false;
    }
    processes_.push_back({path_, file_.inode(), end_, header, false, {}});
    return true;
  }

  void Finish(ProcessIndex& process) const {
    process.damaged = !damage_.empty();
    process.running = IsRunning(process.header, process.Host(), process.path);
    for (Chunk& chunk : process.chunks) {
      if (process.running && chunk.kind == ChunkKind::kRecords) TakeLaterRecords(chunk);
    }
    std::ranges::stable_sort(process.chunks, {},
                             [](const Chunk& chunk) { return std::pair(chunk.kind, chunk.tree); });
    process.chunks.shrink_to_fit();
  }

  // Nodes that were indexed after this chunk may refer to records that were added since.
  void TakeLaterRecords(Chunk& chunk) const {
    format::ChunkHeader header = {};
    if (chunk.compressed_size != 0) return;
    file_.Read(chunk.offset - sizeof(header), &header, sizeof(header));
    chunk.used = std::min(header.used, end_ - chunk.offset);
  }

  void NoteBadChunk(uint64_t offset) {
    if (damage_.empty()) damage_ = absl::StrCat("the chunk at byte ", offset, " is malformed");
  }

  const InputFile& file_;
  const std::string& path_;
  uint64_t end_ = 0;
  std::string damage_;
  std::vector<ProcessIndex> processes_;
};

// A merged file or a saved copy may lie beside the original. What a process recorded before a drop
// or an exec is no copy of what came after.
void KeepFurthestCopies(std::vector<ProcessIndex>& processes) {
  std::map<std::string, size_t> processes_in_file;
  for (const ProcessIndex& process : processes) ++processes_in_file[process.path];
  // File dates cannot choose, since a running program's stores do not change the date of its file.
  // Of equal copies, that in a merged file is best: it has the names, and keeps the file whole.
  const auto reach = [&](const ProcessIndex& process) {
    return std::tuple(!process.damaged, (process.header.flags & format::kExited) != 0,
                      process.running, LatestReading(process.header).monotonic_ns,
                      processes_in_file[process.path], process.Chunks(ChunkKind::kSymbols).size(),
                      process.file_length);
  };
  std::vector<ProcessIndex> kept;
  std::map<std::pair<std::string, uint64_t>, size_t> places;
  for (ProcessIndex& process : processes) {
    const auto [place, added] =
        places.try_emplace({process.Identity(), process.header.start_realtime_ns}, kept.size());
    if (added) {
      kept.push_back(std::move(process));
    } else if (reach(process) > reach(kept[place->second])) {
      kept[place->second] = std::move(process);
    }
  }
  processes = std::move(kept);
}

}  // namespace

std::span<const Chunk> ProcessIndex::Chunks(ChunkKind kind) const {
  return std::ranges::equal_range(chunks, kind, {}, &Chunk::kind);
}

std::span<const Chunk> ProcessIndex::Chunks(ChunkKind kind, uint32_t tree) const {
  return std::ranges::equal_range(Chunks(kind), tree, {}, &Chunk::tree);
}

std::string ProcessIndex::Host() const {
  return {header.host, strnlen(header.host, sizeof(header.host))};
}

std::string ProcessIndex::Identity() const {
  return absl::StrCat(header.pid, " ", header.birth, " ", Host());
}

std::string ProcessIndex::ParentIdentity() const {
  return absl::StrCat(header.parent_pid, " ", header.parent_birth, " ", Host());
}

absl::StatusOr<std::vector<ProcessIndex>> IndexFile(const std::string& path, Warnings& warnings) {
  ASSIGN_OR_RETURN(const InputFile file, InputFile::Open(path));
  ASSIGN_OR_RETURN(const format::FileHeader header, ReadFileHeader(file, path));
  return Indexer(file, path).Run(header.length, warnings);
}

absl::StatusOr<std::vector<ProcessIndex>> IndexFiles(const std::vector<std::string>& paths,
                                                     Warnings& warnings) {
  std::vector<ProcessIndex> all;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(std::vector<ProcessIndex> processes, IndexFile(path, warnings));
    std::ranges::move(processes, std::back_inserter(all));
  }
  if (all.empty()) return Error("no recording was named");
  for (const ProcessIndex& process : all) {
    if (process.header.mode == all[0].header.mode) continue;
    return Error(all[0].path, " was recorded in ", ModeName(all[0].header.mode), " mode and ",
                 process.path, " in ", ModeName(process.header.mode),
                 " mode, and their figures do not add up: read one mode at a time");
  }
  std::ranges::stable_sort(all, {}, [](const ProcessIndex& process) {
    return std::pair(process.header.start_realtime_ns, process.header.pid);
  });
  KeepFurthestCopies(all);
  return all;
}

const char* ModeName(format::Mode mode) { return format::kModeNames[static_cast<uint32_t>(mode)]; }

}  // namespace callspan
