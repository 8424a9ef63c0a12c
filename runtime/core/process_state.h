// SPDX-License-Identifier: Apache-2.0
// What the threads of a process share. All of it is constant-initialised, so a hook is safe at any
// time. Unless a field says otherwise, change it only under an Exclusive.
#ifndef CALLSPAN_RUNTIME_CORE_PROCESS_STATE_H_
#define CALLSPAN_RUNTIME_CORE_PROCESS_STATE_H_

#include <stdint.h>

#include "runtime/format/process.h"
#include "runtime/options/options.h"
#include "runtime/os/arch.h"
#include "runtime/os/clocks.h"
#include "runtime/os/exclusion.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

// The kernel clears this page in a forked child. Zeros send every event to a slow path, which
// notices the fork before anything is written to the parent's file.
struct alignas(kMaxPageSize) LiveState {
  uint64_t gap_ticks;       // An event this long after the one before takes a slow path.
  uint32_t timeline_limit;  // No event starts at or past this offset of a thread's buffer.
  uint32_t epoch;           // Zero unless recording; new each time that the recording restarts.
  bool owns_state;          // The rest of the runtime's state is this process's, not a parent's.
  Mutex mutex;
  int forked_pid;  // Zero unless libc's fork made this process.
};

enum class Phase : uint8_t { kIdle, kRecording, kPaused, kFailed };

// How the core reaches the layers above it. Both are called with signals blocked.
struct Callbacks {
  // Takes over in a forked child, obeys `callspan control`, and does what is due by the clock.
  void (*poll)();
  void (*thread_started)();
};

struct ProcessState {
  options::Options options;
  Callbacks callbacks = {};
  Arena arena;
  format::Process* header = nullptr;  // In the file.
  Phase phase = Phase::kIdle;
  bool timed = false;  // Probes read the clock.
  bool has_timeline = false;
  bool monotonic_clock = false;
  int pid = 0;
  uint32_t generation = 0;  // Counts files: a forked child has a new one.
  uint32_t drops = 0;
  uint32_t unsaid_anomalies = 0;   // A bit for each; changed without the lock.
  uintptr_t own_table_thread = 0;  // The thread that does not share the program's descriptors.
  uint32_t last_epoch = 0;
  uint64_t gap_ticks = 0;
  uint64_t next_poll_ticks = 0;  // Read without the lock.
  uint64_t stopped_ticks = 0;    // When the recording last paused, and last went on.
  uint64_t started_ticks = 0;
  uint64_t paused_ticks = 0;  // In all.
  uint64_t ns_per_tick_q32 = 0;
  uint64_t ticks_per_ns_q32 = 0;
};

[[gnu::visibility("hidden")]] extern constinit LiveState live asm("callspan_live");
[[gnu::visibility("hidden")]] extern constinit ProcessState state;

// Blocks signals and takes the process's lock. It may be nested.
class Exclusive {
 private:
  SignalBlock block_;
  MutexLock lock_{live.mutex};
};

inline bool IsRecording() { return LoadShared(live.epoch) != 0; }

inline uint64_t ReadTicks() { return state.monotonic_clock ? MonotonicNs() : ReadCounter(); }

inline bool ControlIsPending() {
  const format::Control& control = state.header->control;
  return LoadShared(control.requested) != control.actual;
}

inline bool PollIsDue(uint64_t now) {
  return !live.owns_state || (state.header != nullptr &&
                              (ControlIsPending() || now >= LoadShared(state.next_poll_ticks)));
}

inline uint64_t ScaleQ32(uint64_t value, uint64_t factor) {
  const __uint128_t scaled = static_cast<__uint128_t>(value) * factor >> 32;
  return static_cast<uint64_t>(Min<__uint128_t>(scaled, INT64_MAX));
}
inline uint64_t TicksToNs(uint64_t ticks) { return ScaleQ32(ticks, state.ns_per_tick_q32); }
inline uint64_t NsToTicks(uint64_t ns) { return ScaleQ32(ns, state.ticks_per_ns_q32); }

// Counts a loss or repair in the file; the first loss of a kind is said on stderr. Needs no lock.
void NoteAnomaly(format::Anomaly anomaly, uint64_t count = 1);

// Says those that were noted by the thread that has no stderr.
void SayAnomalies();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_PROCESS_STATE_H_
