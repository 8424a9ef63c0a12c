// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <set>

#include "tests/support/random_run.h"

namespace callspan::test {
namespace {

Path Folded(const Path& path, FoldRecursion how) {
  const auto names = [](const Path& part) { return std::set<char>(part.begin(), part.end()); };
  Path folded;
  for (const char name : path) {
    const size_t earlier = folded.rfind(name);
    const Path cut = folded.substr(0, earlier + 1);
    const bool folds = earlier != Path::npos &&
                       (how == FoldRecursion::kFull || cut == folded ||
                        (how == FoldRecursion::kConservative && names(cut) == names(folded)));
    folded = folds ? cut : folded + name;
  }
  return folded;
}

TEST_F(PropertyTest, FoldingRecursionFoldsEachStack) {
  ForEachRun([&](const Model& model) {
    for (const auto how :
         {FoldRecursion::kDirect, FoldRecursion::kConservative, FoldRecursion::kFull}) {
      PathCosts expected;
      for (const auto& [path, costs] : model.costs) AddTo(expected[Folded(path, how)], costs);
      Profile profile = Load({.fold = how});
      EXPECT_EQ(CostsOf(profile, profile.nodes), expected);
    }
  });
}

}  // namespace
}  // namespace callspan::test
