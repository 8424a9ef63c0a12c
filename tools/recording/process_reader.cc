// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/process_reader.h"

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/recording/compression.h"

namespace callspan {
namespace {

struct Start {
  format::ChunkHeader header;
  format::TimelineHeader timeline;

  bool holds_events() const {
    return header.kind == format::ChunkKind::kTimeline && header.used != 0;
  }
};

Start ReadStart(const InputFile& file, const Chunk& chunk) {
  Start start = {};
  file.Read(chunk.offset - sizeof(start.header), &start, sizeof(start));
  return start;
}

}  // namespace

absl::StatusOr<ProcessReader> ProcessReader::Open(const ProcessIndex& index, Warnings& warnings) {
  ASSIGN_OR_RETURN(InputFile file, InputFile::Open(index.path));
  if (file.inode() != index.inode) {
    return Error(index.path, " was replaced while it was being read: try again");
  }
  return ProcessReader(std::move(file), index, warnings);
}

absl::string_view ProcessReader::Read(const Chunk& chunk, std::vector<char>& buffer) const {
  if (buffer.size() < chunk.used) buffer.resize(chunk.used);
  if (chunk.compressed_size != 0
          ? Decompress(chunk, buffer.data())
          : file_.Read(chunk.offset, buffer.data(), chunk.used) == chunk.used) {
    return {buffer.data(), chunk.used};
  }
  warnings_.AddDamage(index_.path,
                      absl::StrCat("the data at byte ", chunk.offset, " is unreadable"));
  return {};
}

absl::string_view ProcessReader::ReadLatest(Chunk& chunk, std::vector<char>& buffer) const {
  if (!MayChange(chunk)) return Read(chunk, buffer);
  constexpr int kTries = 4;
  for (int i = 0; i < kTries; ++i) {
    const Start before = ReadStart(file_, chunk);
    if (!before.holds_events() || before.header.used > index_.file_length - chunk.offset) {
      continue;
    }
    chunk.tree = before.header.tree;
    chunk.used = before.header.used;
    chunk.timeline = before.timeline;
    const absl::string_view payload = Read(chunk, buffer);
    const Start after = ReadStart(file_, chunk);
    if (std::memcmp(&before, &after, sizeof(before)) == 0) return payload;
  }
  return {};
}

std::optional<uint64_t> ProcessReader::LatestSequence(const Chunk& chunk) const {
  if (!MayChange(chunk)) return chunk.timeline.sequence;
  const Start start = ReadStart(file_, chunk);
  return start.holds_events() ? std::optional(start.timeline.sequence) : std::nullopt;
}

bool ProcessReader::MayChange(const Chunk& chunk) const {
  return index_.running && chunk.address != 0 && chunk.compressed_size == 0;
}

bool ProcessReader::Decompress(const Chunk& chunk, char* out) const {
  std::string frames(chunk.compressed_size, '\0');
  frames.resize(file_.Read(chunk.offset, frames.data(), frames.size()));
  if (!chunk.summary) return DecompressBytes(frames, {out, chunk.used});
  constexpr size_t kHeaderBytes = sizeof(chunk.timeline);
  std::memcpy(out, &chunk.timeline, kHeaderBytes);
  return DecompressEvents(frames, *chunk.summary,
                          {reinterpret_cast<format::Unit*>(out + kHeaderBytes),
                           (chunk.used - kHeaderBytes) / sizeof(format::Unit)});
}

void ProcessReader::NoteDamage(const std::string& problem) const {
  if (!index_.running) warnings_.AddDamage(index_.path, problem);
}

}  // namespace callspan
