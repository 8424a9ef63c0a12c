// SPDX-License-Identifier: Apache-2.0
// Selects part of a hazard program, and works out from its header what must then be recorded.
#ifndef CALLSPAN_TESTS_HARNESS_EXPECTATION_H_
#define CALLSPAN_TESTS_HARNESS_EXPECTATION_H_

#include <optional>
#include <set>
#include <string>

#include "tests/harness/program.h"
#include "tests/support/results.h"
#include "tests/support/subprocess.h"

namespace callspan::test {

// The half is every other function that the header names, so that callers and callees with and
// without active probes mix.
enum class Selection { kAll, kIncludeHalf, kExcludeHalf, kOneRoot };

struct Expectation {
  CallCounts calls = {};
  CallCounts paths = {};
  // Lower bounds: once callers are left out, other calls may end in the same path.
  CallCounts least_paths = {};
  std::optional<std::set<std::string>> only = {};  // No other function may be recorded.
  std::string root = {};                           // Nothing else may be at the top.
  Strings sampled = {};
  CallCounts library_calls = {};
};

Strings VariablesFor(Selection selection, const Program& header);

// `as_run` is the header with the lines that this run printed. `whole` is the tree of a run that
// recorded everything, which only kOneRoot reads: no header says which calls are under the root.
Expectation Expect(Selection selection, const Program& header, const Program& as_run,
                   const Results& whole);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_EXPECTATION_H_
