// SPDX-License-Identifier: Apache-2.0
// What each thread has to itself. A Thread is changed only by its owner, with signals blocked, or
// under the process's lock once the owner is gone.
#ifndef CALLSPAN_RUNTIME_CORE_THREAD_STATE_H_
#define CALLSPAN_RUNTIME_CORE_THREAD_STATE_H_

#include <stdint.h>

#include "runtime/core/call_tree.h"
#include "runtime/core/gate.h"
#include "runtime/core/timeline.h"
#include "runtime/format/records.h"

namespace callspan::runtime {

struct Thread;

// The cursor of a thread that has no tree.
[[gnu::visibility("hidden")]] extern constinit Node no_node;

// The hot fields. Kept small: a library that is loaded late must fit the loader's spare TLS.
struct ThreadLocal {
  Node* cursor = &no_node;  // The innermost open call. Never null.
  uint32_t admitted_gates = kAllGates;
  uint32_t epoch = UINT32_MAX;  // Equals live.epoch when the thread is up to date.
  uint64_t last_ticks = 0;      // Time up to here has been charged to a node.
  uint64_t poll_ticks = 0;      // An exit after this takes a slow path, to do periodic work.
  char* events = nullptr;       // The timeline buffer.
  uint32_t events_size = 0;
  Thread* thread = nullptr;
};
static_assert(offsetof(ThreadLocal, admitted_gates) == abi::kAdmittedOffset);

[[gnu::visibility("hidden"), gnu::tls_model("initial-exec")]] extern constinit __thread ThreadLocal
    local asm("callspan_local");

// Later threads share the records of those that have ended.
inline constexpr size_t kMaxSeparateThreads = 1024;

// The clocks at the thread's latest reading of them.
struct CpuBaseline {
  uint64_t wall_ns;
  uint64_t cpu_ns;
  uint64_t voluntary_switches;
};

// Never freed. Once its thread has ended, it may be given to a new one.
struct Thread {
  CallTree tree;
  ThreadTimeline timeline;
  format::ThreadRecord* record;
  ThreadLocal* local;  // Null once the thread has begun to exit, since its TLS may go.
  int tid;             // Zero once the thread is known to be gone.
  uint32_t generation;
  uint32_t drops;
  bool parked;  // It has closed its calls, for a pause.
  uint64_t parked_ticks;
  uintptr_t stack_top;
  uint64_t paused_ticks;  // Of the process, when this thread last looked.
  uint64_t clock_offset;  // Added to its ticks, to undo steps of the clock.
  uint64_t session_start_ticks;
  const Node* cut_span;  // Ended by a call under it, which has yet to return.
  bool in_session;
  bool session_is_whole;  // It began with a call, rather than being resumed.
  CpuBaseline cpu;
  CpuBaseline cpu_at_restart;  // Under the process's lock.
  // Time that another thread charged on this one's behalf; null until one has.
  format::QuietTimeRecord* charged_ahead;
  format::ResourceUse earlier_resources;  // Of those that had the tree before.
  Thread* next_idle;
};

// The thread's time on its timeline.
inline uint64_t TimelineTicks(const Thread& thread, const ThreadLocal& thread_local_state) {
  return thread_local_state.last_ticks + thread.clock_offset;
}

inline void ForgetChargedAhead(Thread& thread) {
  if (thread.charged_ahead != nullptr)
    thread.charged_ahead->ticks = thread.charged_ahead->wait_ns = 0;
}

// These need the process's lock.

// Gives the calling thread a Thread; null if there is no room.
Thread* AdoptThread();
const ArenaVector<Thread*>& AllThreads();
// For a new file.
void ForgetThreads();
// A record for a thread that has no tree.
format::ThreadRecord* AddThreadRecord(int tid);

// `on_end` runs among each thread's key destructors. Calls libc, so it is not for hooks.
void WatchThreadEnds(void (*on_end)(void*));
void WatchThisThreadEnd();
void MarkThreadEnding(Thread& thread);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_THREAD_STATE_H_
