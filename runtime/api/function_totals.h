// SPDX-License-Identifier: Apache-2.0
// A process's totals by function. A timed call and the untimed ones under it form a pool, whose
// time was measured as a whole; samples say how it divides, as they do for `callspan report`.
#ifndef CALLSPAN_RUNTIME_API_FUNCTION_TOTALS_H_
#define CALLSPAN_RUNTIME_API_FUNCTION_TOTALS_H_

#include <stdint.h>

#include "runtime/api/page_array.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime::api {

struct Times {
  void operator+=(const Times& more) {
    running_ns += more.running_ns;
    preempted_ns += more.preempted_ns;
    blocked_ns += more.blocked_ns;
  }
  uint64_t wall_ns() const { return running_ns + preempted_ns + blocked_ns; }

  uint64_t running_ns;
  uint64_t preempted_ns;
  uint64_t blocked_ns;
};

struct FunctionTotals {
  uint64_t calls;
  Times self;
  Times total;
  uint32_t estimated;   // CALLSPAN_ESTIMATED_*.
  uint32_t open_calls;  // While the totals are added up.
};

// `functions` is indexed by the file's ids, and has room for all. False if there is no memory.
bool AddUpFunctions(const PageArray<FunctionTotals>& functions) CALLSPAN_LOCKED;

}  // namespace callspan::runtime::api

#endif  // CALLSPAN_RUNTIME_API_FUNCTION_TOTALS_H_
