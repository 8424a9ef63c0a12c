// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/timeline.h"

#include <algorithm>
#include <map>
#include <optional>

#include "tools/recording/timeline_seek.h"

namespace callspan {
namespace {

bool IsOpen(const Chunk& chunk) { return (chunk.timeline.flags & format::kTimelineOpen) != 0; }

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

TimelineCursor::TimelineCursor(const ProcessReader& reader, uint32_t tree)
    : reader_(reader), tree_(tree) {
  if (HasLiveRings(reader)) {
    ring_ = ReadLiveRing(reader, tree);
  } else {
    indexed_ = ChunksInOrder(reader.index(), tree);
  }
}

void TimelineCursor::SeekTo(uint64_t from_ns, const Clock& clock) {
  const auto later = std::ranges::find_if(indexed_, [&](const Chunk* chunk) {
    return clock.TimeNs(chunk->timeline.start_ticks) >= from_ns;
  });
  // The last chunk that starts earlier reaches into the range. The one before it may end with the
  // result of a call that returns there.
  constexpr ptrdiff_t kAlwaysRead = 2;
  if (later - indexed_.begin() > kAlwaysRead)
    to_pass_over_ = ChunksToPassOver({indexed_.begin(), later - kAlwaysRead});
}

bool TimelineCursor::Next() {
  if (next_ < ring_.size()) {
    chunk_ = ring_[next_].chunk;
    units_ = UsedUnits(ring_[next_++].payload);
    return true;
  }
  while (next_ < indexed_.size()) {
    if (Read(next_++)) return true;
  }
  return false;
}

bool TimelineCursor::Read(size_t place) {
  const Chunk& indexed = *indexed_[place];
  chunk_ = indexed;
  const bool passes = place < to_pass_over_.size() && to_pass_over_[place] && indexed.summary;
  const absl::string_view payload = passes ? "" : reader_.ReadLatest(chunk_, buffer_);
  const format::TimelineHeader& header = chunk_.timeline;
  if ((payload.empty() && !passes) || chunk_.tree != tree_ ||
      header.sequence != indexed.timeline.sequence) {
    return false;
  }
  // The rest of a session that was being displaced does not say where it starts.
  const format::Keep keep = reader_.header().keep;
  if ((keep == format::Keep::kSlowest || keep == format::Keep::kOver) &&
      (header.flags & format::kTimelineContinues) != 0 && header.sequence != next_sequence_) {
    return false;
  }
  // A buffer is kept as several chunks, so those after the first repeat its events.
  next_sequence_ = IsOpen(chunk_) ? std::nullopt : std::optional(header.sequence + 1);
  units_ = passes ? Units() : UsedUnits(payload);
  passed_over_ = passes ? &*indexed.summary : nullptr;
  return true;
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
