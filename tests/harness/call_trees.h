// SPDX-License-Identifier: Apache-2.0
// Reads recordings in the test's own process, which costs far less than JSON from the command.
#ifndef CALLSPAN_TESTS_HARNESS_CALL_TREES_H_
#define CALLSPAN_TESTS_HARNESS_CALL_TREES_H_

#include <cstdint>
#include <optional>
#include <string>

#include "tests/support/results.h"

namespace callspan::test {

// The rows have a name, a parent and calls. Library calls have none: their callees go under their
// callers.
struct CallTrees {
  bool is_sampled = false;
  Results totals;
  std::optional<Results> timeline;  // Made from the spans alone.
  CallCounts library_calls;
};

// Throws if the recording cannot be read, or is damaged.
CallTrees ReadCallTrees(const std::string& recording);

// The calls whose stack ends in a path such as "a;b".
int64_t CallsEndingIn(const Results& tree, const std::string& path);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_CALL_TREES_H_
