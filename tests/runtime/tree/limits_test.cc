// SPDX-License-Identifier: Apache-2.0
// Call trees that are too wide, too deep or too many.
#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

using TreeLimitsTest = ScenarioTest;

TEST_F(TreeLimitsTest, AFullTreeFoldsIntoPairsWithExactCounts) {
  for (const Strings& settings : {Strings{"CALLSPAN_MAX_PATHS=100", "CALLSPAN_MODE=time"},
                                  Strings{"CALLSPAN_MAX_PATHS=100", "CALLSPAN_MODE=trace"},
                                  Strings{"CALLSPAN_MAX_PATHS=100", "CALLSPAN_MODE=count"},
                                  Strings{"CALLSPAN_MAX_SIZE=128K", "CALLSPAN_MODE=time"}}) {
    const Outcome outcome = Play({"paths", "13"}, settings);
    EXPECT_EQ(LineCount(outcome.err), 1) << outcome;
    EXPECT_EQ(Report().CallsByName(), (CallCounts{{"main", 1}, {"left", 4096}, {"right", 4095}}));
    EXPECT_EQ(Report().warnings.count("paths_folded"), 1);
    EXPECT_LE(SizeOf(), 256 << 10);
  }
}

// `auto` may tally the functions before the tree is full, and then folds nothing.
TEST_F(TreeLimitsTest, ASmallTreeKeepsExactCountsByDefault) {
  for (const char* limit : {"CALLSPAN_MAX_PATHS=100", "CALLSPAN_MAX_SIZE=128K"}) {
    Play({"paths", "13"}, {limit, "CALLSPAN_MODE=auto"});
    EXPECT_EQ(Report().CallsByName(), (CallCounts{{"main", 1}, {"left", 4096}, {"right", 4095}}));
    EXPECT_LE(SizeOf(), 256 << 10);
  }
}

TEST_F(TreeLimitsTest, RecursionAMillionDeep) {
  EXPECT_EQ(Play({"recursion", "1000000"}, {"CALLSPAN_MODE=trace"}).err, "");
  const Results report = Report();
  EXPECT_EQ(report.Calls("recurse"), 1'000'000);
  EXPECT_LE(report["recurse"].wall_ns, report["deep_thread"].wall_ns);
}

// If each lost call walked past those before it, this would take hours.
TEST_F(TreeLimitsTest, RecursionAMillionDeepEndsWhenTheFileIsFull) {
  // The limit is in blocks of 512 bytes, and leaves room for the file's first extent alone.
  Succeed({"sh", "-c", "ulimit -f 32; exec " + program() + " recursion 1000000"},
          {"CALLSPAN_MODE=time", std::string("CALLSPAN_OUT=") + kRecording});
  EXPECT_EQ(Report().warnings.count("calls_lost"), 1);
}

TEST_F(TreeLimitsTest, ThreadsPastTheLimitShareTreesAndAddNoSpace) {
  Play({"threads", "1500"});
  const int64_t size = SizeOf();
  const Outcome outcome = Play({"threads", "6000"});
  EXPECT_EQ(LineCount(outcome.err), 1) << outcome;
  EXPECT_LT(SizeOf(), size * 5 / 4);
  EXPECT_EQ(Tree().CallsByPath().at("short_thread;leaf"), 6000);
  EXPECT_EQ(Report().warnings.count("threads_pooled"), 1);
  Play({"threads", "1500"}, {"CALLSPAN_MODE=trace"});
  EXPECT_EQ(OnTimeline("leaf"), 1500);
}

}  // namespace
}  // namespace callspan::test
