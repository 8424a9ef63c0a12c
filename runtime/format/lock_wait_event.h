// SPDX-License-Identifier: Apache-2.0
// The operands of EventKind::kLockWait.
#ifndef CALLSPAN_RUNTIME_FORMAT_LOCK_WAIT_EVENT_H_
#define CALLSPAN_RUNTIME_FORMAT_LOCK_WAIT_EVENT_H_

#include <stdint.h>

#include "runtime/format/timeline.h"

namespace callspan::format {

struct LockWaitEvent {
  uint32_t lock;  // Lock::id.
  uint64_t ticks;
  // The thread and the LockPath that held the lock for most of the wait, and for how much of it.
  // Zero if that is unknown.
  uint32_t holder_tid;
  uint32_t holder_path;
  uint64_t held_ticks;
};

inline LockWaitEvent GetLockWait(const LongEvent& event) {
  SizedOperands operands(event);
  return {static_cast<uint32_t>(operands.Next()), operands.Next(),
          static_cast<uint32_t>(operands.Next()), static_cast<uint32_t>(operands.Next()),
          operands.Next()};
}

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_LOCK_WAIT_EVENT_H_
