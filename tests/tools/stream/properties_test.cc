// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tests/support/random_run.h"

namespace callspan::test {
namespace {

TEST_F(PropertyTest, ShortCallsAreLeftOutOfTheStream) {
  ForEachRun([&](const Model& model) {
    std::vector<Call> expected = model.calls;
    std::erase_if(expected, [](const Call& call) { return call.end_ns - call.start_ns < 40'000; });
    Profile profile = Load();
    const Collector spans(profile, 40'000);
    EXPECT_EQ(spans.calls, expected);
    EXPECT_TRUE(std::ranges::includes(Collector(profile).ids, spans.ids));
  });
}

}  // namespace
}  // namespace callspan::test
