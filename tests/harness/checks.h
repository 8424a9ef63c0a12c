// SPDX-License-Identifier: Apache-2.0
// What a recording of a hazard program must hold. A check returns its complaints rather than
// failing the test, because a known failure must have some.
#ifndef CALLSPAN_TESTS_HARNESS_CHECKS_H_
#define CALLSPAN_TESTS_HARNESS_CHECKS_H_

#include "tests/harness/call_trees.h"
#include "tests/harness/expectation.h"
#include "tests/support/subprocess.h"

namespace callspan::test {

using Check = Strings (*)(const Expectation& expected, const CallTrees& trees);

Strings CheckTotals(const Expectation& expected, const CallTrees& trees);
Strings CheckTimeline(const Expectation& expected, const CallTrees& trees);
// No sample may contradict the counts and paths, and the functions that burn time must have some.
Strings CheckSamples(const Expectation& expected, const CallTrees& trees);

// Some library call is recorded, and those that the header names have their counts.
Strings CheckLibraryCalls(const Expectation& expected, const CallTrees& trees);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_CHECKS_H_
