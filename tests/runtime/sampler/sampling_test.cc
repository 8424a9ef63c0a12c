// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>
#include <signal.h>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// A function's time may be off by a few of the kernel's ticks.
constexpr double kSlackNs = 30 * kMs;

std::string PathTo(const Results& tree, const std::string& name) {
  std::string path = name;
  for (const Row* row = &tree[name]; row->parent != kNull;) {
    row = &tree.rows[row->parent];
    path.insert(0, row->name + ";");
  }
  return path;
}

class SamplingTest : public EndToEndTest {
 protected:
  static std::string Source() { return SourcePath("tests/runtime/sampler/scenarios.c"); }

  void BuildPlain(const Strings& flags = {"-O2", "-g"}) {
    Succeed(Strings{"gcc", Source(), "-o", "app"} + flags);
  }

  void BuildWithProbes(const Strings& flags = {}) {
    CompileFile(Source(), Strings{"-O2"} + flags, "app");
  }

  static Strings RunCommand(const std::string& scenario, const Strings& options) {
    return Strings{CallspanPath(), "run", "--mode=sample", "-o", kRecording} + options +
           Strings{"--", "./app", scenario};
  }

  Results Sample(const std::string& scenario, const Strings& options = {}) {
    Succeed(RunCommand(scenario, options));
    return Report();
  }

  Results SampleOften(const std::string& scenario) {
    BuildPlain();
    return Sample(scenario, {"--sample-interval=100us"});
  }

  static void ExpectSplit(const Results& report) {
    EXPECT_NEAR(report["heavy"].cpu_ns, 150 * kMs, kSlackNs);
    EXPECT_NEAR(report["light"].cpu_ns, 50 * kMs, kSlackNs);
  }
};

TEST_F(SamplingTest, GivesWholeStacksOfAnUnmodifiedProgram) {
  BuildPlain();
  const Results report = Sample("split");
  ExpectSplit(report);
  EXPECT_EQ(report["heavy"].samples * kMs, report["heavy"].cpu_ns);
  EXPECT_EQ(report["heavy"].calls, kNull);
  EXPECT_EQ(report["heavy"].wall_ns, kNull);
  EXPECT_EQ(report["heavy"].timing, "sampled");
  EXPECT_TRUE(PathTo(Tree({"--inline", kRecording}), "spin").ends_with(";main;split;heavy;spin"));
  EXPECT_FALSE(report.Has("spin"));
  EXPECT_FALSE(Report({"--thread=helper", kRecording}).Has("heavy"));

  Succeed({"rm", "app"});
  ExpectSplit(Report());
}

TEST_F(SamplingTest, TheWallClockSeesBlockedThreads) {
  for (const char* level : {"-O0", "-O2"}) {
    BuildPlain({level});
    const Results report = Sample("split", {"--sample-clock=wall"});
    EXPECT_GT(report["nap"].wall_ns, 100 * kMs);
    EXPECT_LT(report["nap"].cpu_ns, kSlackNs);
    EXPECT_TRUE(PathTo(Tree(), "nap").ends_with(";main;split;nap")) << PathTo(Tree(), "nap");
  }
}

TEST_F(SamplingTest, FallsBackToTimersAndSaysTheRate) {
  BuildPlain();
  Succeed(Strings{"./app", "without_perf"} + RunCommand("split", {"--sample-interval=100us"}));
  ExpectSplit(Report());
  EXPECT_GE(Query({"info", kRecording})["reached_sample_interval_ns"].Int(), 0.9 * kMs);
}

TEST_F(SamplingTest, TakesLongIntervals) {
  BuildPlain();
  const Row main = Sample("split", {"--sample-interval=40ms"})["main"];
  EXPECT_EQ(main.cpu_ns, main.samples * 40 * kMs);
  EXPECT_GE(main.samples, 1);
  EXPECT_LE(main.samples, 4);  // It computes for 150 ms.
}

TEST_F(SamplingTest, KernelTimeGoesToTheSystemCall) {
  BuildPlain();
  const double own_ns = std::stod(Succeed(RunCommand("kernel", {"--sample-interval=100us"})).out);
  const Results report = Report();
  // Only the kernel's tick sees this half of the two seconds. Even at 100 Hz, the margin is over
  // four standard deviations.
  EXPECT_NEAR(report["in_kernel"].cpu_ns, own_ns, 300 * kMs);
  EXPECT_NEAR(report["kernel"].cpu_ns, 2000 * kMs, 200 * kMs);
}

TEST_F(SamplingTest, SeesThreadsShorterThanTheInterval) {
  BuildPlain();
  const Results report = Sample("brief");
  EXPECT_GT(report["brief_work"].cpu_ns, 120 * kMs);
  EXPECT_TRUE(report.warnings.contains("threads_pooled"));
}

TEST_F(SamplingTest, LeavesTheProgramItsSignals) {
  EXPECT_NEAR(SampleOften("signals")["light"].cpu_ns, 50 * kMs, kSlackNs);
}

TEST_F(SamplingTest, SharesItsSignalWithGlibc) { EXPECT_TRUE(SampleOften("ids").Has("light")); }

TEST_F(SamplingTest, InterruptsNoSleep) { EXPECT_TRUE(SampleOften("sleeps").Has("sleeps")); }

TEST_F(SamplingTest, FollowsForksAndSurvivesExec) {
  SampleOften("execs");
  EXPECT_GT(Report({"--inline", kRecording})["spin"].cpu_ns, 50 * kMs);
}

TEST_F(SamplingTest, UsesNoneOfTheProgramsDescriptors) {
  EXPECT_TRUE(SampleOften("descriptors").Has("light"));
}

TEST_F(SamplingTest, DoesNotDeadlockWithTheLoader) {
  EXPECT_GT(SampleOften("loader")["loading"].cpu_ns, 100 * kMs);
}

TEST_F(SamplingTest, NeedsNoneOfTheProgramsStack) {
  EXPECT_EQ(SampleOften("fiber")["light"].timing, "sampled");
}

TEST_F(SamplingTest, HasRoomOnItsSignalStackForTheProgramsHandlers) {
  EXPECT_TRUE(SampleOften("on_stack").Has("light"));
}

TEST_F(SamplingTest, KeepsItsFileThroughARenameAndAChangeOfUser) {
  BuildPlain();
  const Outcome outcome =
      Record({"./app", "renamed"}, {"CALLSPAN_MODE=sample", "CALLSPAN_SAMPLE_CLOCK=wall",
                                    "LD_PRELOAD=" + BuildPath("lib/callspan/libcallspan.so")});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.err, "");
  EXPECT_GT(Report({"renamed.cspan"})["nap"].wall_ns, 100 * kMs);
}

TEST_F(SamplingTest, KeepsItsSignalStacksFromASanitizer) {
  const std::string app = Compile("threads.c", R"(
    #include <pthread.h>
    #include <time.h>
    #include <unistd.h>
    void* work(void* argument) {
      for (clock_t end = clock() + 15000; clock() < end;) {}
      return argument;
    }
    int main(void) {
      for (int i = 0; i < 4; i++) {
        pthread_t thread;
        pthread_create(&thread, 0, work, 0);
        pthread_join(thread, 0);
        usleep(30000);
      }
    })",
                                  {"-fsanitize=address", "-pthread"});
  Succeed({CallspanPath(), "run", "--mode=sample", "-o", kRecording, "--", app});
  EXPECT_TRUE(Report().Has("work"));
}

TEST_F(SamplingTest, EndsWithTheProgramsLastThread) {
  BuildPlain();
  for (const char* clock : {"--sample-clock=cpu", "--sample-clock=wall"}) {
    EXPECT_TRUE(Sample("leaves", {clock}).Has("light")) << clock;
    EXPECT_EQ(Execute(RunCommand("raw_exit", {clock})).exit_code, 7) << clock;
  }
}

TEST_F(SamplingTest, MarksStacksThatAreTooDeep) {
  const Results report = SampleOften("deep");
  EXPECT_GE(report["[truncated]"].samples, report["light"].samples);
}

TEST_F(SamplingTest, SurvivesSigkill) {
  BuildPlain();
  EXPECT_EQ(Record({"./app", "killed"}, {"CALLSPAN_MODE=sample",
                                         "LD_PRELOAD=" + BuildPath("lib/callspan/libcallspan.so")})
                .signal,
            SIGKILL);
  EXPECT_NEAR(Report()["heavy"].cpu_ns, 150 * kMs, kSlackNs);

  BuildPlain({"-O1"});
  const Results report = Report();
  EXPECT_FALSE(report.Has("heavy"));
  EXPECT_TRUE(report.warnings.contains("symbols_missing"));
}

TEST_F(SamplingTest, SelfTimesGoOnWhenTheTreeIsFull) {
  BuildPlain();
  for (const char* limit : {"--max-size=64K", "--max-paths=100"}) {
    const Results report = Sample("varied", {limit, "--sample-interval=100us"});
    EXPECT_GT(report["branch"].self_cpu_ns, 200 * kMs) << limit;
    EXPECT_TRUE(report.Has("[truncated]")) << limit;
  }
}

TEST_F(SamplingTest, AppliesTheSelectorsOfTheRecording) {
  BuildPlain();
  Sample("split", {"--roots=split", "--exclude=heavy"});
  EXPECT_EQ(PathTo(Tree({"--inline", kRecording}), "spin"), "split;spin");
  EXPECT_FALSE(Report().Has("light"));
}

TEST_F(SamplingTest, StopsAfterTheDuration) {
  BuildPlain();
  EXPECT_FALSE(Sample("split", {"--duration=100ms"}).Has("light"));
}

TEST_F(SamplingTest, SamplesAStaticProgramThatHasTheRuntime) {
  BuildWithProbes({"-static"});
  ExpectSplit(Sample("split"));
  EXPECT_TRUE(Contains(PathTo(Tree(), "heavy"), "main;split;heavy"));
}

TEST_F(SamplingTest, TheApiSamplesOnePhase) {
  const std::string app = Compile("phases.c", R"(
    #include <callspan/callspan.h>
    #include <time.h>
    #define PHASE(name) __attribute__((noinline)) void name(void) { \
      for (clock_t end = clock() + 50000; clock() < end;) \
        for (volatile int i = 0; i < 3000000; i++) {} \
    }
    PHASE(before) PHASE(dropped) PHASE(wanted) PHASE(after)
    int main(void) {
      before();
      if (callspan_configure((const char*[]){"CALLSPAN_MODE=sample", "CALLSPAN_OUT=test.cspan", 0}) ||
          callspan_start()) return 1;
      dropped();
      callspan_drop();
      wanted();
      callspan_stop();
      after();
    })");
  Succeed({app});
  const Results report = Report();
  EXPECT_NEAR(report["wanted"].cpu_ns, 50 * kMs, kSlackNs);
  for (const char* name : {"before", "dropped", "after"}) EXPECT_FALSE(report.Has(name)) << name;
}

TEST_F(SamplingTest, CountedCallsGetTheirTimeFromSamples) {
  BuildWithProbes();
  for (const char* setting : {"CALLSPAN_MODE=count", "CALLSPAN_BUDGET=5%"}) {
    SCOPED_TRACE(setting);
    const Outcome outcome = Record({"./app", "hot_calls"}, {setting});
    ASSERT_TRUE(outcome.ok()) << outcome;
    const Results report = Report();
    EXPECT_EQ(report["short_call"].calls, report["longer_call"].calls);
    EXPECT_NE(report["short_call"].timing, "measured");
    EXPECT_GT(report["longer_call"].self_cpu_ns, report["short_call"].self_cpu_ns);
    EXPECT_NEAR(report["main"].cpu_ns, std::stod(outcome.out), kSlackNs);
    EXPECT_GT(report["hot_calls"].self_wall_ns, 100 * kMs);
  }
}

}  // namespace
}  // namespace callspan::test
