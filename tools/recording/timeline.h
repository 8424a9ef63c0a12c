// SPDX-License-Identifier: Apache-2.0
// The timeline of one thread: its chunks in order.
#ifndef CALLSPAN_TOOLS_RECORDING_TIMELINE_H_
#define CALLSPAN_TOOLS_RECORDING_TIMELINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/timeline.h"
#include "tools/recording/clock.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/timeline_events.h"

namespace callspan {

// Of a tree's timeline, without a stale buffer.
std::vector<const Chunk*> ChunksInOrder(const ProcessIndex& index, uint32_t tree);

struct ChunkCopy {
  Chunk chunk;
  std::string payload;
};

// Gives the chunks of a tree's timeline in order.
class TimelineCursor {
 public:
  // `reader` must outlive the cursor.
  TimelineCursor(const ProcessReader& reader, uint32_t tree);

  // Lets the cursor leave chunks packed that say nothing of the time from `from_ns` on.
  void SeekTo(uint64_t from_ns, const Clock& clock);

  // Moves to the next chunk, or returns false at the end.
  bool Next();
  const format::TimelineHeader& header() const { return chunk_.timeline; }
  Units units() const { return units_; }
  uint64_t bytes() const { return chunk_.used; }
  // Not null if the chunk was left packed. It then has no units.
  const format::EventSummary* passed_over() const { return passed_over_; }

 private:
  bool Read(size_t place);

  const ProcessReader& reader_;
  const uint32_t tree_;
  std::vector<ChunkCopy> ring_;        // Of a live ring; or else,
  std::vector<const Chunk*> indexed_;  // the chunks to read.
  std::vector<bool> to_pass_over_;     // By the place in `indexed_`.
  size_t next_ = 0;
  std::optional<uint64_t> next_sequence_;
  std::vector<char> buffer_;
  Chunk chunk_ = {};
  Units units_;
  const format::EventSummary* passed_over_ = nullptr;
};

// Whether the process is running with CALLSPAN_KEEP=last.
bool HasLiveRings(const ProcessReader& reader);

// A ring as it was at one moment, oldest chunk first. A program may go round its ring in less time
// than decoding takes, so it is all read first.
std::vector<ChunkCopy> ReadLiveRing(const ProcessReader& reader, uint32_t tree);

// The units of a timeline chunk's payload, up to the end of its events.
Units UsedUnits(absl::string_view payload);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_TIMELINE_H_
