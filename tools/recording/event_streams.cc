// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/event_streams.h"

#include <algorithm>

#include "runtime/format/values.h"
#include "tools/recording/event_blocks.h"

namespace callspan {
namespace {

using format::EventKind;
using format::kEscape;
using format::kExitBit;
using format::kSeeRest;
using format::Unit;

// A return with no open call changes nothing.
void AddShortEvents(const ShortEvents& events, format::EventSummary& summary) {
  const int64_t lowest = int64_t{summary.end_depth} + events.lowest_depth;
  summary.calls += events.calls;
  summary.end_depth += events.end_depth - std::min<int64_t>(lowest, 0);
  summary.lowest_depth = std::clamp<int64_t>(lowest, 0, summary.lowest_depth);
}

void AddLongEvent(const format::LongEvent& event, format::EventSummary& summary) {
  if (event.kind == EventKind::kEnter || event.kind == EventKind::kResume) {
    ++summary.calls;
    ++summary.end_depth;
  } else if (event.kind == EventKind::kUnwind) {
    summary.end_depth = std::min<uint64_t>(summary.end_depth, event.first);
    summary.lowest_depth = std::min(summary.lowest_depth, summary.end_depth);
  } else if (event.kind == EventKind::kLabel) {
    summary.flags |= format::kHoldsLabel;
  } else if (format::HoldsValues(event.kind) && summary.calls == 0 &&
             summary.end_depth == summary.start_depth) {
    summary.flags |= format::kStartsWithValues;
  }
}

// Returns the unit after the event, or null if it is malformed.
const Unit* SplitEvent(const Unit* in, const Unit* end, StreamEnds& ends,
                       format::EventSummary& summary) {
  if (*in == kEscape) {
    format::LongEvent event;
    const Unit* const next = format::GetLongEvent(in + 1, end, &event);
    if (next == nullptr) return nullptr;
    AddLongEvent(event, summary);
    *ends.shape++ = 0;
    *ends.deltas++ = kSeeRest;
    ends.rest = std::copy(in, next, ends.rest);
    return next;
  }
  const bool exits = (*in & kExitBit) != 0;
  if (!exits && (in + 1 == end || in[1] == 0)) return nullptr;
  const int delta = *in - (exits ? kExitBit : 1);
  const bool fits = delta < kSeeRest;
  const ShortEvents event = exits ? ShortEvents{1, 0, -1, -1} : ShortEvents{2, 1, 0, 1};
  AddShortEvents(event, summary);
  *ends.shape++ = exits ? 0 : in[1];
  *ends.deltas++ = fits ? delta : kSeeRest;
  if (!fits) *ends.rest++ = *in;
  return in + event.units;
}

}  // namespace

std::optional<EventSplitter::Result> EventSplitter::Split(Units units, uint32_t start_depth) {
  const size_t room = std::max(shape_.size(), units.size() + kBlockUnits);
  shape_.resize(room);
  rest_.resize(room);
  deltas_.resize(room);
  StreamEnds ends = {shape_.data(), rest_.data(), deltas_.data()};
  Result result = {{}, {0, 0, start_depth, start_depth, start_depth, 0}, units.size()};
  const Unit* const end = units.data() + units.size();
  for (const Unit* in = units.data(); in != end;) {
    const ShortEvents taken = SplitBlocks(in, end, ends);
    AddShortEvents(taken, result.summary);
    in += taken.units;
    // What stopped that is in the next block.
    for (const Unit* const stop = in + std::min<size_t>(kBlockUnits, end - in); in < stop;) {
      result.units -= *in == 0 ? 1 : 0;
      in = *in == 0 ? in + 1 : SplitEvent(in, end, ends, result.summary);
      if (in == nullptr) return std::nullopt;
    }
  }
  const Bytes deltas = TakeCommonDeltas({deltas_.data(), ends.deltas}, codes_);
  result.streams = {{shape_.data(), ends.shape}, {rest_.data(), ends.rest}, deltas, codes_};
  result.summary.events = result.streams.shape.size();
  if (!codes_.empty()) result.summary.flags |= format::kHasCodes;
  return result;
}

bool JoinEvents(const EventStreams& streams, std::span<Unit> out) {
  std::vector<uint8_t> restored(streams.codes.empty() ? 0 : streams.shape.size());
  if (!streams.codes.empty()) RestoreCommonDeltas(streams.codes, streams.deltas, restored);
  const Bytes deltas = streams.codes.empty() ? streams.deltas : restored;
  const Unit* rest = streams.rest.data();
  const Unit* const rest_end = rest + streams.rest.size();
  size_t used = 0;
  for (size_t i = 0; i < deltas.size(); ++i) {
    const Unit function = streams.shape[i];
    // Whether an event enters is hard to predict, so nothing branches on it.
    const size_t enters = function != 0 ? 1 : 0;
    Unit first = deltas[i] + kExitBit - enters * (kExitBit - 1);
    if (deltas[i] == kSeeRest) [[unlikely]] {
      if (rest == rest_end) return false;
      first = *rest++;
      if (first == kEscape) {
        format::LongEvent event;
        const Unit* const next = format::GetLongEvent(rest, rest_end, &event);
        if (next == nullptr || next - rest >= std::ssize(out.subspan(used))) return false;
        used = std::copy(rest - 1, next, &out[used]) - out.data();
        rest = next;
        continue;
      }
    }
    if (used + enters >= out.size()) return false;
    // For an exit, the second store replaces the first.
    out[used + enters] = function;
    out[used] = first;
    used += 1 + enters;
  }
  return used == out.size() && rest == rest_end;
}

}  // namespace callspan
