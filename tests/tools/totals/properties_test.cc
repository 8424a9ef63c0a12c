// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include "tests/support/random_run.h"
#include "tools/totals/caller_tree.h"
#include "tools/totals/function_stats.h"

namespace callspan::test {
namespace {

TEST_F(PropertyTest, TotalsCountRecursionOnce) {
  ForEachRun([&](const Model& model) {
    Profile profile = Load();
    for (const FunctionRow& row : FunctionCosts(profile)) {
      uint64_t in_or_under_ns = 0;
      for (const auto& [path, costs] : model.costs) {
        if (path.find(profile.functions[row.function].name) != Path::npos)
          in_or_under_ns += costs[1];
      }
      EXPECT_EQ(row.costs.total.wall_ns, in_or_under_ns);
    }
  });
}

TEST_F(PropertyTest, CallerTreeHasEveryReversedPath) {
  ForEachRun([&](const Model& model) {
    PathCosts expected;
    for (const auto& [path, costs] : model.costs) {
      for (auto end = path.rbegin(); end != path.rend();)
        AddTo(expected[Path(path.rbegin(), ++end)], costs);
    }
    Profile profile = Load();
    EXPECT_EQ(CostsOf(profile, CallerTree(profile)), expected);
  });
}

}  // namespace
}  // namespace callspan::test
