// SPDX-License-Identifier: Apache-2.0
// A call on the timeline, and the visitor that is given them.
#ifndef CALLSPAN_TOOLS_STREAM_SPAN_H_
#define CALLSPAN_TOOLS_STREAM_SPAN_H_

#include <cstdint>

#include "absl/strings/string_view.h"
#include "tools/profile/call_id.h"
#include "tools/profile/costs.h"
#include "tools/profile/ids.h"

namespace callspan {

class RecordedValues;

enum SpanFlags : uint8_t {
  // Began before `start_ns`: before the part of the timeline that was kept, or on another stack.
  kSpanResumed = 1,
  // Has not returned; `end_ns` is the latest time at which it is known to have been open.
  kSpanUnclosed = 2,
  kSpanThrown = 4,         // Left by an exception.
  kSpanAbandoned = 8,      // Left by longjmp, a stack switch, or the end of the thread.
  kSpanStartClipped = 16,  // Cut to the profile's time range.
  kSpanEndClipped = 32,
  // With kSpanUnclosed: its wall time, or its CPU time, may be greater than is known.
  kSpanWallAtLeast = 64,
  kSpanCpuAtLeast = 128,
};

// As LowerBounds.
inline uint8_t LowerBoundsOf(uint8_t span_flags) {
  return ((span_flags & kSpanWallAtLeast) != 0 ? kWallAtLeast : 0) |
         ((span_flags & kSpanCpuAtLeast) != 0 ? kCpuAtLeast : 0);
}

struct Span {
  CallId id;
  FunctionId function = kNoFunction;
  uint32_t tid = 0;    // May differ from Thread::tid where threads were pooled.
  uint32_t depth = 0;  // Zero at the top.
  uint8_t flags = 0;
  uint64_t start_ns = 0;
  // Its arguments and, when it closes, its result: see ValuesOf. Valid during OnOpen and OnClose.
  const RecordedValues* values = nullptr;

  // The rest is known only when it closes, as are the flags that concern its end.
  uint64_t end_ns = 0;
  // Self figures include the callees that are not streamed.
  uint64_t self_wall_ns = 0;
  uint64_t wait_ns = 0;  // In or under; zero unless Figures::cpu.
  uint64_t self_wait_ns = 0;
  uint64_t preempted_ns = 0;
  uint64_t self_preempted_ns = 0;
  uint64_t calls_under = 0;  // All that are on the timeline, streamed or not.
  // What the program named this session or outermost call. Valid during OnClose.
  absl::string_view label;
  // For a part of a task: the task, which is unique in its process, and when it began.
  uint64_t task = 0;
  uint64_t task_start_ns = 0;
  uint64_t queued_ns = 0;  // Only of a whole task, in which it is the time between the parts.

  uint64_t wall_ns() const { return end_ns - start_ns; }
  uint64_t cpu_ns() const { return wall_ns() - wait_ns - queued_ns; }
};

// `wait_ns` of the time between two events was spent off the CPU.
struct Wait {
  uint32_t tid;
  uint64_t start_ns;
  uint64_t end_ns;
  uint64_t wait_ns;
  uint64_t preempted_ns;
};

// A wait for a lock or a condition variable. The ids are those of runtime/format/locks.h.
struct LockWait {
  uint64_t start_ns;
  uint64_t end_ns;
  uint32_t lock;
  // The thread and the path that held the lock for most of the wait; zero if that is unknown.
  uint32_t holder_tid;
  uint32_t holder_path;
  uint64_t held_ns;  // Their part of the wait.
};

struct TaskEnd {
  uint64_t task;
  uint64_t time_ns;
  uint64_t parts;  // As recorded; the timeline may have fewer.
};

struct Marker {
  uint32_t tid;
  uint64_t time_ns;
  absl::string_view text;  // Any bytes.
};

// OnOpen and OnClose nest properly, and their times never fall. A wait or a marker comes while the
// call that it is in is open, unless that call has not yet lasted the minimum time.
class SpanVisitor {
 public:
  virtual ~SpanVisitor() = default;

  virtual void OnOpen(const Span&) {}
  virtual void OnClose(const Span&) {}
  virtual void OnWait(const Wait&) {}
  virtual void OnLockWait(const LockWait&) {}
  virtual void OnTaskEnd(const TaskEnd&) {}
  virtual void OnMarker(const Marker&) {}
  // After each chunk, with the bytes that it held. Return false to close what is open and stop.
  virtual bool OnProgress(uint64_t /*bytes*/) { return true; }
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SPAN_H_
