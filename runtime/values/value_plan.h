// SPDX-License-Identifier: Apache-2.0
// A function's signature, in the form that the hooks follow.
#ifndef CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_
#define CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_

#include <stdint.h>

#include "runtime/format/values.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

inline constexpr uint8_t kShiftIsSigned = 0x80;

// A function's arguments, or its result.
struct ValueList {
  format::EventKind kind;
  // For the assembly: the count if each value is a number in a word, else zero; and for each the
  // bits of its word that are spare, with kShiftIsSigned.
  uint8_t plain_words;
  uint8_t shifts[format::kMaxArguments];
  uint8_t count;
  uint8_t words;
  bool reads_memory;
  format::ValueShape shapes[format::kMaxArguments];
};

struct ValuePlan {
  const Recording* written_to;  // The last whose file got the signature. Read without the lock.
  uint32_t id;                  // The function's, as in its gate.
  ValueList arguments;
  ValueList result;
  const char* signature;
};

// Follows CALLSPAN_VALUE_STRINGS. Null if there is no memory.
ValuePlan* NewValuePlan(uint32_t id, const char* signature) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_VALUES_VALUE_PLAN_H_
