// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/cpu_ledger.h"

#include <gtest/gtest.h>

#include <random>

namespace callspan::runtime {
namespace {

constexpr uint64_t kInterval = 1'000'000;
constexpr uint64_t kTick = 4 * kInterval;

TEST(CpuLedgerTest, TicksAloneCoverAllTheTime) {
  CpuLedger ledger;
  ledger.Open(kInterval, 7 * kInterval, 2 * kInterval);
  EXPECT_EQ(ledger.OnTick(7 * kInterval + kTick, false), 6);
  EXPECT_EQ(ledger.OnTick(7 * kInterval + 2 * kTick, true), 4);
  EXPECT_EQ(ledger.UnpaidNs(7 * kInterval + 2 * kTick), 0);
}

TEST(CpuLedgerTest, KernelTimeGoesToTicksInTheKernel) {
  constexpr int kIntervals = 40000;
  for (const uint64_t phase : {kInterval / 10, kInterval / 2, kInterval * 9 / 10}) {
    std::mt19937 random(1);
    std::bernoulli_distribution in_kernel(0.3);
    CpuLedger ledger;
    ledger.Open(kInterval, 0, 0);
    double user = 0;
    double kernel = 0;
    for (uint64_t now = kInterval; now <= kIntervals * kInterval; now += kInterval) {
      if (!in_kernel(random)) user += ledger.OnTaskClock(now + random() % 5000);
      if (now % kTick != 0) continue;
      const bool tick_in_kernel = in_kernel(random);
      (tick_in_kernel ? kernel : user) += ledger.OnTick(now + phase, tick_in_kernel);
    }
    EXPECT_NEAR(user + kernel, kIntervals, 50);
    EXPECT_NEAR(kernel / kIntervals, 0.3, 0.01);
  }
}

TEST(CpuLedgerTest, TicksTakeOverFromASilentTaskClock) {
  CpuLedger ledger;
  ledger.Open(kInterval, 0, 0);
  uint64_t samples = ledger.OnTaskClock(kInterval);
  for (uint64_t now = kTick; now <= 100 * kTick; now += kTick) samples += ledger.OnTick(now, false);
  EXPECT_EQ(samples, 400);
}

TEST(CpuLedgerTest, QueuedSignalsCountOnce) {
  CpuLedger ledger;
  ledger.Open(kInterval, 0, 0);
  EXPECT_EQ(ledger.OnTaskClock(kInterval), 1);
  EXPECT_EQ(ledger.OnTaskClock(kInterval + 1000), 0);
}

}  // namespace
}  // namespace callspan::runtime
