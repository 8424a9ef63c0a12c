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

using Visit = absl::FunctionRef<bool(const format::TimelineHeader&, Units)>;

// A running program may go round its ring in less time than decoding takes, so it is read first.
void ReadLiveRing(const ProcessReader& reader, uint32_t tree, Visit visit) {
  std::map<uint64_t, std::vector<char>> payloads;
  for (Chunk chunk : reader.index().Chunks(format::ChunkKind::kTimeline, tree)) {
    std::vector<char> buffer;
    const size_t size = reader.ReadLatest(chunk, buffer).size();
    buffer.resize(size);
    if (size != 0) payloads[chunk.timeline.sequence] = std::move(buffer);
  }
  for (const auto& [sequence, buffer] : payloads) {
    const absl::string_view payload(buffer.data(), buffer.size());
    if (!visit(StructAt<format::TimelineHeader>(payload), UsedUnits(payload))) return;
  }
}

}  // namespace

void ReadTimeline(const ProcessReader& reader, uint32_t tree, Visit visit) {
  const format::Keep keep = reader.header().keep;
  if (keep == format::Keep::kLast && reader.index().running) {
    return ReadLiveRing(reader, tree, visit);
  }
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
    next_sequence = header.sequence + 1;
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
