// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/timeline.h"

#include <algorithm>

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

}  // namespace

void ReadTimeline(const ProcessReader& reader, uint32_t tree,
                  absl::FunctionRef<bool(const format::TimelineHeader&, Units)> visit) {
  std::vector<char> buffer;
  for (const Chunk* chunk : ChunksInOrder(reader.index(), tree)) {
    const absl::string_view payload = reader.Read(*chunk, buffer);
    const auto header = StructAt<format::TimelineHeader>(payload);
    // A running program may have put the space to another use since it was indexed.
    if (payload.empty() || header.sequence != chunk->timeline.sequence ||
        header.tid != chunk->timeline.tid) {
      continue;
    }
    if (!visit(header, UsedUnits(payload))) return;
  }
}

Units UsedUnits(absl::string_view payload) {
  payload.remove_prefix(std::min(payload.size(), sizeof(format::TimelineHeader)));
  const auto* units = reinterpret_cast<const format::Unit*>(payload.data());
  size_t count = payload.size() / sizeof(format::Unit);
  while (count > 0 && units[count - 1] == 0) --count;
  return {units, count};
}

}  // namespace callspan
