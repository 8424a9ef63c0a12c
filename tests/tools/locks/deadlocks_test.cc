// SPDX-License-Identifier: Apache-2.0
#include "tools/locks/deadlocks.h"

#include <gtest/gtest.h>

namespace callspan {
namespace {

using Cycles = std::vector<std::vector<uint32_t>>;

OpenLockWait WaitOf(uint32_t tid, const std::vector<uint32_t>& holders) {
  OpenLockWait wait = {};
  wait.tid = tid;
  for (const uint32_t holder : holders) wait.holders.push_back({holder, false, {}});
  return wait;
}

Cycles CyclesOf(const std::vector<OpenLockWait>& waits) {
  Cycles cycles;
  for (const LockCycle& cycle : FindDeadlocks(waits)) {
    cycles.emplace_back();
    for (const OpenLockWait& wait : cycle) cycles.back().push_back(wait.tid);
  }
  return cycles;
}

TEST(DeadlocksTest, AChainThatEndsInARunningThreadIsNone) {
  EXPECT_EQ(CyclesOf({WaitOf(1, {2}), WaitOf(2, {3}), WaitOf(4, {}), WaitOf(5, {1})}), Cycles{});
}

TEST(DeadlocksTest, EachCycleIsFoundOnceWithoutThoseWhoWaitBesideIt) {
  EXPECT_EQ(CyclesOf({WaitOf(1, {2}), WaitOf(2, {4}), WaitOf(3, {2}), WaitOf(4, {3}),
                      WaitOf(5, {5}), WaitOf(6, {3})}),
            (Cycles{{2, 4, 3}, {5}}));
}

TEST(DeadlocksTest, AnyOfALocksReadersMayCloseTheCycle) {
  EXPECT_EQ(CyclesOf({WaitOf(1, {7, 2, 3}), WaitOf(2, {8}), WaitOf(3, {1})}), (Cycles{{1, 3}}));
}

TEST(DeadlocksTest, AWaitWithADeadlineBreaksTheCycle) {
  OpenLockWait timed = WaitOf(2, {1});
  timed.has_deadline = true;
  EXPECT_EQ(CyclesOf({WaitOf(1, {2}), timed}), Cycles{});
}

}  // namespace
}  // namespace callspan
