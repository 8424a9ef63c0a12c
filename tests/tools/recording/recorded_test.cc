// SPDX-License-Identifier: Apache-2.0
// The views on files that the runtime wrote: stored ones, and that of a running program.
#include <signal.h>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using RecordedTest = EndToEndTest;

TEST_F(RecordedTest, StoredRecordingsKeepTheirFigures) {
  const CallCounts paths = {{"main", 1},
                            {"main;shop::Descend", 1},
                            {"main;shop::Descend;shop::Descend", 1},
                            {"main;shop::Descend;shop::Descend;shop::Descend", 1},
                            {"main;shop::Refuse", 1},
                            {"main;shop::Rest", 1},
                            {"shop::Serve", 1},
                            {"shop::Serve;shop::Count", 100}};
  for (const auto& [name, rest_ns] : {std::pair("v1/time", 30541659),
                                      {"v1/trace", 31578874},
                                      {"v1/merged", 31578874},
                                      {"v2/trace", 20185903},
                                      {"v2/packed", 20185903}}) {
    SCOPED_TRACE(name);
    const std::string path = SourcePath("tests/golden/") + name + ".cspan";
    const Results tree = Tree({path});
    EXPECT_EQ(tree.CallsByPath(), paths);
    EXPECT_EQ(tree["shop::Rest"].wall_ns, rest_ns);
    EXPECT_LT(tree["shop::Rest"].cpu_ns, rest_ns / 20);
    EXPECT_TRUE(tree.warnings.empty());
    if (tree.mode != "trace") continue;
    const Results from_timeline = Tree({path, "--to=1000s"});
    EXPECT_EQ(from_timeline.CallsByPath(), paths);
    EXPECT_NEAR(from_timeline["shop::Rest"].wall_ns, rest_ns, 1);
  }
}

TEST_F(RecordedTest, StoredTalliesKeepTheirFigures) {
  const Results report = Report({SourcePath("tests/golden/v2/auto.cspan")});
  EXPECT_EQ(report.CallsByName(), (CallCounts{{"main", 1}, {"Hot", 20'000'000}}));
  EXPECT_EQ(report["main"].cpu_ns, 68404178);
  EXPECT_EQ(report["Hot"].timing, "mixed");
  EXPECT_TRUE(report.warnings.empty());
}

TEST_F(RecordedTest, AStoredTimelineWithCodesKeepsItsFigures) {
  const Results from_timeline = Report({SourcePath("tests/golden/v2/coded.cspan"), "--to=1000s"});
  EXPECT_EQ(from_timeline.CallsByName(), (CallCounts{{"main", 1}, {"Step", 500}}));
  EXPECT_EQ(from_timeline["Step"].wall_ns, 17558);
  EXPECT_TRUE(from_timeline.warnings.empty());
}

TEST_F(RecordedTest, WatchFollowsARunningProgramUntilItIsKilled) {
  const std::string app = Compile("app.c", R"(
    #include <stdio.h>
    #include <unistd.h>
    __attribute__((noinline)) void announce(void) { puts("ready"); fflush(stdout); }
    int main(void) { announce(); pause(); })");
  Subprocess program({{app}, {std::string("CALLSPAN_OUT=") + kRecording}, dir().path()});
  ASSERT_TRUE(program.WaitForOutput("ready"));
  Subprocess watcher({{CallspanPath(), "report", "--watch", "--interval=20ms"}, {}, dir().path()});
  ASSERT_TRUE(watcher.WaitForOutput("still running"));
  kill(program.pid(), SIGKILL);
  program.Wait();
  const Outcome watched = watcher.Wait();
  EXPECT_TRUE(watched.ok()) << watched;
  EXPECT_TRUE(Contains(watched.out.substr(watched.out.rfind("still running")), "auto mode"));
  EXPECT_EQ(Report().Calls("announce"), 1);
  EXPECT_EQ(Query({"info"})["processes"].Items()[0]["state"].String(), "killed");
}

TEST_F(RecordedTest, ARecordingThatNeverStartedSaysSo) {
  const std::string app = Compile("app.c", "int main(void) { return 0; }");
  Record({app}, {"CALLSPAN_START=paused"});
  EXPECT_TRUE(Contains(Callspan({"report"}).out, "the recording is paused"));
  Record({app}, {"CALLSPAN_EXCLUDE=main"});
  EXPECT_TRUE(Contains(Callspan({"report"}).out, "no function that was recorded is selected"));
}

TEST_F(RecordedTest, ASpanWithAnEmptyNameIsCalledSo) {
  Record({Compile("app.c", R"(
    #include <callspan/callspan.h>
    int main(void) { callspan_span_end(callspan_span_begin("")); })")});
  EXPECT_EQ(Report().CallsByName(), (CallCounts{{"(unnamed span)", 1}, {"main", 1}}));
}

TEST_F(RecordedTest, RunPacksTheTraceOfEveryProcess) {
  const std::string app = Compile("app.c", R"(
    #include <sys/wait.h>
    #include <unistd.h>
    __attribute__((noinline)) void step(void) { __asm__ volatile(""); }
    int main(void) {
      const long steps = fork() == 0 ? 5 : 1000000;
      for (long i = 0; i < steps; ++i) step();
      wait(0);
    })",
                                  {"-O2"});
  Succeed({CallspanPath(), "run", "--mode=trace", "-o", kRecording, "--", app});
  EXPECT_EQ(Report().Calls("step"), 1'000'005);
  EXPECT_EQ(Report({"--to=1000s"}).Calls("step"), 1'000'005);
  // Two bytes for the deltas is the most, however unsteady the machine.
  EXPECT_LT(ReadFile(dir().Path(kRecording)).size(), 3'000'000);
  EXPECT_EQ(dir().List(".parts"), Strings{});
}

}  // namespace
}  // namespace callspan::test
