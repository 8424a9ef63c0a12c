// SPDX-License-Identifier: Apache-2.0
// Where a thread has lately spent long stretches between two events. When it releases a lock, they
// tell what it was doing while others waited. Only the thread itself uses them.
#ifndef CALLSPAN_RUNTIME_CORE_LONG_GAPS_H_
#define CALLSPAN_RUNTIME_CORE_LONG_GAPS_H_

#include <stdint.h>

#include "runtime/format/node.h"

namespace callspan::runtime {

struct LongGaps {
  static constexpr uint32_t kCount = 8;

  // One gap, or several in a row at one node, between which the thread made short calls.
  struct Run {
    const format::Node* node;
    uint64_t start_ticks;
    uint64_t end_ticks;
  };

  // Gaps that are further apart than `near_ticks` are not joined.
  void Add(const format::Node* node, uint64_t start_ticks, uint64_t end_ticks,
           uint64_t near_ticks) {
    if (Run& last = runs[latest]; last.node == node && start_ticks - last.end_ticks <= near_ticks) {
      last.end_ticks = end_ticks;
    } else {
      latest = (latest + 1) % kCount;
      runs[latest] = {node, start_ticks, end_ticks};
    }
  }

  Run runs[kCount];
  uint32_t latest;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_LONG_GAPS_H_
