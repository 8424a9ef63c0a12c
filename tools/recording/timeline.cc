// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/timeline.h"

#include <algorithm>
#include <map>
#include <optional>

namespace callspan {
namespace {

bool IsOpen(const Chunk& chunk) { return (chunk.timeline.flags & format::kTimelineOpen) != 0; }

// A stale buffer comes after the sealed chunk of the same sequence, and is dropped.
std::vector<const Chunk*> ChunksInOrder(const ProcessIndex& index, uint32_t tree) {
  std::vector<const Chunk*> chunks;
  for (const Chunk& chunk : index.Chunks(format::ChunkKind::kTimeline, tree)) {
    if (chunk.used >= sizeof(format::TimelineHeader)) chunks.push_back(&chunk);
  }
  std::ranges::stable_sort(chunks, {}, [](const Chunk* chunk) {
    return std::pair(chunk->timeline.sequence, IsOpen(*chunk));
  });
  const auto stale =
      std::ranges::unique(chunks, {}, [](const Chunk* chunk) { return chunk->timeline.sequence; });
  chunks.erase(stale.begin(), stale.end());
  return chunks;
}

// Returns false if the program overwrote the newest chunk, or most of them, before they were read.
bool TryToReadRing(const ProcessReader& reader, uint32_t tree, std::vector<ChunkCopy>& copies) {
  // Only these are read, so all but the last were finished before. A later one would continue from
  // events that the copy of its predecessor may lack.
  std::map<uint64_t, Chunk> chunks;
  for (const Chunk& chunk : reader.index().Chunks(format::ChunkKind::kTimeline, tree)) {
    if (const auto sequence = reader.LatestSequence(chunk)) chunks.emplace(*sequence, chunk);
  }
  copies.clear();
  std::vector<char> buffer;
  bool has_newest = true;
  for (auto& [sequence, chunk] : chunks) {
    const absl::string_view payload = reader.ReadLatest(chunk, buffer);
    has_newest = !payload.empty() && chunk.timeline.sequence == sequence;
    if (has_newest) copies.push_back({chunk, std::string(payload)});
  }
  return has_newest && 2 * copies.size() >= chunks.size();
}

}  // namespace

bool HasLiveRings(const ProcessReader& reader) {
  return reader.header().keep == format::Keep::kLast && reader.index().running;
}

std::vector<ChunkCopy> ReadLiveRing(const ProcessReader& reader, uint32_t tree) {
  constexpr int kTries = 8;
  std::vector<ChunkCopy> copies;
  for (int i = 0; i < kTries && !TryToReadRing(reader, tree, copies); ++i) {
  }
  return copies;
}

void ReadTimeline(const ProcessReader& reader, uint32_t tree,
                  absl::FunctionRef<bool(const format::TimelineHeader&, Units)> visit) {
  if (HasLiveRings(reader)) {
    for (const ChunkCopy& copy : ReadLiveRing(reader, tree)) {
      if (!visit(copy.chunk.timeline, UsedUnits(copy.payload))) break;
    }
    return;
  }
  const format::Keep keep = reader.header().keep;
  std::vector<char> buffer;
  std::optional<uint64_t> next_sequence;
  for (const Chunk* indexed : ChunksInOrder(reader.index(), tree)) {
    Chunk chunk = *indexed;
    const absl::string_view payload = reader.ReadLatest(chunk, buffer);
    const format::TimelineHeader& header = chunk.timeline;
    if (payload.empty() || chunk.tree != tree || header.sequence != indexed->timeline.sequence) {
      continue;
    }
    // The rest of a session that was being displaced does not say where it starts.
    if ((keep == format::Keep::kSlowest || keep == format::Keep::kOver) &&
        (header.flags & format::kTimelineContinues) != 0 && header.sequence != next_sequence) {
      continue;
    }
    // A buffer is kept as several chunks, so those after the first repeat its events.
    next_sequence = IsOpen(chunk) ? std::nullopt : std::optional(header.sequence + 1);
    if (!visit(header, UsedUnits(payload))) return;
  }
}

Units UsedUnits(absl::string_view payload) {
  const auto header = StructAt<format::TimelineHeader>(payload);
  payload.remove_prefix(std::min(payload.size(), sizeof(format::TimelineHeader)));
  const auto* units = reinterpret_cast<const format::Unit*>(payload.data());
  size_t count = payload.size() / sizeof(format::Unit);
  // A buffer that was copied while it filled may have later events beyond a hole.
  if ((header.flags & format::kTimelineOpen) != 0) {
    count = std::search_n(units, units + count, format::kZerosAtEnd, 0) - units;
  }
  while (count > 0 && units[count - 1] == 0) --count;
  return {units, count};
}

}  // namespace callspan
