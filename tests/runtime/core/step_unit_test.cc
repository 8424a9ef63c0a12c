// SPDX-License-Identifier: Apache-2.0
// The events of calls, without a compiler or a program.
#include <string>
#include <thread>
#include <vector>

#include "runtime/core/step.h"
#include "runtime/core/thread_tallies.h"
#include "tests/runtime/support/recording_fixture.h"

namespace callspan::runtime {
namespace {

using Strings = std::vector<std::string>;
using StepTest = RecordingTest;

TEST_F(StepTest, CountsEachPathApart) {
  Start();
  const Token outer = Call(0, 0);
  for (int i = 0; i < 3; ++i) {
    const Token middle = Call(1, 1);
    Exit(Call(2, 2));
    Exit(middle);
  }
  Exit(Call(2, 1));
  Exit(outer);
  EXPECT_EQ(Paths(), (Strings{"0=1", "0;1=3", "0;1;2=3", "0;2=1"}));
  EXPECT_EQ(local.cursor->parent, 0);
}

TEST_F(StepTest, CalleesOfOneCallerGetDifferentSlots) {
  Start();
  Call(0, 0);
  uint32_t slots = 0;
  for (uint32_t callee = 1; callee <= format::kNodeSlots; ++callee) {
    const Token token = Call(callee, 1);
    for (uint32_t i = 1; i < format::kNodeSlots; ++i) Exit(Call(callee * 20 + i, 2));
    Exit(token);
    slots |= 1U << (FunctionAt(callee).entry().gate & kGateSlotMask);
  }
  EXPECT_EQ(slots, (1U << format::kNodeSlots) - 1);
}

TEST_F(StepTest, ACallAtTheFrameOfAnOpenOneShowsThatItWasLeft) {
  Start();
  Call(0, 0);
  Call(1, 1);
  Call(2, 2);
  Call(3, 1);
  EXPECT_EQ(Paths(), (Strings{"0=1", "0;1=1", "0;1;2=1", "0;3=1"}));
  EXPECT_EQ(Anomalies(format::Anomaly::kFramesAbandoned), 2);
}

TEST_F(StepTest, ANewRecordingKeepsOpenPathsButNoCountsOrIds) {
  Start();
  Exit(Call(7, 0));
  const Token outer = Call(0, 0);
  const Recording* first = live.recording;
  {
    const Exclusive exclusive;
    BeginFile();
  }
  Exit(Call(1, 1));
  Exit(outer);
  EXPECT_EQ(Paths(), (Strings{"0=0", "0;1=1"}));
  EXPECT_EQ(recording().functions.size(), 2);
  EXPECT_EQ(FunctionAt(0).entry().file_id, 1);
  EXPECT_EQ(first->functions.size(), 2);
  Exit(Call(7, 0));
  EXPECT_EQ(FunctionAt(7).entry().file_id, 3);
}

TEST_F(StepTest, NothingUnderTheDepthLimitGetsANode) {
  state.options.depth = 2;
  Start();
  Call(0, 0);
  Call(1, 1);
  EXPECT_EQ(Call(2, 2), 0);
  EXPECT_EQ(Paths(), (Strings{"0=1", "0;1=1"}));
}

TEST_F(StepTest, EachThreadHasATreeOfItsOwn) {
  Start();
  Call(0, 0);
  std::thread([&] {
    Exit(Call(1, 0));
    EXPECT_EQ(Paths(), Strings{"1=1"});
  }).join();
  EXPECT_EQ(Paths(), Strings{"0=1"});
}

TEST_F(StepTest, TalliesGoOnInALargerTableWhenOneIsFull) {
  Start();
  Call(0, 0);
  const Exclusive exclusive;
  for (uint32_t index = 0; index < kFunctions; ++index) {
    ASSERT_TRUE(AssignTally(FunctionAt(index)) && NameTallies());
    AddTally(*CurrentThread(), FunctionAt(0).entry().tally);
  }
  EXPECT_GT(TallySize(), 0);
  uint64_t calls = 0;
  ForEachTally(*CurrentThread(), [&](uint32_t tally, uint64_t count, bool shown) {
    EXPECT_TRUE(count == 0 || (shown && tally == FunctionAt(0).entry().tally));
    calls += count;
  });
  EXPECT_EQ(calls, kFunctions);
}

}  // namespace
}  // namespace callspan::runtime
