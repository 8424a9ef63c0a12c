// SPDX-License-Identifier: Apache-2.0
// Everything that the runtime can lose or repair. An entry's position is its index in
// Process::anomalies, so entries are only ever appended.
#ifndef CALLSPAN_RUNTIME_FORMAT_ANOMALIES_H_
#define CALLSPAN_RUNTIME_FORMAT_ANOMALIES_H_

#include <stdint.h>

namespace callspan::format {

enum class Severity : uint8_t {
  kRepair,  // Shown by `info` alone.
  kLoss,    // Said once on stderr, and a warning in every view.
};

// X(enumerator, code, severity, message)
#define CALLSPAN_ANOMALIES(X)                                                                      \
  X(kSizeCap, "size_cap", kLoss,                                                                   \
    "the file reached CALLSPAN_MAX_SIZE: the timeline ends there, and totals go on")               \
  X(kWriteFailed, "write_failed", kLoss,                                                           \
    "the file could not grow (full disk, or a limit on file size or address space): the "          \
    "timeline ends there, and totals go on for known paths")                                       \
  X(kCallsLost, "calls_lost", kLoss,                                                               \
    "calls on new paths were not counted, for lack of space; their time is their caller's")        \
  X(kPathsFolded, "paths_folded", kLoss,                                                           \
    "the call tree is full (CALLSPAN_MAX_PATHS, CALLSPAN_MAX_SIZE): new paths are folded into "    \
    "caller-callee pairs; calls and self times are exact, totals are approximate")                 \
  X(kThreadsPooled, "threads_pooled", kLoss,                                                       \
    "over 1024 threads ran: later ones share the totals of threads that have ended")               \
  X(kClockStepped, "clock_stepped_back", kLoss,                                                    \
    "the clock stepped back: the step counts as no time")                                          \
  X(kFramesAbandoned, "frames_abandoned", kRepair,                                                 \
    "calls were left without returning (longjmp, exception or stack switch)")                      \
  X(kFramesResumed, "frames_resumed", kRepair,                                                     \
    "calls were continued after a stack switch, a fork or a restart of the recording")             \
  X(kSamplesLost, "samples_lost", kLoss, "samples were dropped, for lack of space")                \
  X(kStacksTruncated, "stacks_truncated", kRepair,                                                 \
    "sampled stacks could not be followed to their outermost frame")                               \
  X(kBudgetMissed, "budget_missed", kLoss,                                                         \
    "recording costs more than CALLSPAN_BUDGET, though hot functions are only counted: leave the " \
    "hottest out, as `callspan advise` suggests")                                                  \
  X(kNoTimer, "no_timer", kLoss,                                                                   \
    "a thread got no CPU timer (the signal queue is full, or a filter forbids it), so it is not "  \
    "sampled: the time of its untimed calls is their callers', or [unsampled]")                    \
  X(kKernelTooOld, "kernel_too_old", kLoss,                                                        \
    "samples could interrupt sleeps before Linux 5.9 (5.16 on AArch64), so none are taken: hot "   \
    "functions have exact counts but rough times. CALLSPAN_MODE=time measures every call")         \
  X(kProcessesLost, "processes_lost", kLoss,                                                       \
    "processes could not create their files (after a chroot or a change of user, or on a full "    \
    "disk), so their calls are missing. `callspan run` creates the files for them, given room")    \
  X(kAllocationsLost, "allocations_lost", kLoss,                                                   \
    "allocations on new paths were not counted, for lack of space")                                \
  X(kTaskEndedTwice, "task_ended_twice", kLoss,                                                    \
    "callspan_task_end was called for tasks that had ended: the first end counts")                 \
  X(kTaskEnteredLate, "task_entered_late", kLoss,                                                  \
    "tasks were entered after their end, so that work is in no session: end them later")           \
  X(kTaskNeverEnded, "task_never_ended", kLoss,                                                    \
    "tasks never reached callspan_task_end, so they are in no percentile")                         \
  X(kTasksLost, "tasks_lost", kLoss,                                                               \
    "too many tasks were open at once: some sessions are missing, or lack parts")

enum class Anomaly : uint32_t {
#define CALLSPAN_ANOMALY_ENUMERATOR(name, code, severity, message) name,
  CALLSPAN_ANOMALIES(CALLSPAN_ANOMALY_ENUMERATOR)
#undef CALLSPAN_ANOMALY_ENUMERATOR
};

struct AnomalyInfo {
  const char* code;
  Severity severity;
  const char* message;
};

inline constexpr AnomalyInfo kAnomalies[] = {
#define CALLSPAN_ANOMALY_INFO(name, code, severity, message) {code, Severity::severity, message},
    CALLSPAN_ANOMALIES(CALLSPAN_ANOMALY_INFO)
#undef CALLSPAN_ANOMALY_INFO
};

inline constexpr uint32_t kMaxAnomalies = 32;
static_assert(sizeof(kAnomalies) / sizeof(kAnomalies[0]) <= kMaxAnomalies);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_ANOMALIES_H_
