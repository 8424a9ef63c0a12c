// SPDX-License-Identifier: Apache-2.0
// report, tree, graph and info, on recordings whose figures are known.
#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

using format::Mode;

class ViewsTest : public EndToEndTest {
 protected:
  void Save() { dir().Write(kRecording, recording_.Bytes()); }

  std::string Text(const Strings& arguments, const Strings& variables = {}) {
    return Succeed(Strings{CallspanPath()} + arguments, variables).out;
  }

  // main takes 1000 ns: 100 its own, 300 in parse and 600 in store.
  void SaveExample() {
    thread_.Enter("main").Work(100);
    thread_.Enter("parse").Work(200).Call("alloc", 50).Call("alloc", 50).Exit();
    thread_.Enter("store").Wait(400, 100).Call("alloc", 200).Exit().Exit();
    Save();
  }

  Strings Values(const Strings& arguments, const char* list = "functions",
                 const char* field = "name") {
    Strings values;
    for (const Json& row : Query(arguments)[list].Items()) values.push_back(row[field].String());
    return values;
  }

  RecordingBuilder recording_;
  ThreadBuilder& thread_ = recording_.AddThread();
};

TEST_F(ViewsTest, ReportTextLeadsWithWorkAndNotWithWaiting) {
  SaveExample();
  EXPECT_EQ(Text({"report"}, {"COLUMNS=100"}), R"(app: time mode, 1.00 us, 1 thread, 6 calls

calls    total    self  total cpu  self cpu      %  function
    3   300 ns  300 ns     300 ns    300 ns  50.0%  alloc
    1   300 ns  200 ns     300 ns    200 ns  33.3%  parse
    1  1.00 us  100 ns     600 ns    100 ns  16.7%  main
    1   600 ns  400 ns     200 ns      0 ns   0.0%  store
)");
}

TEST_F(ViewsTest, TreeTextKeepsTheHeaviestPaths) {
  SaveExample();
  EXPECT_EQ(Text({"tree", "-n4", "--sort=total"}, {"COLUMNS=100"}),
            R"(app: time mode, 1.00 us, 1 thread, 6 calls

calls    total       %    self  total cpu  self cpu  function
    1  1.00 us  100.0%  100 ns     600 ns    100 ns  main
    1   600 ns   60.0%  400 ns     200 ns      0 ns  ├ store
    1   200 ns   20.0%  200 ns     200 ns    200 ns  │ └ alloc
    1   300 ns   30.0%  200 ns     300 ns    200 ns  └ parse
1 more path: --limit=all shows every row
)");
  EXPECT_EQ(Values({"tree", "-n2"}, "nodes"), (Strings{"main", "parse"}));
}

TEST_F(ViewsTest, BlockedAndPreemptedTimeHaveTheirOwnColumnsAndShares) {
  thread_.Enter("lock").Wait(300).Exit().Enter("unlock").Work(10).Wait(500, 400).Exit();
  Save();
  EXPECT_EQ(Text({"report", "--sort=self-blocked"}, {"COLUMNS=80"}),
            R"(app: time mode, 810 ns, 1 thread, 2 calls

calls   total    self  self blocked      %  self preempted  function
    1  300 ns  300 ns        300 ns  75.0%            0 ns  lock
    1  510 ns  510 ns        100 ns  25.0%          400 ns  unlock
)");
  EXPECT_EQ(Values({"report", "--sort=preempted"}), (Strings{"unlock", "lock"}));
  EXPECT_TRUE(Contains(Text({"report", "--sort=calls"}), "    1  50.0%  300 ns"));
  EXPECT_TRUE(Contains(Text({"report"}), "blocked for 400 ns in all: --sort=self-blocked"));
}

TEST_F(ViewsTest, GraphEdgesHaveTheirOwnCosts) {
  SaveExample();
  const std::vector<Json> callers =
      Query({"graph", "--function=alloc"})["functions"].Items().at(0)["callers"].Items();
  ASSERT_EQ(callers.size(), 2);
  EXPECT_EQ(callers[1]["name"].String(), "parse");
  EXPECT_EQ(callers[1]["calls"].Int(), 2);
  EXPECT_EQ(callers[1]["wall_ns"].Int(), 100);
  EXPECT_TRUE(Contains(Text({"graph", "-f", "parse"}), "  from main\n"));
  EXPECT_TRUE(Contains(Text({"graph", "-f", "parse"}), "  to alloc\n"));
}

TEST_F(ViewsTest, TreeFocusAndCutOffs) {
  SaveExample();
  EXPECT_EQ(Tree({"--callers", "--function=alloc"}).CallsByPath(),
            (CallCounts{{"alloc", 3},
                        {"alloc;parse", 2},
                        {"alloc;parse;main", 2},
                        {"alloc;store", 1},
                        {"alloc;store;main", 1}}));
  EXPECT_EQ(Tree({"--function=parse"}).CallsByPath(),
            (CallCounts{{"parse", 1}, {"parse;alloc", 2}}));
  EXPECT_EQ(Tree({"--min-percent=50%"}).CallsByPath(),
            (CallCounts{{"main", 1}, {"main;parse", 1}}));
  EXPECT_EQ(Tree({"--levels=1"})["main"].self_wall_ns, 100);
  EXPECT_EQ(Tree({"--depth=1"})["main"].self_wall_ns, 1000);
  EXPECT_EQ(Values({"tree", "--sort=calls", "--limit=3"}, "nodes"),
            (Strings{"main", "parse", "alloc"}));
}

TEST_F(ViewsTest, SortsAndCutsRows) {
  SaveExample();
  EXPECT_EQ(Values({"report", "--sort=NAME"}), (Strings{"alloc", "main", "parse", "store"}));
  EXPECT_EQ(Values({"report", "--sort=self-cpu", "--limit=2"}), (Strings{"alloc", "parse"}));
  EXPECT_EQ(Values({"report", "--sort=total", "--min-percent=50"}), (Strings{"main", "store"}));
  EXPECT_TRUE(Contains(Text({"report", "--sort=per-call"}), "per call"));
  EXPECT_TRUE(Contains(Callspan({"report", "--sort=samples"}).err, "no figure for --sort=samples"));
}

TEST_F(ViewsTest, SelectorsMoveTimeToTheCallerAndWarnOfTypos) {
  SaveExample();
  dir().Write("left out.txt", "\xef\xbb\xbf# noise\r\n\r\n  alloc \r\n");
  EXPECT_EQ(Report({"--exclude=@left out.txt"})["parse"].self_wall_ns, 300);
  const Outcome typo = Callspan({"report", "--include=prase"});
  EXPECT_TRUE(Contains(typo.err, "'prase' matches no function"));
  EXPECT_TRUE(Contains(typo.out, "Nothing to show"));
  EXPECT_EQ(Callspan({"graph", "--function=prase"}).exit_code, 2);
}

TEST_F(ViewsTest, HiddenTimeIsTheCallersAndInheritedFramesStay) {
  thread_.Work(7)
      .Resume("main")
      .Enter("a")
      .Enter("secret", format::kNodeHidden)
      .Work(30)
      .Exit()
      .Exit()
      .Exit();
  thread_.Resume("idle").Exit();
  Save();
  EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"main", 0}, {"main;a", 1}}));
  EXPECT_EQ(Report()["a"].self_wall_ns, 30);
  EXPECT_EQ(Report()["main"].wall_ns, 30);
}

TEST_F(ViewsTest, FiguresThatWereNotRecordedAreNull) {
  recording_.process().cpu_time = format::CpuTime::kOff;
  SaveExample();
  const Row main = Report()["main"];
  EXPECT_EQ(main.cpu_ns, kNull);
  EXPECT_EQ(main.samples, kNull);
  EXPECT_EQ(main.timing, "measured");
}

TEST_F(ViewsTest, OverheadIsStatedMarkedAndNeverOverCorrected) {
  recording_.process().probe_cost = {1'000'000, 2'000'000, 0, 0};
  thread_.Enter("main").Work(600'000);
  for (int i = 0; i < 100; ++i) thread_.Call("tiny", 800);
  thread_.Exit();
  Save();
  // The 200 ns a call that `tiny` has no time for are charged to `main`.
  const Results corrected = Report({"--correct"});
  EXPECT_EQ(corrected["tiny"].wall_ns, 0);
  EXPECT_EQ(corrected["main"].wall_ns, 680'000 - 101 * 3000);
  EXPECT_EQ(Query({"report"})["functions"].Items()[0]["overhead_ns"].Int(), 101 * 3000);
  EXPECT_NEAR(Query({"report"})["estimated_slowdown"].Number(), 680.0 / 377, 1e-9);
  const std::string text = Text({"report"});
  EXPECT_TRUE(Contains(text, "tiny !\n"));
  EXPECT_TRUE(Contains(text, "main\n"));
  EXPECT_TRUE(Contains(text, "slowdown from the probes: 1.5x to 2.4x"));
}

TEST_F(ViewsTest, ACalibrationThatIsTooHighLeavesALongCallItsTime) {
  recording_.process().probe_cost = {10'000, 20'000, 0, 0};
  thread_.Enter("main").Call("long", 2000);
  for (int i = 0; i < 1000; ++i) thread_.Call("tiny", 8);
  thread_.Exit();
  Save();
  EXPECT_EQ(Report({"--correct"})["long"].wall_ns, 2000 - 2 * 10);
}

TEST_F(ViewsTest, ProbesThatExplainAllOfTheTimeStillGiveAnEstimate) {
  recording_.process().probe_cost = {1'000'000, 2'000'000, 0, 0};
  thread_.Enter("main").Work(190'000);
  for (int i = 0; i < 100; ++i) thread_.Call("tiny", 900);
  thread_.Exit();
  Save();
  EXPECT_TRUE(Contains(Text({"report"}), "slowdown from the probes: 3.0x or more."));
}

TEST_F(ViewsTest, AnIdleProgramIsNotToldToLowerItsOverhead) {
  recording_.process().probe_cost = {1'000'000, 2'000'000, 0, 0};
  thread_.Enter("main").Work(600'000).Wait(1'000'000'000);
  for (int i = 0; i < 100; ++i) thread_.Call("tiny", 800);
  thread_.Exit();
  Save();
  EXPECT_TRUE(Text({"report"}).ends_with(" of the CPU time, in a program that was nearly idle.\n"));
}

TEST_F(ViewsTest, ThreadsWithTheSameStackShareOneTable) {
  recording_.process().flags &= ~format::kExited;
  recording_.AddFunction("idle", "/src/pool.c", 7);
  thread_.Enter("idle").Work(100).Call("tick", 0);
  recording_.AddThread("other").Enter("busy").Work(100).Call("tick", 0);
  recording_.AddThread("twin").Enter("idle").Work(100).Call("tick", 0);
  Save();
  const std::string text = Text({"stacks"});
  EXPECT_LT(text.find("(twin)"), text.find("idle")) << text;
  EXPECT_GT(text.find("(other)"), text.find("idle")) << text;
  EXPECT_TRUE(Contains(text, "pool.c"));
  EXPECT_EQ(text.find("pool.c"), text.rfind("pool.c")) << text;
  EXPECT_EQ(Query({"stacks"})["threads"].Items().size(), 3);
}

TEST_F(ViewsTest, DirectionControlsAreEscapedInTablesAndMessages) {
  thread_.Call("a\u202eb\u202c", 100);
  Save();
  EXPECT_TRUE(Contains(Text({"report"}), R"(a\u202eb\u202c)"));
  EXPECT_TRUE(Contains(Callspan({"report", "a\u202eb\u202c\x1b"}).err, R"(a\u202eb\u202c\x1b)"));
}

TEST_F(ViewsTest, LabelsKeepFunctionsOfOneNameApart) {
  uint64_t ns = 100;
  for (const char* symbol :
       {"_Z3geti", "_Z3getPKc", "_ZN1AD0Ev", "_ZN1AD2Ev", "_Z4makeIiEvv", "_Z4makeIcEvv"})
    thread_.Call(symbol, --ns);
  thread_.Enter(recording_.AddFunction("helper", "/src/a.c")).Work(2).Exit();
  thread_.Enter(recording_.AddFunction("helper", "/src/b.c")).Work(1).Exit();
  Save();
  EXPECT_EQ(Values({"report"}, "functions", "label"),
            (Strings{"get(int)", "get(char const*)", "A::~A [deleting]", "A::~A", "make <int>",
                     "make <char>", "helper [a.c]", "helper [b.c]"}));
  EXPECT_EQ(Values({"report", "--function=helper [b.c]"}, "functions", "file"),
            Strings{"/src/b.c"});
}

TEST_F(ViewsTest, GroupsByScopeFileAndModule) {
  recording_.AddFunction("_ZN2db5Table3getEv", "table.cc");
  recording_.AddFunction("_ZN2db5Table4findEv", "table.cc");
  recording_.AddModule("/lib/libz.so", "z");
  thread_.Enter("_ZN2db5Table3getEv")
      .Work(50)
      .Call("_ZN2db5Table4findEv", 50)
      .Call("_ZN2db4openEv", 20);
  thread_.Call("_ZZN2db4openEvENKUlvE_clEv", 20).Call("_ZNK6Widget4sizeEv", 5).Exit();
  Save();
  EXPECT_EQ(Values({"report", "--group-by=class"}, "groups"),
            (Strings{"db::Table", "db", "Widget"}));
  EXPECT_EQ(Values({"report", "--group-by=namespace"}, "groups"), (Strings{"db", "(global)"}));
  EXPECT_EQ(Values({"report", "--group-by=module"}, "groups"),
            (Strings{"/bin/app", "/lib/libz.so"}));
  const Json table = Query({"report", "--group-by=file"})["groups"].Items()[0];
  EXPECT_EQ(table["wall_ns"].Int(), 145);
  EXPECT_EQ(table["self_wall_ns"].Int(), 100);
}

TEST_F(ViewsTest, ThreadsMergeSplitAndNarrow) {
  thread_.Call("f", 10);
  recording_.AddThread("worker-1").Call("f", 20);
  recording_.AddThread("worker-2").Call("f", 60);
  Save();
  EXPECT_EQ(Tree()["f"].calls, 3);
  EXPECT_EQ(Report({"--thread=worker*"})["f"].wall_ns, 80);
  EXPECT_EQ(Report({"--thread=100, 101"})["f"].wall_ns, 30);
  EXPECT_EQ(Values({"tree", "--per-thread"}, "nodes", "thread_name"),
            (Strings{"app", "worker-1", "worker-2"}));
  EXPECT_EQ(Values({"report", "--group-by=thread"}, "groups"),
            (Strings{"worker-2 102", "worker-1 101", "app 100"}));
  EXPECT_TRUE(Contains(Callspan({"report", "--thread=7"}).err, "no thread has the id or name '7'"));
}

TEST_F(ViewsTest, NamesStayTextInJsonAndOnATerminal) {
  thread_.Call("a\"\x1b[2J\xff\n", 1).Call(std::string(300, 'x') + "_end", 2);
  Save();
  EXPECT_TRUE(Report().Has("a\"\x1b[2J\xef\xbf\xbd\n"));
  const std::string text = Text({"report"}, {"COLUMNS=80"});
  EXPECT_TRUE(Contains(text, "a\"\\x1b[2J\xef\xbf\xbd\\x0a\n"));
  const size_t end = text.find("x_end\n") + 5;
  EXPECT_EQ(end - text.rfind('\n', end - 1) - 1, 80);
}

TEST_F(ViewsTest, InfoFitsANarrowTerminal) {
  SaveExample();
  EXPECT_TRUE(Contains(Text({"info"}), "system  faults"));
  EXPECT_TRUE(Contains(Text({"info"}, {"COLUMNS=80"}), "preempted  faults"));
}

TEST_F(ViewsTest, AFailedWriteNamesItsCause) {
  SaveExample();
  const Outcome outcome = Execute({"sh", "-c", "\"$0\" report >/dev/full", CallspanPath()});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(Contains(outcome.err, "No space left on device"));
}

TEST_F(ViewsTest, InfoTellsWhatWasLostAndWhatWasOpen) {
  format::Process& process = recording_.process();
  process.flags &= ~format::kExited;
  process.anomalies[static_cast<int>(format::Anomaly::kSizeCap)] = 1;
  process.anomalies[static_cast<int>(format::Anomaly::kFramesAbandoned)] = 4;
  recording_.AddSetting("CALLSPAN_MAX_SIZE", "1M");
  thread_.Enter("main").Wait(400, 100).Enter("crash");
  Save();
  const std::string text = Text({"info"});
  for (const char* part :
       {"did not exit", "was in crash < main", "CALLSPAN_MAX_SIZE=1M", "size_cap", "longjmp"})
    EXPECT_TRUE(Contains(text, part));
  const Json thread = Query({"info"})["processes"].Items()[0]["threads"].Items()[0];
  EXPECT_EQ(thread["blocked_ns"].Int(), 300);
  EXPECT_EQ(thread["preempted_ns"].Int(), 100);
  EXPECT_EQ(Report().warnings, (CallCounts{{"size_cap", 1}}));
}

TEST_F(ViewsTest, VeryDeepRecursionNeedsNoStack) {
  constexpr int kDepth = 60'000;
  for (int depth = 0; depth < kDepth; ++depth) thread_.Enter("f").Work(1);
  Save();
  const Outcome tree = Succeed(
      {"sh", "-c",
       "ulimit -s 512 && \"$0\" tree --callers --levels=3 && \"$0\" tree --fold-recursion=direct",
       CallspanPath()});
  EXPECT_TRUE(Contains(tree.out, "60,000  60.0 us  60.0 us    60.0 us  100.0%"));
}

}  // namespace
}  // namespace callspan::test
