// SPDX-License-Identifier: Apache-2.0
// Everything that belongs to one recording, which is one process's file. A forked child makes a new
// Recording and a drop makes a new Period, so nothing has to be reset by hand.
#ifndef CALLSPAN_RUNTIME_CORE_RECORDING_H_
#define CALLSPAN_RUNTIME_CORE_RECORDING_H_

#include <stdint.h>

#include "runtime/core/resource_series.h"
#include "runtime/core/thread_registry.h"
#include "runtime/file/record_log.h"
#include "runtime/file/recording_file.h"
#include "runtime/functions/called_functions.h"
#include "runtime/functions/selector_warnings.h"
#include "runtime/modules/module_records.h"
#include "runtime/os/proc_files.h"
#include "runtime/overhead/budget.h"
#include "runtime/overhead/probe_cost.h"
#include "runtime/overhead/process_cpu_clock.h"
#include "runtime/timeline/timeline_store.h"
#include "runtime/tree/call_tree.h"

namespace callspan::runtime {

struct AllocationBooks;
class LockBook;
struct Sampling;

// What has been gathered since the start or the last drop, apart from the bytes in the file.
struct Period {
  KeptSessions kept_sessions;
  ResourceSeries resources;
  Budget budget{state.options.budget_ppm};
  uint64_t earlier_paused_ticks = 0;  // Pauses::total_ticks when the period began.
  uint64_t next_upkeep_ns = 0;
};

struct Pauses {
  uint64_t stopped_ticks = 0;  // When the recording last paused, and last went on.
  uint64_t started_ticks = 0;
  uint64_t total_ticks = 0;
};

// Never freed: a forked child's threads may still refer to their parent's.
struct Recording {
  Period NewPeriod() { return {{file, session_blocks}, {records, resource_readings}}; }

  RecordingFile file;
  RecordLog records{file};
  ModuleRecords modules{records};
  CalledFunctions functions{records, modules};
  SelectorWarnings selector_warnings{records};
  ProbeCostRecords probe_costs{file, records};
  Forest forest{file, functions};
  ThreadRegistry threads{file, records, forest};
  SessionBlocks session_blocks;
  ResourceReadings resource_readings;
  Period period = NewPeriod();
  TimelineStore timelines{file, period.kept_sessions};
  ResidentSize resident_sizes[FileDescriptor::kTables];
  uint32_t named_tallies CALLSPAN_GUARDED = 0;  // Those that have a TallyRecord.
  Pauses pauses;
  ProcessCpuClock cpu_clock;
  uint64_t next_poll_ticks = 0;  // Read without the lock.
  Sampling* sampling = nullptr;  // The sampler makes it when it is first needed.
  bool has_ended = false;        // Only a visit ends before its process. Read without the lock.
  AllocationBooks* allocations CALLSPAN_GUARDED = nullptr;  // Null until the first is counted.
  LockBook* locks = nullptr;                                // Null until a lock is recorded.
};

// Only where the process is known to have one.
inline Recording& recording() { return *live.recording; }

// The calling thread's part in this process's recording; null if it has none.
inline Thread* CurrentThread() {
  Thread* thread = local.thread;
  return thread != nullptr && thread->recording == live.recording ? thread : nullptr;
}

// Whether the calling thread's variables are those of a visit that is over.
inline bool IsOfEndedRecording() {
  return local.thread != nullptr && LoadShared(local.thread->recording->has_ended);
}

inline bool ControlIsPending() {
  const format::Control& control = recording().file.process().control;
  return LoadShared(control.requested) != control.actual;
}

inline bool PollIsDue(uint64_t now) {
  return !live.owns_state ||
         (live.recording != nullptr &&
          (ControlIsPending() || now >= LoadShared(recording().next_poll_ticks)));
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RECORDING_H_
