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

// Operands that are missing or malformed are zero.
inline LockWaitEvent GetLockWait(const LongEvent& event) {
  const Unit* in = event.operands;
  const auto next = [&] {
    uint64_t number = 0;
    if (in != nullptr) in = GetNumber(in, event.operands + event.first, &number);
    return in != nullptr ? number : 0;
  };
  return {static_cast<uint32_t>(next()), next(), static_cast<uint32_t>(next()),
          static_cast<uint32_t>(next()), next()};
}

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_LOCK_WAIT_EVENT_H_
