// SPDX-License-Identifier: Apache-2.0
// The payload of a kProcess chunk, the first chunk of a file that the runtime writes.
#ifndef CALLSPAN_RUNTIME_FORMAT_PROCESS_H_
#define CALLSPAN_RUNTIME_FORMAT_PROCESS_H_

#include <stdint.h>

#include "runtime/format/anomalies.h"

namespace callspan::format {

enum class Mode : uint32_t {
  kOff = 0,
  kTime = 1,
  kTrace = 2,
  kCount = 3,
  kSample = 4,
  kLines = 5,
  kAuto = 6
};
inline constexpr const char* kModeNames[] = {"off",    "time",  "trace", "count",
                                             "sample", "lines", "auto"};

enum class CpuTime : uint32_t { kAuto = 0, kExact = 1, kOff = 2 };
enum class SampleClock : uint32_t { kCpu = 0, kWall = 1 };
enum class Keep : uint32_t { kAll = 0, kSlowest = 1, kOver = 2, kLast = 3 };
enum class Activity : uint32_t { kRecording = 1, kPaused = 2 };

// The same instant on the event clock and on CLOCK_MONOTONIC.
struct ClockReading {
  uint64_t ticks;
  uint64_t monotonic_ns;
};

struct ResourceUse {
  uint64_t user_ns;
  uint64_t system_ns;
  uint64_t minor_faults;
  uint64_t major_faults;
  uint64_t read_bytes;  // From storage, as getrusage counts it.
  uint64_t written_bytes;
  uint64_t voluntary_switches;
  uint64_t forced_switches;
  uint64_t resident_bytes;  // Zero for a thread.
  uint64_t peak_resident_bytes;
};

// What the probes cost on the recording machine, in picoseconds a call; zero if not measured. That
// in the Process is for the functions whose front end has no ProbeCostRecord.
struct ProbeCost {
  uint32_t timed_inside_ps;   // The part that falls in the callee's self time.
  uint32_t timed_outside_ps;  // The part that falls in the caller's.
  uint32_t counted_ps;
  uint32_t line_ps;

  constexpr uint64_t timed_ps() const { return uint64_t{timed_inside_ps} + timed_outside_ps; }
};

// How `callspan control` steers a process: it stores the time, then `requested`, in the
// file, so only the file's owner can. The process obeys at its next probe or sample.
struct Control {
  Activity requested;
  Activity actual;
  uint64_t requested_monotonic_ns;
};

enum ProcessFlags : uint32_t {
  kExited = 1,          // Reached exit(). Without it the process is running, was killed or exec'd.
  kHasRoots = 2,        // Each outermost call is a session.
  kMonotonicClock = 4,  // Ticks are nanoseconds of CLOCK_MONOTONIC.
  kForked = 8,          // Began as a copy of its parent: inherited frames have no calls.
  // Known at the exit to have been the only process of its run, so no other can be missing.
  kAlone = 16,
  kDetached = 32,  // `callspan attach` has ended the recording, and the process went on.
  kCountsAllocations = 64,
  kHasTasks = 1024,  // Some sessions are made of parts: see task_events.h.
};

struct Process {
  // Shared by the processes of one `callspan run`, and by a process and its forks.
  uint64_t run_id;
  uint32_t pid;
  uint32_t parent_pid;
  // Field 22 of /proc/PID/stat. With the pid and host it identifies a process, also across exec.
  uint64_t birth;
  uint64_t parent_birth;
  int32_t rank;  // MPI rank, or -1.
  uint32_t flags;
  Mode mode;
  CpuTime cpu_time;
  SampleClock sample_clock;
  Keep keep;
  uint64_t sample_interval_ns;
  // Shorter calls are left out when a timeline chunk is sealed; a reader leaves out the rest.
  uint64_t min_time_ns;
  uint64_t start_realtime_ns;  // CLOCK_REALTIME at `start`.
  ClockReading start;
  // Rewritten in turn as the program runs; `clocks[latest_clock]` is whole. With `start` it gives
  // the length of a tick.
  ClockReading clocks[2];
  uint32_t latest_clock;
  uint32_t reserved;
  uint64_t paused_ticks;  // Time since `start` in which nothing was recorded.
  Control control;
  ProbeCost probe_cost;
  ResourceUse resources;
  uint64_t anomalies[kMaxAnomalies];
  char host[72];
  uint64_t budget_ppm;  // Zero if every call was timed.
  uint64_t unused[6];
};
static_assert(sizeof(Process) == 640);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_PROCESS_H_
