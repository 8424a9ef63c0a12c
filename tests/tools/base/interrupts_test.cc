// SPDX-License-Identifier: Apache-2.0
#include "tools/base/interrupts.h"

#include <gtest/gtest.h>

#include <csignal>

#include "tests/support/temp_dir.h"

namespace callspan::test {
namespace {

void InterruptWhileWriting(const TempDir& dir) {
  RemoveIfInterrupted(dir.Path("an earlier and longer name"));
  RemoveIfInterrupted(dir.Path("unfinished"), dir.Path("output"));
  std::raise(SIGTERM);
}

TEST(InterruptsTest, AnUnfinishedOutputGoesWithItsPlaceholder) {
  const TempDir dir;
  dir.Write("unfinished", "half");
  dir.Write("output", "");
  EXPECT_EXIT(InterruptWhileWriting(dir), testing::KilledBySignal(SIGTERM), "");
  EXPECT_TRUE(dir.List().empty());
}

TEST(InterruptsTest, AFinishedOutputStays) {
  const TempDir dir;
  dir.Write("output", "whole");
  EXPECT_EXIT(InterruptWhileWriting(dir), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EQ(dir.Read("output"), "whole");
}

}  // namespace
}  // namespace callspan::test
