// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/random_run.h"
#include "tools/load/merge_files.h"

namespace callspan::test {
namespace {

TEST_F(PropertyTest, TreeAndTimelineGiveBackEveryCall) {
  ForEachRun([&](const Model& model) {
    Profile profile = Load();
    EXPECT_EQ(CostsOf(profile, profile.nodes), model.costs);
    const Collector spans(profile);
    EXPECT_EQ(spans.calls, model.calls);
    EXPECT_EQ(spans.costs, model.costs);
    EXPECT_EQ(spans.ids.size(), model.calls.size());
    EXPECT_TRUE(profile.warnings.all().empty());
  });
}

TEST_F(PropertyTest, MergingChangesNothing) {
  ForEachRun([&](const Model& model) {
    for (const bool compress : {false, true, true}) {
      ASSERT_TRUE(MergeFiles({{path_}, path_, compress}).ok());
      Profile profile = Load();
      EXPECT_EQ(CostsOf(profile, profile.nodes), model.costs);
      EXPECT_EQ(Collector(profile).calls, model.calls);
    }
    EXPECT_LT(ReadFile(path_).size(), model.bytes.size());
  });
}

TEST_F(PropertyTest, SelectorsMeanTheSameInTreeAndTimeline) {
  ForEachRun([&](const Model& model) {
    PathCosts expected;
    for (const auto& [path, costs] : model.costs) {
      Path shown;
      bool last_is_shown = false;
      for (const char name : path) {
        last_is_shown = false;
        if (name == 'd' || shown.size() == 3) break;
        last_is_shown = name != 'c' && (name == 'b' || !shown.empty());
        if (last_is_shown) shown += name;
      }
      if (!shown.empty())
        AddTo(expected[shown], {last_is_shown ? costs[0] : 0, costs[1], costs[2]});
    }
    Profile profile =
        Load({.paths = {.exclude = "c", .exclude_subtree = "d", .roots = "b", .depth = 3}});
    EXPECT_EQ(CostsOf(profile, profile.nodes), expected);
    EXPECT_EQ(Collector(profile).costs, expected);
  });
}

TEST_F(PropertyTest, AdjoiningTimeRangesAddUpToTheWhole) {
  ForEachRun([&](const Model& model) {
    // One cut falls on an event, and one between events.
    const uint64_t first = std::max<uint64_t>(model.calls[model.calls.size() / 3].end_ns, 1);
    const uint64_t second = (first + model.end_ns) / 2 + 1;
    PathCosts sum;
    for (const TimeRange range :
         {TimeRange{0, first}, {first, second}, {second, TimeRange::kForever}}) {
      Profile profile = Load({.range = range});
      for (const auto& [path, costs] : CostsOf(profile, profile.nodes)) AddTo(sum[path], costs);
    }
    for (const auto& [path, costs] : model.costs) {
      EXPECT_EQ(sum[path][0], costs[0]) << path;
      EXPECT_EQ(sum[path][1], costs[1]) << path;
      EXPECT_NEAR(sum[path][2], costs[2], 2) << path;
    }
  });
}

}  // namespace
}  // namespace callspan::test
