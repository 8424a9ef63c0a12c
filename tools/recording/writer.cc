// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/writer.h"

#include <algorithm>
#include <optional>
#include <span>

#include "absl/strings/str_cat.h"
#include "runtime/format/compressed.h"
#include "runtime/format/node.h"
#include "runtime/format/records.h"
#include "tools/recording/looks.h"
#include "tools/recording/without_values.h"

namespace callspan {
namespace {

using format::ChunkKind;

template <typename Struct>
absl::string_view BytesOf(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

uint64_t RoundUp(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

format::ChunkHeader HeaderOf(const Chunk& chunk, ChunkKind kind, uint32_t flags) {
  return {kind, flags, 0, 0, chunk.address, chunk.tree, 0, {}};
}

// What only the runtime needs would not compress well.
void ClearRuntimeFields(std::span<format::Node> nodes) {
  for (format::Node& node : nodes) {
    node.gate = 0;
    node.event_code = 0;
    std::ranges::fill(node.slots, 0);
  }
}

}  // namespace

RecordingWriter::RecordingWriter(std::FILE* out, uint64_t length, bool compress)
    : out_(out), length_(std::max(length, sizeof(format::FileHeader))) {
  if (compress) compressor_.emplace();
  fseeko(out_, static_cast<off_t>(length_), SEEK_SET);
}

void RecordingWriter::CopyProcess(const ProcessReader& reader) {
  const std::optional<Look> look = LookNow(reader.index());
  WritePadded({ChunkKind::kProcess, format::kMustUnderstand, 0, 0, 0, 0, 0, {}},
              BytesOf(reader.header()), 0);
  std::optional<uint32_t> copied_timeline;
  for (const Chunk& chunk : reader.index().chunks) {
    if (chunk.kind != ChunkKind::kTimeline) {
      const absl::string_view payload = reader.Read(chunk, buffer_);
      if (chunk.kind == ChunkKind::kNodes) {
        ClearRuntimeFields({reinterpret_cast<format::Node*>(buffer_.data()),
                            payload.size() / sizeof(format::Node)});
      }
      if (!payload.empty()) Write(chunk, payload);
    } else if (copied_timeline != chunk.tree) {
      CopyTimeline(reader, chunk.tree);
      copied_timeline = chunk.tree;
    }
  }
  if (look) AddChunk(ChunkKind::kRecords, RecordsOf(*look));
}

void RecordingWriter::CopyTimeline(const ProcessReader& reader, uint32_t tree) {
  TimelineDepths depths(reader, tree);
  if (HasLiveRings(reader)) {
    for (const ChunkCopy& copy : ReadLiveRing(reader, tree))
      WriteTimeline(copy.chunk, copy.payload, depths);
    return;
  }
  for (const Chunk* indexed : ChunksInOrder(reader.index(), tree)) {
    Chunk chunk = *indexed;
    const absl::string_view payload = reader.ReadLatest(chunk, buffer_);
    // The chunks between the two are past the end of what is copied.
    if (chunk.timeline.sequence == indexed->timeline.sequence ||
        reader.header().keep != format::Keep::kAll) {
      WriteTimeline(chunk, payload, depths);
    }
  }
}

void RecordingWriter::WriteTimeline(const Chunk& chunk, absl::string_view payload,
                                    TimelineDepths& depths) {
  Units units = UsedUnits(payload);
  const bool only_continues = (chunk.timeline.flags & format::kTimelineContinues) != 0;
  const bool open = (chunk.timeline.flags & format::kTimelineOpen) != 0;
  if (payload.empty() || (units.empty() && open && (only_continues || chunk.timeline.node == 0)))
    return;
  std::vector<format::Unit> kept;
  if (!keeps_values_) units = kept = WithoutValues(units);
  if (compressor_ && WritePacked(chunk, units, depths)) return;
  const absl::string_view events(reinterpret_cast<const char*>(units.data()), units.size_bytes());
  Write(chunk, absl::StrCat(BytesOf(chunk.timeline), events));
}

// Returns false if the events cannot be packed, as when a kill cut the last one.
bool RecordingWriter::WritePacked(const Chunk& chunk, Units units, TimelineDepths& depths) {
  const std::optional<EventSplitter::Result> split =
      splitter_.Split(units, depths.AtStart(chunk.timeline));
  if (!split) return false;
  const uint64_t used = sizeof(chunk.timeline) + split->units * sizeof(format::Unit);
  const format::CompressedHeader inner = {chunk.kind, chunk.flags, used, chunk.timeline};
  std::string stored = absl::StrCat(BytesOf(inner), BytesOf(split->summary));
  if (!compressor_->AppendEvents(split->streams, stored)) return false;
  WritePadded(HeaderOf(chunk, ChunkKind::kPackedTimeline, format::kMustUnderstand), stored,
              used / format::kMaxCompressionRatio);
  depths.NoteEnd(chunk.timeline, split->summary.end_depth);
  return true;
}

void RecordingWriter::AddChunk(ChunkKind kind, absl::string_view payload) {
  Chunk chunk = {};
  chunk.kind = kind;
  Write(chunk, payload);
}

void RecordingWriter::AddRecordBytes(format::RecordKind kind, std::string bytes,
                                     const std::vector<std::string>& strings) {
  for (const std::string& text : strings) bytes.append(text).push_back('\0');
  bytes.resize(RoundUp(bytes.size(), alignof(uint64_t)));
  const format::RecordHeader header = {kind, static_cast<uint32_t>(bytes.size())};
  std::ranges::copy(BytesOf(header), bytes.begin());
  AddChunk(ChunkKind::kRecords, bytes);
}

void RecordingWriter::AddWarning(const Warning& warning) {
  AddRecord(format::WarningRecord{{}, warning.count}, {warning.code, warning.message});
}

void RecordingWriter::Finish() {
  // The header of a file that is being extended must not promise what could not be written.
  if (std::fflush(out_) != 0 || std::ferror(out_) != 0) return;
  format::FileHeader header = {{}, format::kVersion, 0, length_, {}};
  std::ranges::copy(format::kMagic, header.magic);
  fseeko(out_, 0, SEEK_SET);
  std::fwrite(&header, sizeof(header), 1, out_);
}

void RecordingWriter::Write(const Chunk& chunk, absl::string_view payload) {
  if (!compressor_ || !WriteCompressed(chunk, payload))
    WritePadded(HeaderOf(chunk, chunk.kind, chunk.flags), payload, 0);
}

// Returns false if it would not be smaller.
bool RecordingWriter::WriteCompressed(const Chunk& chunk, absl::string_view payload) {
  const format::CompressedHeader inner = {chunk.kind, chunk.flags, payload.size(), chunk.timeline};
  std::string stored(BytesOf(inner));
  if (!compressor_->AppendBytes(payload, stored) || stored.size() > payload.size()) return false;
  WritePadded(HeaderOf(chunk, ChunkKind::kCompressed, format::kMustUnderstand), stored,
              payload.size() / format::kMaxCompressionRatio);
  return true;
}

void RecordingWriter::WritePadded(format::ChunkHeader header, absl::string_view payload,
                                  uint64_t least_size) {
  header.used = payload.size();
  header.size =
      RoundUp(std::max(sizeof(header) + payload.size(), least_size), format::kChunkAlignment);
  const std::string padding(header.size - sizeof(header) - payload.size(), '\0');
  for (const absl::string_view part : {BytesOf(header), payload, absl::string_view(padding)}) {
    std::fwrite(part.data(), 1, part.size(), out_);
  }
  length_ += header.size;
}

}  // namespace callspan
