// SPDX-License-Identifier: Apache-2.0
// What the threads of a process share, and what outlasts any one recording. All of it is
// constant-initialised, so a hook is safe at any time. Unless a field says otherwise, change it
// only under the process's lock.
#ifndef CALLSPAN_RUNTIME_PROCESS_PROCESS_STATE_H_
#define CALLSPAN_RUNTIME_PROCESS_PROCESS_STATE_H_

#include <stdint.h>

#include "runtime/format/tick_rate.h"
#include "runtime/options/options.h"
#include "runtime/os/arch.h"
#include "runtime/os/clocks.h"
#include "runtime/os/exclusion.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

struct Recording;

// The kernel clears this page in a forked child. Zeros send every event to a slow path, which
// notices the fork before anything is written to the parent's file.
struct alignas(kMaxPageSize) LiveState {
  uint64_t gap_ticks;       // An event this long after the one before leaves the fast path.
  uint32_t timeline_limit;  // No event starts at or past this offset of a thread's buffer.
  uint32_t epoch;           // Zero unless recording; new each time that the recording restarts.
  uint64_t skipped_ps;      // What the hooks of the plugins cost for a call that is not recorded.
  Recording* recording;     // Null until the process has a file of its own.
  bool owns_state;          // `state` describes this process, not the one that it was forked from.
  Mutex mutex;              // The process's lock.
  unsigned vector_keepers;  // The holder's open VectorKeeper scopes.
  int forked_pid;           // Zero unless libc's fork made this process.
  uint32_t slow_paths;      // Those under way. Counted only once the process has been visited.
  uint32_t cpu_timers;      // Those that exist. A forked child inherits none.
};

[[gnu::visibility("hidden")]] extern constinit LiveState live asm("callspan_live");

// For a function whose caller must hold the process's lock, and for data that only its holder uses.
#define CALLSPAN_LOCKED CALLSPAN_LOCK_CONTRACT(requires_capability(::callspan::runtime::live.mutex))
#define CALLSPAN_GUARDED CALLSPAN_LOCK_CONTRACT(guarded_by(::callspan::runtime::live.mutex))

// For a callback, through which the compiler cannot follow the lock.
inline void AssumeLocked() CALLSPAN_LOCK_CONTRACT(assert_capability(live.mutex)) {}

// Blocks signals and takes the process's lock. It may be nested.
class CALLSPAN_LOCK_CONTRACT(scoped_lockable) Exclusive {
 public:
  Exclusive() CALLSPAN_LOCK_CONTRACT(acquire_capability(live.mutex)) { live.mutex.Lock(); }
  ~Exclusive() CALLSPAN_LOCK_CONTRACT(release_capability()) { live.mutex.Unlock(); }
  Exclusive(const Exclusive&) = delete;
  Exclusive& operator=(const Exclusive&) = delete;

 private:
  SignalBlock block_;
};

enum class Phase : uint8_t { kIdle, kRecording, kPaused, kFailed };

// How the core reaches the layers above it. All are called with signals blocked.
struct Callbacks {
  // Takes over in a forked child, obeys `callspan control`, and does what is due by the clock.
  void (*poll)();
  void (*thread_started)();
  // The calling thread has begun to make calls that are not timed, and so needs samples.
  void (*counting_began)();
  void (*tallies_grew)();
};

// What a recording by `callspan attach` must be told. All are called with the lock.
struct VisitCallbacks {
  void (*poll)();
  void (*thread_started)();
  void (*thread_ending)();
  void (*forked)();
};

struct ProcessState {
  options::Options options;
  Callbacks callbacks = {};
  const VisitCallbacks* visit = nullptr;  // Null unless the recording is a visit.
  bool was_visited = false;
  Arena arena CALLSPAN_GUARDED;
  Phase phase = Phase::kIdle;
  bool timed = false;  // Probes read the clock, as they do in every mode but `sample`.
  bool has_timeline = false;
  bool monotonic_clock = false;
  int pid = 0;
  uint32_t last_epoch CALLSPAN_GUARDED = 0;
  uint64_t gap_ticks = 0;  // After a gap this long between its events, a thread may have waited.
  // A gap from this length up to that counts only if the thread has blocked in it.
  uint64_t short_gap_ticks = 0;
  uint64_t syscall_ticks = 0;  // What a system call has lately taken. Changed without the lock.
  format::TickRate tick_rate;
};

[[gnu::visibility("hidden")]] extern constinit ProcessState state;

inline bool IsRecording() { return LoadShared(live.epoch) != 0; }

inline bool IsBegun() { return state.phase == Phase::kRecording || state.phase == Phase::kPaused; }
inline bool HasSessions() { return state.timed && state.options.roots.is_set(); }

inline bool HasBudget() { return state.options.budget_ppm != 0; }

// `count` needs every call's place in the tree, and so do allocations.
inline bool MayTally() {
  return HasBudget() && state.options.mode != format::Mode::kCount && !state.options.allocations;
}

inline uint64_t ReadTicks() { return state.monotonic_clock ? MonotonicNs() : ReadCounter(); }
inline uint64_t TicksToNs(uint64_t ticks) { return state.tick_rate.ToNs(ticks); }
inline uint64_t NsToTicks(uint64_t ns) { return state.tick_rate.ToTicks(ns); }

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_PROCESS_PROCESS_STATE_H_
