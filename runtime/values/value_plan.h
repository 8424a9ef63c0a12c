// SPDX-License-Identifier: Apache-2.0
// A function's signature, in the form that the hooks follow.
#ifndef CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_
#define CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_

#include <stdint.h>

#include "runtime/format/values.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// A function's arguments, or its result.
struct ValueList {
  format::EventKind kind;
  uint8_t count;
  uint8_t words;
  bool reads_memory;
  format::ValueShape shapes[format::kMaxArguments];
};

struct ValuePlan {
  ValueList arguments;
  ValueList result;
  const char* signature;
  const Recording* written_to;  // The last whose file got the signature. Read without the lock.
};

// Follows CALLSPAN_VALUE_STRINGS. Null if there is no memory.
ValuePlan* NewValuePlan(const char* signature) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_
