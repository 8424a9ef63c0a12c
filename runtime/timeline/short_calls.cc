// SPDX-License-Identifier: Apache-2.0
#include "runtime/timeline/short_calls.h"

#include "runtime/timeline/event_scan.h"

namespace callspan::runtime {
namespace {

using format::Unit;

struct OpenCall {
  Unit* out;  // The output, and the time that it had reached, before the call.
  uint64_t out_ticks;
  uint64_t start_ticks;
};

Unit* PutAdvance(Unit* out, uint64_t ticks) {
  if (ticks == 0) return out;
  *out++ = format::kEscape;
  *out++ = static_cast<Unit>(format::EventKind::kAdvance);
  return format::PutNumber(out, ticks);
}

// An event of one unit may gain an advance of seven.
constexpr size_t kMostGrowth = 8;

}  // namespace

size_t ShortCallScratchBytes(size_t event_bytes) {
  return (event_bytes / 4 + 1) * sizeof(OpenCall) + kMostGrowth * event_bytes;
}

const Unit* DropShortCalls(const Unit* units, size_t* count, uint64_t min_ticks, char* scratch) {
  auto* const bottom = reinterpret_cast<OpenCall*>(scratch);
  Unit* const start = reinterpret_cast<Unit*>(bottom + *count / 2 + 1);
  OpenCall* top = bottom;
  Unit* out = start;
  uint64_t now = 0;
  uint64_t out_ticks = 0;
  const Unit* const end = units + *count;
  for (const Unit* in = units; in != end;) {
    const ScannedEvent event = ScanEvent(in, end);
    const Unit* const first = in;
    in = event.end;
    now += event.ticks;
    if (event.kind == ScannedEvent::kTime) continue;
    // Values have no time, and go when their call does.
    if (event.kind == ScannedEvent::kValues) {
      for (const Unit* unit = first; unit != in; ++unit) *out++ = *unit;
      continue;
    }
    if (event.kind == ScannedEvent::kOther) {
      out = PutAdvance(out, now - event.ticks - out_ticks);
      for (const Unit* unit = first; unit != in; ++unit) *out++ = *unit;
      out_ticks = now;
      top = bottom;
      continue;
    }
    if (event.kind == ScannedEvent::kEnter) {
      *top++ = {out, out_ticks, now};
    } else if (top != bottom && now - (--top)->start_ticks < min_ticks) {
      out = top->out;
      out_ticks = top->out_ticks;
      continue;
    }
    uint64_t delta = now - out_ticks;
    if (delta > format::kMaxDelta) {
      out = PutAdvance(out, delta);
      delta = 0;
    }
    if (event.kind == ScannedEvent::kEnter) {
      *out++ = static_cast<Unit>(delta + 1);
      *out++ = first[1];
    } else {
      *out++ = static_cast<Unit>(format::kExitBit | delta);
    }
    out_ticks = now;
  }
  *count = PutAdvance(out, now - out_ticks) - start;
  return start;
}

}  // namespace callspan::runtime
