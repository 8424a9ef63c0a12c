// SPDX-License-Identifier: Apache-2.0
// The events of one thread, in 16-bit units. No unit of an event is zero: a zero between events
// is padding. An event's delta is the ticks since the event before it.
//
//   1ddddddd dddddddd                 the innermost open call returns
//   0ddddddd dddddddd  FUNCTION       a call begins; d is the delta plus one
//   01111111 11111111  KIND OPERANDS  anything else, with no delta
#ifndef CALLSPAN_RUNTIME_FORMAT_TIMELINE_H_
#define CALLSPAN_RUNTIME_FORMAT_TIMELINE_H_

#include <stdint.h>

namespace callspan::format {

using Unit = uint16_t;

inline constexpr Unit kExitBit = 0x8000;
inline constexpr Unit kEscape = 0x7fff;
inline constexpr uint32_t kMaxDelta = kEscape - 2;
inline constexpr uint32_t kMaxShortFunction = 0xffff;
inline constexpr uint32_t kMaxTextBytes = 1024;
inline constexpr uint32_t kZerosAtEnd = 4;  // Padding is shorter.

// A number is 14 bits a unit, low bits first: kMoreBit is set in all units but the last, which
// has kLastBit. A text is its size in bytes as a number, then two bytes a unit, low byte first.
inline constexpr Unit kMoreBit = 0x8000;
inline constexpr Unit kLastBit = 0x4000;
inline constexpr uint32_t kNumberBits = 14;
inline constexpr uint32_t kMaxNumberUnits = 5;

enum class EventKind : Unit {
  kAdvance = 1,  // ticks: time passes.
  kEnter = 2,    // function: a call begins.
  kResume = 3,   // function: a call that began earlier or elsewhere is open again.
  kUnwind = 4,   // depth, UnwindReason: calls end until `depth` are open.
  kWait = 5,     // wait_ns, preempted_ns: so much of the last kAdvance was spent off the CPU.
  kMarker = 6,   // text: an instant that the program named.
  kLabel = 7,    // text: the name of the open session, or else of the outermost call.
  // Numbers, in the order of LockWaitEvent: a wait for a lock or a condition variable has ended.
  kLockWait = 8,
  kTaskPart = 10,  // See task_events.h for these three.
  kTaskEnd = 11,
  kTaskWhole = 12,
  kArguments = 14,  // See values.h.
  kResult = 15,
};

// From this kind on, the first operand is the number of units that follow it, so that a reader can
// step over a kind that it does not know.
inline constexpr Unit kFirstSizedKind = 8;

enum class UnwindReason : uint32_t {
  kAbandoned = 0,  // longjmp, a stack switch, or the end of the thread.
  kThrown = 1,
  kStopped = 2,    // The recording was paused.
  kSuspended = 3,  // The thread turned to another task, and will resume these calls.
};

enum TimelineFlags : uint32_t {
  // The thread's buffer: `used` covers all of it, and events end at the first kZerosAtEnd zeros.
  // If a sealed chunk has the same tree and sequence, the buffer is stale.
  kTimelineOpen = 1,
  // The open calls are those left by the chunk of this tree with the sequence before. If that
  // chunk is gone, or without this flag, they are the timeline's frames on the path of `node`.
  kTimelineContinues = 2,
};

// ChunkHeader::tree names the tree; its chunks are ordered by `sequence`, not by position.
struct TimelineHeader {
  uint64_t sequence;
  uint64_t start_ticks;
  uint64_t node;  // Zero if no call is open.
  uint32_t tid;
  uint32_t flags;
};
static_assert(sizeof(TimelineHeader) == 32);

constexpr Unit* PutNumber(Unit* out, uint64_t value) {
  for (; value >> kNumberBits != 0; value >>= kNumberBits) {
    *out++ = static_cast<Unit>(kMoreBit | (value & (kLastBit - 1)));
  }
  *out++ = static_cast<Unit>(kLastBit | value);
  return out;
}

// Returns the unit after the number, or null if it is malformed or runs past `end`.
constexpr const Unit* GetNumber(const Unit* in, const Unit* end, uint64_t* value) {
  *value = 0;
  for (uint32_t shift = 0; in != end && shift < 64; shift += kNumberBits) {
    const Unit unit = *in++;
    *value |= static_cast<uint64_t>(unit & (kLastBit - 1)) << shift;
    if ((unit & kMoreBit) == 0) return (unit & kLastBit) != 0 ? in : nullptr;
  }
  return nullptr;
}

// An event that starts with kEscape.
struct LongEvent {
  EventKind kind;
  uint64_t first;  // For a text, its bytes; for a sized kind, its units.
  uint64_t second;
  const char* text;
  const Unit* operands = nullptr;  // Of a sized kind.
};

// Reads the numbers of a sized event in turn. One that is missing or malformed is zero.
class SizedOperands {
 public:
  explicit SizedOperands(const LongEvent& event)
      : in_(event.operands), end_(event.operands + event.first) {}

  uint64_t Next() {
    uint64_t number = 0;
    if (in_ != nullptr) in_ = GetNumber(in_, end_, &number);
    return in_ != nullptr ? number : 0;
  }

 private:
  const Unit* in_;
  const Unit* end_;
};

// `in` follows the kEscape. Returns the unit after the event, or null if it is malformed.
inline const Unit* GetLongEvent(const Unit* in, const Unit* end, LongEvent* event) {
  if (in == end) return nullptr;
  *event = {static_cast<EventKind>(*in), 0, 0, nullptr};
  in = GetNumber(in + 1, end, &event->first);
  if (in == nullptr) return nullptr;
  if (static_cast<Unit>(event->kind) >= kFirstSizedKind) {
    if (event->first > static_cast<uint64_t>(end - in)) return nullptr;
    event->operands = in;
    return in + event->first;
  }
  switch (event->kind) {
    case EventKind::kAdvance:
    case EventKind::kEnter:
    case EventKind::kResume:
      return in;
    case EventKind::kUnwind:
    case EventKind::kWait:
      return GetNumber(in, end, &event->second);
    case EventKind::kMarker:
    case EventKind::kLabel:
      if (event->first > 2 * static_cast<uint64_t>(end - in)) return nullptr;
      event->text = reinterpret_cast<const char*>(in);
      return in + (event->first + 1) / 2;
    default:
      return nullptr;
  }
}

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_TIMELINE_H_
