// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/writer.h"

#include <zstd.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "runtime/format/compressed.h"
#include "runtime/format/node.h"
#include "runtime/format/records.h"
#include "tools/recording/looks.h"
#include "tools/recording/timeline.h"
#include "tools/recording/without_values.h"

namespace callspan {
namespace {

using format::ChunkKind;

constexpr int kCompressionLevel = 1;

template <typename Struct>
absl::string_view BytesOf(const Struct& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

uint64_t RoundUp(uint64_t size, uint64_t step) { return (size + step - 1) / step * step; }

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
    : out_(out), length_(std::max(length, sizeof(format::FileHeader))), compress_(compress) {
  fseeko(out_, static_cast<off_t>(length_), SEEK_SET);
}

void RecordingWriter::CopyProcess(const ProcessReader& reader) {
  const std::optional<Look> look = LookNow(reader.index());
  WritePadded({ChunkKind::kProcess, format::kMustUnderstand, 0, 0, 0, 0, 0, {}},
              BytesOf(reader.header()), 0);
  std::set<uint32_t> copied_rings;
  for (Chunk chunk : reader.index().chunks) {
    if (chunk.kind != ChunkKind::kTimeline) {
      const absl::string_view payload = reader.Read(chunk, buffer_);
      if (chunk.kind == ChunkKind::kNodes) {
        ClearRuntimeFields({reinterpret_cast<format::Node*>(buffer_.data()),
                            payload.size() / sizeof(format::Node)});
      }
      if (!payload.empty()) Write(chunk, payload);
    } else if (!HasLiveRings(reader)) {
      const uint64_t sequence = chunk.timeline.sequence;
      const absl::string_view payload = reader.ReadLatest(chunk, buffer_);
      // The chunks between the two are past the end of what is copied.
      if (chunk.timeline.sequence == sequence || reader.header().keep != format::Keep::kAll) {
        WriteTimeline(chunk, payload);
      }
    } else if (copied_rings.insert(chunk.tree).second) {
      for (const ChunkCopy& copy : ReadLiveRing(reader, chunk.tree))
        WriteTimeline(copy.chunk, copy.payload);
    }
  }
  if (look) AddChunk(ChunkKind::kRecords, RecordsOf(*look));
}

void RecordingWriter::WriteTimeline(const Chunk& chunk, absl::string_view payload) {
  const Units units = UsedUnits(payload);
  const bool only_continues = (chunk.timeline.flags & format::kTimelineContinues) != 0;
  const bool open = (chunk.timeline.flags & format::kTimelineOpen) != 0;
  if (payload.empty() || (units.empty() && open && (only_continues || chunk.timeline.node == 0)))
    return;
  constexpr size_t kHeaderBytes = sizeof(format::TimelineHeader);
  if (keeps_values_) return Write(chunk, payload.substr(0, kHeaderBytes + units.size_bytes()));
  Write(chunk, std::string(payload.substr(0, kHeaderBytes)) + WithoutValues(units));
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
  const format::ChunkHeader header = {chunk.kind,    chunk.flags, 0, 0,
                                      chunk.address, chunk.tree,  0, {}};
  if (!compress_ || !WriteCompressed(header, chunk, payload)) WritePadded(header, payload, 0);
}

bool RecordingWriter::WriteCompressed(format::ChunkHeader header, const Chunk& chunk,
                                      absl::string_view payload) {
  const format::CompressedHeader inner = {chunk.kind, chunk.flags, payload.size(), chunk.timeline};
  if (payload.size() <= sizeof(inner)) return false;
  // Fails if it would not be smaller.
  std::string stored(BytesOf(inner));
  stored.resize(payload.size());
  const size_t size = ZSTD_compress(&stored[sizeof(inner)], stored.size() - sizeof(inner),
                                    payload.data(), payload.size(), kCompressionLevel);
  if (ZSTD_isError(size) != 0) return false;
  stored.resize(sizeof(inner) + size);
  header.kind = ChunkKind::kCompressed;
  header.flags = format::kMustUnderstand;
  WritePadded(header, stored, payload.size() / format::kMaxCompressionRatio);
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
