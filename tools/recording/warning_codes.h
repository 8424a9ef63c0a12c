// SPDX-License-Identifier: Apache-2.0
// Every code that a warning can have. Scripts match on them, so a code never changes, and
// docs/json.md says what each means.
#ifndef CALLSPAN_TOOLS_RECORDING_WARNING_CODES_H_
#define CALLSPAN_TOOLS_RECORDING_WARNING_CODES_H_

#include <cstddef>

#include "runtime/format/anomalies.h"

namespace callspan {

// X(enumerator, code, ...)
#define CALLSPAN_WARNING_CODES(X)                           \
  /* Reading and viewing. */                                \
  X(kDamaged, "damaged")                                    \
  X(kClockUncalibrated, "clock_uncalibrated")               \
  X(kSymbolsMissing, "symbols_missing")                     \
  X(kInlinesMissing, "inlines_missing")                     \
  X(kSelectorsNotApplied, "selectors_not_applied")          \
  X(kSampleRate, "sample_rate")                             \
  X(kUnmatchedSelector, "unmatched_selector")               \
  X(kNotCorrected, "not_corrected")                         \
  X(kPartialTimeline, "partial_timeline")                   \
  X(kCallersCut, "callers_cut")                             \
  X(kPercentilesOfAllThreads, "percentiles_of_all_threads") \
  X(kStackPartial, "stack_partial")                         \
  X(kSourceMissing, "source_missing")                       \
  X(kSourceChanged, "source_changed")                       \
  /* `advise`. */                                           \
  X(kTargetMissed, "target_missed")                         \
  X(kEarlierSelectors, "earlier_selectors")                 \
  /* `diff`. */                                             \
  X(kRunUnfinished, "run_unfinished")                       \
  X(kRunFailed, "run_failed")                               \
  X(kRunCutShort, "run_cut_short")                          \
  X(kSettingsDiffer, "settings_differ")                     \
  X(kTooShort, "too_short")                                 \
  X(kSingleRuns, "single_runs")                             \
  X(kTooNoisy, "too_noisy")                                 \
  /* `export`. */                                           \
  X(kEmpty, "empty")                                        \
  X(kUnmarkedEstimates, "unmarked_estimates")               \
  X(kCallsLeftOut, "calls_left_out")                        \
  X(kDeepCallsLeftOut, "deep_calls_left_out")               \
  X(kMarkersLeftOut, "markers_left_out")                    \
  X(kFunctionsLeftOut, "functions_left_out")                \
  /* Written into the recording by the runtime. */          \
  X(kNoProbes, "no_probes")                                 \
  X(kNoLineProbes, "no_line_probes")                        \
  X(kProbeVersion, "probe_version")                         \
  X(kNoSymbols, "no_symbols")                               \
  X(kNoLineTable, "no_line_table")                          \
  X(kOwnHooks, "own_hooks")                                 \
  X(kSledsNotPatched, "sleds_not_patched")                  \
  X(kImportsNotRebound, "imports_not_rebound")              \
  X(kNoSamplerThread, "no_sampler_thread")                  \
  X(kTooManyFunctions, "too_many_functions")                \
  X(kSpanCutShort, "span_cut_short")                        \
  X(kTooManySpans, "too_many_spans")                        \
  X(kTooManyLockPaths, "too_many_lock_paths")               \
  X(kOwnAllocator, "own_allocator")                         \
  X(kNoMemory, "no_memory")                                 \
  /* Counted by the runtime. */                             \
  CALLSPAN_ANOMALIES(X)

enum class WarningCode {
#define CALLSPAN_WARNING_ENUMERATOR(enumerator, ...) enumerator,
  CALLSPAN_WARNING_CODES(CALLSPAN_WARNING_ENUMERATOR)
#undef CALLSPAN_WARNING_ENUMERATOR
};

inline constexpr const char* kWarningCodes[] = {
#define CALLSPAN_WARNING_TEXT(enumerator, code, ...) code,
    CALLSPAN_WARNING_CODES(CALLSPAN_WARNING_TEXT)
#undef CALLSPAN_WARNING_TEXT
};

constexpr const char* CodeText(WarningCode code) {
  return kWarningCodes[static_cast<size_t>(code)];
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_WARNING_CODES_H_
