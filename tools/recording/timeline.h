// SPDX-License-Identifier: Apache-2.0
// The timeline of one thread: its chunks in order, and the events in a chunk.
#ifndef CALLSPAN_TOOLS_RECORDING_TIMELINE_H_
#define CALLSPAN_TOOLS_RECORDING_TIMELINE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/format/timeline.h"
#include "tools/recording/process_reader.h"

namespace callspan {

using Units = std::span<const format::Unit>;

// Gives `visit` each chunk of the tree's timeline in order, until it returns false.
void ReadTimeline(const ProcessReader& reader, uint32_t tree,
                  absl::FunctionRef<bool(const format::TimelineHeader&, Units)> visit);

struct ChunkCopy {
  Chunk chunk;
  std::string payload;
};

// The chunks that ReadTimeline gives, for a caller that asks for them one at a time.
class TimelineCursor {
 public:
  // `reader` must outlive the cursor.
  TimelineCursor(const ProcessReader& reader, uint32_t tree);

  // Moves to the next chunk, or returns false at the end.
  bool Next();
  const format::TimelineHeader& header() const { return chunk_.timeline; }
  Units units() const { return units_; }

 private:
  bool Read(const Chunk& indexed);

  const ProcessReader& reader_;
  const uint32_t tree_;
  std::vector<ChunkCopy> ring_;        // Of a live ring; or else,
  std::vector<const Chunk*> indexed_;  // the chunks to read.
  size_t next_ = 0;
  std::optional<uint64_t> next_sequence_;
  std::vector<char> buffer_;
  Chunk chunk_ = {};
  Units units_;
};

// Whether the process is running with CALLSPAN_KEEP=last.
bool HasLiveRings(const ProcessReader& reader);

// A ring as it was at one moment, oldest chunk first. A program may go round its ring in less time
// than decoding takes, so it is all read first.
std::vector<ChunkCopy> ReadLiveRing(const ProcessReader& reader, uint32_t tree);

// The units of a timeline chunk's payload, up to the end of its events.
Units UsedUnits(absl::string_view payload);

// Calls sink.Enter(delta, function), sink.Exit(delta) or sink.Other(LongEvent) for each event.
// Returns false at a malformed one.
template <typename Sink>
bool DecodeEvents(Units units, Sink& sink) {
  const format::Unit* const end = units.data() + units.size();
  for (const format::Unit* in = units.data(); in != end;) {
    const format::Unit unit = *in++;
    if ((unit & format::kExitBit) != 0) {
      sink.Exit(unit - format::kExitBit);
    } else if (unit == format::kEscape) {
      format::LongEvent event;
      in = format::GetLongEvent(in, end, &event);
      if (in == nullptr) return false;
      sink.Other(event);
    } else if (unit != 0) {
      if (in == end || *in == 0) return false;
      sink.Enter(unit - 1, *in++);
    }
  }
  return true;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_TIMELINE_H_
