// SPDX-License-Identifier: Apache-2.0
// Sampling is on by default, so the program must not be able to tell.
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

const Strings kAuto = {"CALLSPAN_MODE=auto"};
const Strings kSample = {"CALLSPAN_MODE=sample"};
const Strings kOften = {"CALLSPAN_MODE=sample", "CALLSPAN_SAMPLE_INTERVAL=100us"};
const Strings kWall = {"CALLSPAN_MODE=sample", "CALLSPAN_SAMPLE_CLOCK=wall"};

class SamplerGuestTest : public EndToEndTest {
 protected:
  static std::string Source() { return SourcePath("tests/runtime/sampler/guest.c"); }

  void Build(const Strings& flags = {}) { CompileFile(Source(), Strings{"-O2"} + flags, "app"); }

  Results Run(const std::string& scenario, const Strings& variables) {
    const Outcome outcome = Record({"./app", scenario}, variables);
    EXPECT_TRUE(outcome.ok()) << outcome;
    return Report();
  }

  // `world` is a scenario that sets a limit, which the recorded program inherits.
  Results RunIn(const std::string& world, const std::string& scenario, const Strings& variables) {
    Succeed(Strings{"./app", world, "env", std::string("CALLSPAN_OUT=") + kRecording} + variables +
            Strings{"./app", scenario});
    return Report();
  }
};

TEST_F(SamplerGuestTest, CpuSamplingLeavesNoThreadOrDescriptor) {
  Build();
  for (const Strings& variables : {kAuto, Strings{"CALLSPAN_MODE=count"}, kSample, kOften}) {
    SCOPED_TRACE(variables.back());
    const Results report = Run("alone", variables);
    EXPECT_GT(report["step"].cpu_ns, 50 * kMs);
    EXPECT_TRUE(variables == kOften || !report.warnings.contains("sample_rate"));
  }
}

TEST_F(SamplerGuestTest, SamplesGoOnWhenGlibcTakesItsSignals) {
  Build();
  for (const Strings& variables : {kAuto, kSample}) {
    const Results report = Run("first_thread", variables);
    EXPECT_GT(report["later_step"].cpu_ns, 220 * kMs) << variables[0];
  }
}

TEST_F(SamplerGuestTest, ProbesAnnounceThreadsWithoutThePreload) {
  Build();
  EXPECT_GT(Run("idle_parent", kSample)["worker"].cpu_ns, 70 * kMs);
}

TEST_F(SamplerGuestTest, ASearchFindsThreadsThatHaveNoProbes) {
  Build({"--callspan-include=main"});
  EXPECT_GT(Run("busy_parent", kSample)["worker"].cpu_ns, 70 * kMs);
}

TEST_F(SamplerGuestTest, SurvivesAFilterThatKills) {
  Build();
  for (const Strings& variables : {kAuto, kOften, kWall})
    EXPECT_GT(RunIn("filtered", "idle_parent", variables)["step"].cpu_ns, 50 * kMs);
}

TEST_F(SamplerGuestTest, SaysSoIfTheSignalQueueIsFull) {
  Build();
  for (const Strings& variables : {kAuto, kOften})
    EXPECT_TRUE(RunIn("no_queue", "alone", variables).warnings.contains("no_timer"));
}

TEST_F(SamplerGuestTest, AutoTakesNoSamplesThatCouldInterruptASleep) {
  Build();
  const Results report = RunIn("old_kernel", "alone", kAuto);
  EXPECT_TRUE(report.warnings.contains("kernel_too_old"));
  EXPECT_TRUE(Query({"info", kRecording})["reached_sample_interval_ns"].IsNull());
}

TEST_F(SamplerGuestTest, LeavesTheProgramItsAddressSpace) {
  Build();
  for (const Strings& variables : {kAuto, kSample})
    EXPECT_GT(RunIn("little_space", "many_threads", variables)["step"].cpu_ns, 50 * kMs);
}

TEST_F(SamplerGuestTest, NeedsLittleOfTheProgramsAlternateStack) {
  Build();
  for (const Strings& variables : {kAuto, kSample})
    EXPECT_GT(Run("small_stack", variables)["step"].cpu_ns, 50 * kMs);
}

TEST_F(SamplerGuestTest, TheWatcherFollowsANewFilter) {
  Build();
  EXPECT_GT(Run("adds_filter", kWall)["nap"].wall_ns, 100 * kMs);
}

TEST_F(SamplerGuestTest, TheWatcherKeepsNoPrivilegeThatTheProgramDrops) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can change its ids";
  Build();
  EXPECT_GT(Run("drops_root", kWall)["nap"].wall_ns, 100 * kMs);
  EXPECT_EQ(Record({"./app", "jailed"}, kWall).exit_code, 7);
  EXPECT_TRUE(Report().warnings.contains("no_sampler_thread"));
}

TEST_F(SamplerGuestTest, ADelayedRecordingStartsWithoutAThread) {
  Succeed({"gcc", "-O2", Source(), "-o", "app"});
  const Results report =
      Run("alone", kSample + Strings{"CALLSPAN_START=20ms",
                                     "LD_PRELOAD=" + BuildPath("lib/callspan/libcallspan.so")});
  EXPECT_GT(report["step"].cpu_ns, 40 * kMs);
}

TEST_F(SamplerGuestTest, NamesAProgramThatTheLoaderHasStarted) {
#ifdef __x86_64__
  const std::string loader = "/lib64/ld-linux-x86-64.so.2";
#else
  const std::string loader = "/lib/ld-linux-aarch64.so.1";
#endif
  Build();
  EXPECT_TRUE(Record({loader, "./app", "alone"}, kSample).ok());
  EXPECT_GT(Report()["step"].cpu_ns, 50 * kMs);
}

}  // namespace
}  // namespace callspan::test
