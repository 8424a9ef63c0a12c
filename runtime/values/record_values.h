// SPDX-License-Identifier: Apache-2.0
// Puts the values of the innermost call on the timeline. As safe in a signal handler as the events
// of runtime/core/step.h.
#ifndef CALLSPAN_RUNTIME_VALUES_RECORD_VALUES_H_
#define CALLSPAN_RUNTIME_VALUES_RECORD_VALUES_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/values/value_plan.h"

namespace callspan::runtime {

// Words in a row, from an array or from a thread's StagedWords.
struct ValueWords {
  uint64_t Take() { return array[next++ % StagedWords::kSize]; }

  const uint64_t* array;
  uint32_t next = 0;
};

// The room that a fast path asks for: a number of 64 bits, and the padding that aligns it.
inline constexpr uint32_t kMostBytesOfNumber = 4 * sizeof(uint64_t);

// Whether a fast path has stored some of the list, and then had to give up.
enum class Progress : uint8_t { kNone, kPartlyStored };

// `list` is one of the plan's. Does nothing unless the cursor is a call on the timeline, of the
// plan's function, at that frame.
void RecordValues(ValuePlan& plan, const ValueList& list, ValueWords words, uintptr_t frame,
                  Progress progress);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_VALUES_RECORD_VALUES_H_
