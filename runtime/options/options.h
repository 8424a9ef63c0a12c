// SPDX-License-Identifier: Apache-2.0
// The CALLSPAN_ variables, read the same way by the runtime and by `callspan run`.
#ifndef CALLSPAN_RUNTIME_OPTIONS_OPTIONS_H_
#define CALLSPAN_RUNTIME_OPTIONS_OPTIONS_H_

#include <stdint.h>

#include "runtime/format/process.h"
#include "runtime/format/variables.h"
#include "runtime/select/host.h"
#include "runtime/select/selector_list.h"
#include "runtime/select/text.h"

namespace callspan::options {

enum class Clock : uint8_t { kAuto, kCounter, kMonotonic };

// In count mode the budget is that for timing the long calls, which shows where threads wait.
constexpr uint64_t DefaultBudgetPpm(format::Mode mode) {
  return mode == format::Mode::kAuto ? 100'000 : mode == format::Mode::kCount ? 20'000 : 0;
}

// What the selectors say about one function.
struct Choice {
  bool selected = true;  // Its probes are on, if only to hide what it calls.
  bool root = false;
  bool hidden = false;
};

// Constant-initialised. Its texts point into the environment, so copy those that are needed after
// the program has started.
struct Options {
  select::Text value(format::Variable variable) const { return values[static_cast<int>(variable)]; }
  bool is_set(format::Variable variable) const { return !value(variable).empty(); }
  // Tries every list, so that each learns which of its selectors matched.
  Choice Choose(select::Candidate& candidate, bool always_included = false);
  void Release(const select::Host& host);
  // Whether anything is recorded at the modules' import slots, which needs no probes.
  bool RebindsImports() const { return libcalls.is_set() || locks || allocations; }

  // Whether any variable but CALLSPAN_RUNTIME is set. If none is, only the API starts a recording.
  bool any_set = false;
  // Without surrounding spaces. A blank variable counts as unset, and is empty here.
  select::Text values[format::kVariableCount];

  format::Mode mode = format::Mode::kAuto;
  select::SelectorList include;
  select::SelectorList exclude;
  select::SelectorList exclude_subtree;
  select::SelectorList roots;
  select::SelectorList libcalls;
  bool locks = false;
  bool allocations = false;
  select::SelectorList value_functions;
  format::Keep keep = format::Keep::kAll;
  uint64_t keep_amount = 0;  // Sessions, nanoseconds or bytes, by the rule.
  uint32_t depth = 0;        // Zero means no limit.
  uint64_t min_time_ns = 0;
  uint64_t budget_ppm = 0;  // 10% is 100000. Zero if every call is timed.
  uint64_t sample_interval_ns = 1'000'000;
  format::SampleClock sample_clock = format::SampleClock::kCpu;
  format::CpuTime cpu_time = format::CpuTime::kAuto;
  bool start_paused = false;
  uint64_t start_delay_ns = 0;
  uint64_t duration_ns = 0;  // Zero means to the end.
  uint64_t max_size = uint64_t{4} << 30;
  uint32_t max_paths = 4'000'000;
  Clock clock = Clock::kAuto;
  uint64_t run_id = 0;  // Decimal. Zero means none was given.
};

enum class Problem : uint8_t { kWarning, kError };

// Gets one line, without a prefix or a newline.
using Reporter = void (*)(void* context, Problem problem, const char* message);

// Reports each unknown variable and each bad value. Returns false if there was an error, after
// which nothing may be recorded. Needs select::kStackBytes of stack if selectors are set.
bool ParseOptions(const char* const* envp, const select::Host& host, Reporter report, void* context,
                  Options* options);

}  // namespace callspan::options

#endif  // CALLSPAN_RUNTIME_OPTIONS_OPTIONS_H_
