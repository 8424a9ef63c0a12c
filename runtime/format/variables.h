// SPDX-License-Identifier: Apache-2.0
// The CALLSPAN_ variables, declared once for the runtime, `callspan run` and the manual page.
#ifndef CALLSPAN_RUNTIME_FORMAT_VARIABLES_H_
#define CALLSPAN_RUNTIME_FORMAT_VARIABLES_H_

namespace callspan::format {

// X(enumerator, name after CALLSPAN_, kind of value, help). Those without help are set by
// `callspan run`, not by users.
#define CALLSPAN_VARIABLES(X)                                                                   \
  X(kMode, "MODE", "MODE",                                                                      \
    "What to record: auto (default), time, trace, count, sample, lines or off")                 \
  X(kOut, "OUT", "PATH", "The file, or a directory ending in /; %p pid, %h host, %r MPI rank")  \
  X(kInclude, "INCLUDE", "SELECTORS", "Record only these functions")                            \
  X(kExclude, "EXCLUDE", "SELECTORS", "Leave out these functions; their callees still show")    \
  X(kExcludeSubtree, "EXCLUDE_SUBTREE", "SELECTORS", "Hide these functions and all under them") \
  X(kRoots, "ROOTS", "SELECTORS", "Record only under these; each run of one is a session")      \
  X(kLibcalls, "LIBCALLS", "SELECTORS", "Record these calls into shared libraries; * is all")   \
  X(kLocks, "LOCKS", "SWITCH", "Record who waits for each mutex, and for whom")                 \
  X(kAllocations, "ALLOCATIONS", "SWITCH", "Count heap allocations and their bytes")            \
  X(kValues, "VALUES", "SELECTORS", "Record these functions' arguments and results")            \
  X(kValueStrings, "VALUE_STRINGS", "NAMES", "Read the pointers of these names as C strings")   \
  X(kKeep, "KEEP", "RULE", "The timeline to keep: slowest:N, over:DURATION or last:SIZE")       \
  X(kDepth, "DEPTH", "N", "The deepest frame recorded")                                         \
  X(kMinTime, "MIN_TIME", "DURATION", "The shortest call on the timeline")                      \
  X(kBudget, "BUDGET", "PERCENT", "The slowdown to stay within (10% in auto)")                  \
  X(kSampleInterval, "SAMPLE_INTERVAL", "DURATION", "Time between samples (default: a tick)")   \
  X(kSampleClock, "SAMPLE_CLOCK", "CLOCK", "cpu (default), or wall to see blocked threads too") \
  X(kCpuTime, "CPU_TIME", "HOW", "When to read the CPU clock: auto (default), exact or off")    \
  X(kStart, "START", "WHEN", "now (default), paused, or a delay")                               \
  X(kDuration, "DURATION", "DURATION", "How long to record")                                    \
  X(kMaxSize, "MAX_SIZE", "SIZE", "The cap on the file (default 4G)")                           \
  X(kMaxPaths, "MAX_PATHS", "N", "Call paths kept apart in a process (default 4000000)")        \
  X(kClock, "CLOCK", "CLOCK", "The event clock: auto (default), counter or monotonic")          \
  X(kRunId, "RUN_ID", "N", nullptr)                                                             \
  X(kRunLink, "RUN_LINK", "LINK", nullptr)                                                      \
  X(kRuntime, "RUNTIME", "PATH", nullptr)

enum class Variable {
#define CALLSPAN_VARIABLE_ENUMERATOR(enumerator, name, value, help) enumerator,
  CALLSPAN_VARIABLES(CALLSPAN_VARIABLE_ENUMERATOR)
#undef CALLSPAN_VARIABLE_ENUMERATOR
};

struct VariableInfo {
  const char* name;
  const char* value_name;
  const char* help;
};

inline constexpr VariableInfo kVariables[] = {
#define CALLSPAN_VARIABLE_INFO(enumerator, name, value, help) {"CALLSPAN_" name, value, help},
    CALLSPAN_VARIABLES(CALLSPAN_VARIABLE_INFO)
#undef CALLSPAN_VARIABLE_INFO
};
inline constexpr int kVariableCount = sizeof(kVariables) / sizeof(kVariables[0]);

constexpr const VariableInfo& InfoOf(Variable variable) {
  return kVariables[static_cast<int>(variable)];
}

// The name of the SettingRecord that holds the program's exit status.
inline constexpr char kExitStatusSetting[] = "exit_status";

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_VARIABLES_H_
