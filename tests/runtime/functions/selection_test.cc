// SPDX-License-Identifier: Apache-2.0
#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

constexpr int64_t kBurnNs = 4'900'000;  // `middle` and `busy` each compute for this long.

using SelectionTest = ScenarioTest;

TEST_F(SelectionTest, AnExcludedFunctionIsSelfTimeOfItsCallerAndItsCalleesStillShow) {
  Play({"nested"}, {"CALLSPAN_EXCLUDE=middle,leaf"});
  EXPECT_EQ(
      Tree().CallsByPath(),
      (CallCounts{
          {"main", 1}, {"main;outer", 1}, {"main;outer;inner", 1}, {"main;outer;inner;busy", 1}}));
  EXPECT_GE(Report()["outer"].self_cpu_ns, kBurnNs);
}

TEST_F(SelectionTest, ExcludeWinsOverInclude) {
  Play({"nested"}, {"CALLSPAN_INCLUDE=outer,inner,leaf", "CALLSPAN_EXCLUDE=inner"});
  EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"outer", 1}, {"outer;leaf", 2}}));
  EXPECT_GE(Report()["outer"].self_cpu_ns, 2 * kBurnNs);
}

TEST_F(SelectionTest, AHiddenSubtreeAndAllBelowTheDepthAreSelfTime) {
  for (const char* mode : {"CALLSPAN_MODE=time", "CALLSPAN_MODE=trace", "CALLSPAN_MODE=count"}) {
    Play({"nested"}, {mode, "CALLSPAN_EXCLUDE_SUBTREE=middle"});
    EXPECT_EQ(Tree().CallsByPath(),
              (CallCounts{{"main", 1}, {"main;outer", 1}, {"main;outer;leaf", 1}}));
    Play({"nested"}, {mode, "CALLSPAN_DEPTH=2"});
    EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"main", 1}, {"main;outer", 1}}));
  }
  for (const char* setting : {"CALLSPAN_EXCLUDE_SUBTREE=middle", "CALLSPAN_DEPTH=2"}) {
    Play({"nested"}, {setting});
    EXPECT_GE(Report()["outer"].self_cpu_ns, 2 * kBurnNs) << setting;
  }
}

TEST_F(SelectionTest, AMistypedSelectorIsQuotedAndSelectsNothing) {
  const Outcome outcome = Play({"nested"}, {"CALLSPAN_INCLUDE=outr"});
  EXPECT_TRUE(Contains(outcome.err, "\"outr\""));
  EXPECT_EQ(LineCount(outcome.err), 1);
  EXPECT_TRUE(Report().rows.empty());
  EXPECT_EQ(Report().warnings.count("unmatched_selector"), 1);
}

TEST_F(SelectionTest, ASelectorMayMatchInALibraryLoadedLater) {
  Compile("plugin.c", "void in_plugin(void) {}", {"-shared", "-fPIC"}, "plugin.so");
  EXPECT_EQ(Play({"reload", "1"}, {"CALLSPAN_INCLUDE=in_plugin"}).err, "");
  EXPECT_EQ(Report().CallsByName(), (CallCounts{{"in_plugin", 1}}));
  EXPECT_TRUE(Report().warnings.empty());
}

TEST_F(SelectionTest, ShortCallsLeaveTheTimelineButAreCounted) {
  Play({"leaves", "1000000"}, {"CALLSPAN_MODE=trace"});
  const int64_t whole_size = SizeOf();
  EXPECT_LT(whole_size, 8'500'000);
  Play({"leaves", "1000000"}, {"CALLSPAN_MODE=trace", "CALLSPAN_MIN_TIME=2ms"});
  EXPECT_LT(SizeOf(), whole_size / 10);
  EXPECT_EQ(Report().Calls("leaf"), 1'000'001);
  const Json call = Query({"calls", "--function", "leaves", kRecording})["calls"].Items().at(0);
  EXPECT_NEAR(call["wall_ns"].Int(), Report()["leaves"].wall_ns, 1000);
  EXPECT_EQ(OnTimeline("busy"), 1);
}

}  // namespace
}  // namespace callspan::test
