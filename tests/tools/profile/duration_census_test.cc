// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/duration_census.h"

#include <gtest/gtest.h>

namespace callspan::test {
namespace {

TEST(DurationCensusTest, KeepsEverythingThatFitsAndNeverMoreThanTheBudget) {
  DurationCensus census;
  for (uint64_t ns = 1; ns <= 1000; ++ns) census.Add(ns);
  EXPECT_EQ(census.Fit(1000).min_ns, 0);
  EXPECT_GE(census.Fit(100).min_ns, 901);
  EXPECT_LE(census.Fit(100).min_ns, 930);
}

TEST(DurationCensusTest, WeighsItemsAndCountsThoseLeftOut) {
  DurationCensus census;
  census.Add(1'000'000, 60);
  census.Add(1000, 30);
  census.Add(10, 30);
  EXPECT_EQ(census.Fit(120).left_out, 0);
  EXPECT_EQ(census.Fit(119).left_out, 1);
  EXPECT_EQ(census.Fit(59).left_out, 3);
  EXPECT_GT(census.Fit(59).min_ns, 1'000'000);
}

}  // namespace
}  // namespace callspan::test
