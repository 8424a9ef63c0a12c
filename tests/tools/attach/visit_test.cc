// SPDX-License-Identifier: Apache-2.0
// Attaching to a program with probes.
#include "tests/tools/attach/attach_fixture.h"

namespace callspan::test {
namespace {

using VisitTest = AttachFixture;

constexpr char kPlugin[] = "volatile int uses; void extension(void) { ++uses; }";

TEST_F(VisitTest, HoldsNothingUntilThen) {
  BuildPlain("server");
  Start();
  const int plain_descriptors = Ask("f");
  Quit();
  BuildWithProbes();
  Start();
  Ask("h");
  EXPECT_TRUE(Contains(ProcFile("status"), "SigCgt:\t0000000000000000"));
  EXPECT_TRUE(Contains(ProcFile("status"), "Threads:\t1\n"));
  EXPECT_EQ(Ask("f"), plain_descriptors);
  EXPECT_EQ(Ask("g"), 0);
}

TEST_F(VisitTest, CountsExactlyInEachModeAndSelectionInTurn) {
  BuildWithProbes({"--callspan-lines=parse"});
  Start();
  const std::string before = Holdings();
  const CallCounts all = {{"handle", 1000}, {"parse", 2000}, {"leaf", 20000}};
  const std::vector<std::pair<Strings, CallCounts>> cases = {
      {{"--mode=time", "--roots=parse"}, {{"parse", 2000}, {"leaf", 20000}}},
      {{}, all},
      {{"--mode=trace", "--exclude=parse"}, {{"handle", 1000}, {"leaf", 20000}}},
      {{"--mode=count"}, all},
      {{"--include=leaf"}, {{"leaf", 20000}}},
      {{"--mode=time", "--exclude-subtree=parse"}, {{"handle", 1000}}},
      {{"--mode=lines"}, all}};
  for (const auto& [options, counts] : cases) {
    SCOPED_TRACE(testing::PrintToString(options));
    RecordCommands("h", options);
    EXPECT_EQ(Report().CallsByName(), counts);
    EXPECT_EQ(State(), "detached");
    // An idle process still has the gates of its last visit, with which it may skip calls unawares.
    if (counts != all) Ask("h");
  }
  EXPECT_FALSE(Query({"lines", kRecording})["lines"].Items().empty());
  EXPECT_EQ(Ask("hg"), 0);
  EXPECT_EQ(Holdings(), before);
  EXPECT_TRUE(Contains(ProcFile("status"), "SigCgt:\t0000000000000000"));
  Quit();
}

TEST_F(VisitTest, RecordsValuesOnlyWhenAsked) {
  BuildWithProbes({"-g", "--callspan-values=handle"});
  Start();
  const auto first_call = [&] {
    return Query({"replay", "--limit=1", kRecording})["calls"].Items().at(0);
  };
  RecordCommands("h", {"--values=handle"});
  EXPECT_EQ(first_call()["arguments"].Items().at(0)["value"].Int(), 0);
  RecordCommands("h", {"--mode=trace"});
  EXPECT_TRUE(!first_call().Has("arguments") || first_call()["arguments"].IsNull());
  Quit();
}

TEST_F(VisitTest, RecordsBusyThreadsForADuration) {
  BuildWithProbes();
  Start();
  Ask("wws");
  Succeed(AttachWords({"--roots=handle", "--keep=slowest:3", "--duration=300ms"}));
  EXPECT_EQ(Query({"sessions", kRecording})["sessions"].Items().size(), 3U);
  const CallCounts paths = Tree().CallsByPath();
  EXPECT_NEAR(paths.at("handle;parse"), 2 * paths.at("handle"), 8);
  Succeed({CallspanPath(), "attach", Pid(), "--duration=300ms"});
  // Of the two files, only the latest is read.
  const Results report = Report({});
  EXPECT_EQ(report.mode, "auto");
  EXPECT_GT(report.Calls("handle"), 0);
  EXPECT_GT(report.Calls("leaf"), report.Calls("handle"));
  EXPECT_LE(report["handle"].wall_ns, 2 * 1000 * kMs);
  Quit();
}

TEST_F(VisitTest, TasksMayOutlastAVisit) {
  BuildWithProbes();
  Start();
  Ask("wtt");
  for (const char* option : {"--keep=slowest:2", "--mode=time", "--mode=trace"}) {
    const auto attach = BeginAttach({"--roots=job", option}, "recording process");
    EXPECT_TRUE(Eventually([&] { return Report({Pid()}).Calls("job") > 4; }));
    EndAttach(*attach);
    EXPECT_GT(Tree().CallsByPath().at("job;handle"), 0);
  }
  Quit();
}

TEST_F(VisitTest, PathsBeginWithTheCallsThatWereAlreadyOpen) {
  for (const std::string compiler : {"clang-19", "gcc"}) {
    BuildWithProbes({"--callspan-compiler=" + compiler});
    Start();
    Ask("w");
    usleep(100'000);
    const auto attach = BeginAttach({"--mode=time"}, "recording process");
    EXPECT_TRUE(Eventually([&] { return Report({Pid()}).Calls("handle") > 0; }));
    EndAttach(*attach);
    const CallCounts paths = Tree().CallsByPath();
    EXPECT_TRUE(paths.contains("worker;handle;parse;leaf")) << compiler;
    EXPECT_FALSE(paths.contains("handle")) << compiler;
    Quit();
  }
}

TEST_F(VisitTest, StopsByItselfIfTheCommandIsKilled) {
  BuildWithProbes();
  Start();
  Ask("ws");
  const std::string before = Holdings();
  // The second selection makes the hooks skip every call.
  for (const Strings& options : {Strings{"--mode=trace"}, {"--mode=time", "--roots=spinner"}}) {
    BeginAttach(options, "recording process").reset();
    EXPECT_TRUE(Eventually([&] { return Ask("g") == 0 && Holdings() == before; })) << Holdings();
    EXPECT_EQ(Report({std::string(kRecording) + ".parts"}).Calls("handle") > 0,
              options.size() == 1);
  }
  Quit();
}

TEST_F(VisitTest, SurvivesKillsAtAnyMomentWhileLibrariesComeAndGo) {
  BuildWithProbes();
  Compile("plugin.c", kPlugin, {"-shared", "-fPIC"}, "plugin.so");
  Start();
  Ask("wws");
  const std::vector<Strings> choices = {
      {}, {"--mode=trace"}, {"--mode=time", "--roots=parse"}, {"--mode=count", "--exclude=parse"}};
  Ask("c");
  for (int round = 0; round < 40; ++round) {
    const Subprocess attach(
        {AttachWords(choices[round % choices.size()] + Strings{"--duration=10ms"}),
         {},
         dir().path()});
    usleep(round * 1500);
  }
  const auto attach = BeginAttach({"--mode=time"}, "recording process");
  EXPECT_TRUE(Eventually([&] { return Report({Pid()}).Calls("extension") > 0; }));
  EndAttach(*attach);
  EXPECT_TRUE(Eventually([&] { return Ask("g") == 0; }));
  Quit();
}

TEST_F(VisitTest, ARequestThatNobodyAwaitsBeginsNothing) {
  BuildWithProbes();
  Start();
  const std::string before = Holdings();
  const Outcome outcome = Execute(AttachWords({"--duration=10ms"}));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(Contains(outcome.err, "called no function with probes"));
  EXPECT_EQ(Ask("hg"), 0);
  EXPECT_EQ(Holdings(), before);
  EXPECT_FALSE(std::filesystem::exists(dir().path() + "/" + kRecording + ".parts"));
}

TEST_F(VisitTest, RecordsNewLibrariesButNotChildren) {
  BuildWithProbes();
  Compile("plugin.c", kPlugin, {"-shared", "-fPIC"}, "plugin.so");
  Start();
  const int child_before = Ask("f");
  const auto attach = BeginAttach({"--mode=time", "--exclude=no_such"}, "waiting for process");
  EXPECT_EQ(Ask("hlf"), child_before);
  EXPECT_TRUE(Contains(Execute(AttachWords({})).err, "another `callspan attach`"));
  EndAttach(*attach);
  const Results report = Report();
  EXPECT_EQ(report.Calls("handle"), 1000);
  EXPECT_EQ(report.Calls("extension"), 1);
  EXPECT_TRUE(report.warnings.contains("unmatched_selector"));
  Quit();
}

TEST_F(VisitTest, GivesWayToTheProgramsOwnRecording) {
  BuildWithProbes();
  Start();
  const auto attach = BeginAttach({"--mode=time", "--include=leaf"}, "waiting for process");
  EXPECT_EQ(Ask("hr"), 0) << "the program must not notice";
  EXPECT_EQ(Ask("a"), 0);
  EXPECT_TRUE(Contains(attach->Wait().out, "has ended the recording early"));
  EXPECT_EQ(Report().CallsByName(), (CallCounts{{"leaf", 20000}}));
  EXPECT_TRUE(Contains(Execute(AttachWords({"--mode=time"})).err, "callspan control"));
  Ask("hh");
  Quit();
  EXPECT_EQ(Report({"callspan.1.cspan"}).Calls("handle"), 2000);
}

TEST_F(VisitTest, EndsWithTheProcess) {
  BuildWithProbes({"-static"});
  Start();
  const auto attach = BeginAttach({"--mode=time"}, "waiting for process");
  Ask("h");
  Quit();
  EXPECT_TRUE(attach->Wait().ok());
  EXPECT_EQ(Report().Calls("handle"), 1000);
  EXPECT_EQ(State(), "exited");
}

TEST_F(VisitTest, RootRecordsAProcessThatCannotWriteTheFolder) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root";
  BuildWithProbes();
  BuildPlain("confined");
  chmod(dir().path().c_str(), 0755);
  Start({"./confined", "nobody"});
  RecordCommands("h", {});
  EXPECT_EQ(Report().Calls("leaf"), 20000);
  Quit();
}

}  // namespace
}  // namespace callspan::test
