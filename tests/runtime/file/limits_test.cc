// SPDX-License-Identifier: Apache-2.0
#include <signal.h>

#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

using LimitsTest = ScenarioTest;

TEST_F(LimitsTest, TheFileOfTimeModeDoesNotGrowWithTheRun) {
  Play({"leaves", "10"});
  const int64_t size = SizeOf();
  Play({"leaves", "5000000"});
  EXPECT_EQ(SizeOf(), size);
}

TEST_F(LimitsTest, AtTheSizeCapTheTimelineEndsAndTotalsGoOn) {
  for (const int64_t cap : {64 << 10, 1 << 20}) {
    const Outcome outcome = Play(
        {"leaves", "1000000"}, {"CALLSPAN_MODE=trace", "CALLSPAN_MAX_SIZE=" + std::to_string(cap)});
    EXPECT_EQ(LineCount(outcome.err), 1) << outcome;
    EXPECT_LE(SizeOf(), cap);
    EXPECT_EQ(Tree().CallsByPath().at("main;leaves;leaf"), 1'000'000);
    EXPECT_EQ(Tree().CallsByPath().at("main;finale;leaf"), 1);
    EXPECT_EQ(Report().warnings.count("size_cap"), 1);
    EXPECT_GT(OnTimeline("leaf"), cap / 32);
  }
}

TEST_F(LimitsTest, AFileSizeLimitRaisesNoSignalAndIsStated) {
  const Outcome outcome = Play({"file_limit", "1000000"}, {"CALLSPAN_MODE=trace"});
  EXPECT_EQ(outcome.out, "done\n");
  EXPECT_EQ(LineCount(outcome.err), 1) << outcome;
  EXPECT_EQ(Report().Calls("leaf"), 1'000'001);
  EXPECT_EQ(Report().warnings.count("write_failed"), 1);
}

TEST_F(LimitsTest, AFullDiskRaisesNoSignalAndIsStated) {
  const Strings private_mounts = {"unshare", "--map-root-user", "--mount", "sh", "-c"};
  const std::string mount = "mkdir -p small && mount -t tmpfs -o size=512k none small";
  if (!Execute(private_mounts + Strings{mount}).ok()) GTEST_SKIP() << "cannot mount a small disk";
  const auto record = [&](const std::string& job) {
    return Succeed(private_mounts +
                   Strings{mount + " && CALLSPAN_MODE=trace CALLSPAN_OUT=small/f " + program() +
                           " " + job + " && cp small/f " + kRecording});
  };
  EXPECT_EQ(record("leaves 1000000").out, "done\n");
  EXPECT_EQ(Tree().CallsByPath().at("main;leaves;leaf"), 1'000'000);
  EXPECT_EQ(Report().warnings.count("write_failed"), 1);
  EXPECT_EQ(record("paths 16").out, "done\n");
  EXPECT_EQ(Report().warnings.count("write_failed"), 1);
}

TEST_F(LimitsTest, ReloadingAPluginAddsNoSpace) {
  Compile("plugin.c", "void in_plugin(void) {}", {"-shared", "-fPIC"}, "plugin.so");
  Play({"reload", "1"});
  const int64_t size = SizeOf();
  Play({"reload", "2000"});
  EXPECT_EQ(SizeOf(), size);
  EXPECT_EQ(Report()["in_plugin"].calls, 2000);
}

TEST_F(LimitsTest, AKilledProgramLosesNoCallAndItsOpenOnesAreMarked) {
  EXPECT_EQ(Record({program(), "killed", "30000"}, {"CALLSPAN_MODE=trace"}).signal, SIGKILL);
  EXPECT_EQ(OnTimeline("leaf"), 30000);
  const auto is_unclosed = [&](const char* function) {
    return Query({"calls", "--function", function, kRecording})["calls"]
        .Items()
        .at(0)["unclosed"]
        .Bool();
  };
  EXPECT_TRUE(is_unclosed("main"));
  EXPECT_FALSE(is_unclosed("leaves"));
}

TEST_F(LimitsTest, ADescriptorThatTheProgramTookOverIsNotWritten) {
  EXPECT_EQ(Play({"steal_descriptors", "30000"}, {"CALLSPAN_MODE=trace"}).err, "");
  EXPECT_EQ(SizeOf("own.txt"), 0);
  EXPECT_EQ(OnTimeline("leaf"), 30000);
}

}  // namespace
}  // namespace callspan::test
