// SPDX-License-Identifier: Apache-2.0
// What each thread has to itself in one recording. A Thread is changed only by its owner, with
// signals blocked, or under the process's lock once the owner is gone.
#ifndef CALLSPAN_RUNTIME_CORE_THREAD_H_
#define CALLSPAN_RUNTIME_CORE_THREAD_H_

#include <stdint.h>

#include "runtime/core/wait_meter.h"
#include "runtime/format/records.h"
#include "runtime/process/thread_variables.h"
#include "runtime/tasks/task_work.h"
#include "runtime/timeline/timeline.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {

struct LongGaps;
struct ThreadLocks;

// A call of a function with probes, as a walk of the stack finds it.
struct FoundCall {
  uint32_t gate;
  uint64_t frame;
};

struct FrameRange {
  uint64_t low;
  uint64_t high;
};

// A thread's tables of one size: see runtime/functions/tallies.h. Null until they are needed.
struct TallyTables {
  format::ChunkHeader* shown;
  format::ChunkHeader* unshown;
};

// The words of values that probes have handed over, until the hook that records them takes the last
// ones back. It is a ring, since a signal handler that never returns leaves some behind.
struct StagedWords {
  static constexpr uint32_t kSize = 64;

  uint64_t words[kSize];
  uint32_t count;
};

// Never freed. Once its thread has ended, it may be given to a new one.
struct Thread {
  void ClearQuietTime() {
    if (quiet_time != nullptr) quiet_time->ticks = quiet_time->wait_ns = 0;
  }

  StagedWords staged;  // Changed without blocking signals.
  const Recording* recording;
  CallTree tree;
  ThreadTimeline timeline;
  format::ThreadRecord* record;
  ThreadVariables*
      variables;  // Null once the thread has begun to exit, since they may be unmapped.
  int tid;        // Zero once the thread is known to be gone.
  bool parked;    // It has closed its calls, for a pause.
  uint64_t parked_ticks;
  uintptr_t stack_top;
  uintptr_t outermost_frame;  // Of the stack that it was born with; zero until a walk has seen it.
  ArenaVector<FoundCall> found_calls;  // Room for a walk of the stack.
  TallyTables tallies[kTallySizes];
  format::OverheadRecord* overhead;
  bool is_sampled;
  bool is_full;  // There was no room for a call's node, so new paths are not tried.
  uint32_t random;
  uint64_t paused_ticks;  // The recording's total, when this thread last looked.
  uint64_t session_start_ticks;
  // A span that the program ended while calls made inside it were still open, and their frames.
  // Those calls were closed with it, so their returns must be ignored.
  const Node* cut_span;
  FrameRange cut_frames;
  bool in_session;
  bool session_is_whole;  // It began with a call, rather than being resumed.
  TaskWork work;
  WaitMeter waits;
  WaitMeter waits_at_restart;  // Under the process's lock.
  // The time since this thread's last event that another thread has charged for it; null until one
  // has.
  format::QuietTimeRecord* quiet_time;
  // Used by the ended threads whose tree this one took over.
  format::ResourceUse earlier_resources;
  ThreadLocks* locks;  // Both are null until the thread records a lock.
  LongGaps* long_gaps;
  Thread* next_idle;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_THREAD_H_
