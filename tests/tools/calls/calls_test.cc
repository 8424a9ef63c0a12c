// SPDX-License-Identifier: Apache-2.0
// The views of single calls, and `advise`, on recordings with exact times.
#include <algorithm>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

using format::Mode;
using format::UnwindReason;

// The values of one member of each item, between spaces.
std::string Column(const Json& list, const std::string& member, bool numbers = true) {
  std::string text;
  for (const Json& item : list.Items()) {
    text += text.empty() ? "" : " ";
    text += numbers ? std::to_string(item[member].Int()) : item[member].String();
  }
  return text;
}

std::string Names(const Json& list) { return Column(list, "name", false); }

class CallsTest : public EndToEndTest {
 protected:
  CallsTest() { recording_.process().flags |= format::kHasRoots; }

  void Write() { dir().Write(kRecording, recording_.Bytes()); }

  // 1,000 ns.
  static void Request(ThreadBuilder& thread) {
    thread.Enter("serve").Call("parse", 300).Enter("query").Call("row", 100).Call("row", 100);
    thread.Work(500).Exit().Exit();
  }

  void AddSessionTimes(const std::vector<uint64_t>& times) {
    format::SessionTimesRecord record = {};
    record.function = recording_.IdOf("serve");
    record.max_ns = std::ranges::max(times);
    for (const uint64_t ns : times) ++record.buckets[format::BucketOf(ns)];
    recording_.AddRecord(record);
  }

  void ExpectRefusal(const Strings& arguments, const std::string& remedy) {
    const Outcome outcome = Callspan(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    EXPECT_TRUE(Contains(outcome.err, remedy));
  }

  RecordingBuilder recording_{Mode::kTrace};
  ThreadBuilder& main_ = recording_.AddThread();
};

TEST_F(CallsTest, ListsTheSlowestFirstWithExactPercentiles) {
  for (uint64_t i = 1; i <= 100; ++i) main_.Enter("serve").Work(i * 1000).Wait(i).Exit();
  Write();
  const Json result = Query({"sessions", "--limit=3"});
  EXPECT_EQ(Column(result["sessions"], "wall_ns"), "100100 99099 98098");
  EXPECT_EQ(Column(result["sessions"], "cpu_ns"), "100000 99000 98000");
  const Json percentiles = result["percentiles"];
  EXPECT_EQ(percentiles["count"].Int(), 100);
  EXPECT_EQ(percentiles["p50_ns"].Int(), 50050);
  EXPECT_EQ(percentiles["p90_ns"].Int(), 90090);
  EXPECT_EQ(percentiles["p99_ns"].Int(), 99099);
  EXPECT_EQ(percentiles["max_ns"].Int(), 100100);
  EXPECT_EQ(Query({"calls", "--function=serve"})["calls"].Items().size(), 100);
}

TEST_F(CallsTest, SortsByAnyColumnBeforeTheLimitCuts) {
  main_.Enter("serve").Work(10).Wait(900).Exit().Enter("serve").Call("b", 500).Exit();
  main_.Enter("serve").Call("a", 1).Call("a", 1).Wait(600, 600).Exit();
  recording_.AddThread().Work(5).Call("serve", 450);
  Write();
  const std::pair<const char*, const char*> orders[] = {
      {"wall", "910 602"},  {"cpu", "500 450"},   {"BLOCKED", "910 602"}, {"preempted", "602 910"},
      {"calls", "602 500"}, {"start", "910 450"}, {"id", "910 500"},      {"thread", "910 602"}};
  for (const auto& [order, walls] : orders) {
    EXPECT_EQ(Column(Query({"sessions", "-n2", "--sort", order})["sessions"], "wall_ns"), walls)
        << order;
  }
  EXPECT_EQ(Names(Query({"calls", "-n3", "--sort=function"})["calls"]), "a a b");
  recording_.process().cpu_time = format::CpuTime::kOff;
  Write();
  ExpectRefusal({"calls", "--sort=blocked"}, "--cpu-time=off");
}

TEST_F(CallsTest, CallsThatWereKeptForBeingSlowHaveNoPercentiles) {
  recording_.process().keep = format::Keep::kSlowest;
  for (int i = 0; i < 20; ++i) Request(main_);
  main_.Discard().Enter("serve").Call("parse", 90'000).Call("rare", 70).Exit();
  Write();
  for (const Strings& view :
       {Strings{"calls", "-f", "parse"}, Strings{"sessions", "--roots=parse"},
        Strings{"sessions", "--from=1ns"}, Strings{"sessions", "--per-thread"}}) {
    const Json percentiles = Query(view)["percentiles"];
    EXPECT_TRUE(percentiles["p50_ns"].IsNull()) << view[1];
    EXPECT_GE(percentiles["max_ns"].Int(), 90'000);
    EXPECT_TRUE(Contains(Callspan(view).out, "kept for being slow"));
  }
  EXPECT_EQ(Query({"calls", "-f", "rare"})["percentiles"]["p50_ns"].Int(), 70);
}

TEST_F(CallsTest, FarMoreCallsAreTheCauseEvenIfTheyWerePreempted) {
  for (int i = 0; i < 20; ++i) Request(main_);
  main_.Enter("serve").Call("parse", 300).Enter("parse").Wait(9'000'000, 9'000'000).Exit();
  main_.Enter("query");
  for (int i = 0; i < 20'000; ++i) main_.Call("row", 100);
  main_.Enter("row").Wait(10'000'000, 10'000'000).Exit().Work(500).Exit().Exit();
  Write();
  const Json causes = Query({"explain"})["causes"];
  EXPECT_EQ(Names(causes), "row parse");
  EXPECT_EQ(Column(causes, "kind", false), "calls preempted");
}

TEST_F(CallsTest, TheLoopThatMadeFarMoreCallsIsPartOfThatCause) {
  for (int i = 0; i < 20; ++i) Request(main_);
  main_.Enter("serve").Call("parse", 300).Enter("query").Work(500);
  for (int i = 0; i < 2002; ++i) main_.Call("row", 100).Work(i < 2 ? 0 : 200);
  main_.Wait(9'000'000, 9'000'000).Wait(7000).Exit().Exit();
  Write();
  const Json causes = Query({"explain"})["causes"];
  EXPECT_EQ(Names(causes), "row query");
  EXPECT_EQ(Column(causes, "kind", false), "calls waiting");
  EXPECT_EQ(Column(causes, "extra_wall_ns"), "9600000 7000");
}

TEST_F(CallsTest, TheNextCommandReadsTheSameRecording) {
  Request(main_);
  Write();
  EXPECT_TRUE(Contains(Callspan({"sessions", kRecording}).out, "explain --id 1.0.1 test.cspan`"));
}

TEST_F(CallsTest, ANameWithoutItsScopeGetsTheFullName) {
  main_.Call("_ZN2db5Table3getEi", 10).Call("forget", 10);
  Write();
  ExpectRefusal({"calls", "--function=get"}, "did you mean db::Table::get?");
}

TEST_F(CallsTest, IdsDoNotDependOnTheView) {
  Request(main_);
  ThreadBuilder& worker = recording_.AddThread("worker");
  Request(worker);
  worker.Seal().Enter("serve").Call("parse", 5).Enter("query").Call("row", 900).Exit().Exit();
  Write();
  const auto slowest_row = [&](const Strings& options) {
    return Query(Strings{"calls", "--function=row"} + options)["calls"].Items()[0]["id"].String();
  };
  const std::string id = slowest_row({});
  for (const char* option : {"--thread=worker", "--exclude=parse", "--roots=query", "--from=1us"}) {
    EXPECT_EQ(slowest_row({option}), id) << option;
  }
  EXPECT_EQ(Query({"show", "--id", id})["call"]["wall_ns"].Int(), 900);
}

TEST_F(CallsTest, PerThreadHasEachThreadsSlowestAndPercentiles) {
  main_.Call("serve", 10).Call("serve", 20);
  recording_.AddThread("idle");
  recording_.AddThread("worker").Call("serve", 300).Call("serve", 100).Call("serve", 200);
  Write();
  for (const char* command : {"sessions", "calls"}) {
    const Json result = Query({command, "--per-thread", "--limit=1"});
    EXPECT_EQ(Column(result[command], "wall_ns"), "20 300");
    EXPECT_EQ(Column(result["functions"], "thread_name", false), "app worker");
    EXPECT_EQ(Column(result["functions"], "calls"), "2 3");
    EXPECT_EQ(result["functions"].Items()[1]["percentiles"]["p50_ns"].Int(), 200);
    EXPECT_EQ(result["percentiles"]["p50_ns"].Int(), 100);
    EXPECT_TRUE(Contains(Callspan({command, "--per-thread"}).out, "\nworker 102\n"));
  }
}

TEST_F(CallsTest, MarksAndFindsCallsThatDidNotReturn) {
  Request(main_);
  main_.Enter("serve").Enter("parse").Work(50).Unwind(1, UnwindReason::kThrown).Exit();
  main_.Enter("serve").Label("/hung").Call("parse", 9000);
  Write();
  EXPECT_EQ(Names(Query({"calls", "--thrown"})["calls"]), "parse");
  const Json result = Query({"sessions"});
  EXPECT_TRUE(result["sessions"].Items()[0]["unclosed"].Bool());
  EXPECT_EQ(result["percentiles"]["count"].Int(), 2);
  EXPECT_EQ(Column(Query({"sessions", "--unclosed"})["sessions"], "label", false), "/hung");
  EXPECT_TRUE(Contains(Callspan({"sessions"}).out, "serve \"/hung\" [never ended]"));
}

TEST_F(CallsTest, ACalleeOfAnExcludedRootIsNoSession) {
  Request(main_);
  AddSessionTimes({1000});
  Write();
  EXPECT_EQ(Names(Query({"sessions", "--exclude=serve"})["sessions"]), "");
  EXPECT_EQ(Names(Query({"sessions", "--roots=row"})["sessions"]), "row row");
}

TEST_F(CallsTest, ShowFoldsRepeatsAndSumsShortCalls) {
  main_.Enter("serve").Call("a", 1).Enter("flush");
  for (int i = 0; i < 2235; ++i) main_.Call("release", 10);
  main_.Marker("flushed").Exit().Enter("b").Call("c", 2).Exit().Exit();
  Write();
  const Json all = Query({"show"});
  EXPECT_EQ(Names(all["nodes"]), "serve a flush release b c");
  EXPECT_EQ(Column(all["nodes"], "calls"), "1 1 1 2235 1 1");
  EXPECT_EQ(Column(all["markers"], "text", false), "flushed");
  const Json summed = Query({"show", "--min-time=100ns"})["nodes"];
  EXPECT_EQ(Names(summed), "serve flush release (short calls)");
  EXPECT_EQ(Column(summed, "wall_ns"), "22353 22350 22350 3");
  EXPECT_TRUE(Contains(Callspan({"show"}).out, "release x2235"));
  EXPECT_EQ(Query({"show", "--no-fold"})["nodes"].Items().size(), 2240);
  EXPECT_EQ(Column(Query({"show", "--no-fold", "--limit=9"})["nodes"], "calls"), "1 1 1 2235 1");
}

TEST_F(CallsTest, ALoneShortCallKeepsItsPlace) {
  main_.Enter("serve").Call("short", 1).Call("long", 1000).Exit();
  Write();
  EXPECT_EQ(Names(Query({"show", "--min-time=100ns"})["nodes"]), "serve short long");
}

TEST_F(CallsTest, APathThatDoesNotFitLosesWholeOuterFunctions) {
  main_.Enter("serve_the_next_request").Enter("look_up_in_the_cache").Call("read_from_disk", 1000);
  main_.Exit().Exit();
  Write();
  const Outcome explained = Succeed({CallspanPath(), "explain"}, {"COLUMNS=90"});
  EXPECT_TRUE(Contains(explained.out, "  ... > look_up_in_the_cache > read_from_disk\n"));
}

TEST_F(CallsTest, ShowAndExplainTellBlockedFromPreempted) {
  main_.Enter("serve").Enter("query").Wait(700'000).Exit();
  for (int i = 0; i < 2; ++i) main_.Enter("reply").Wait(50'000, 40'000).Exit();
  main_.Exit();
  Write();
  EXPECT_EQ(Column(Query({"show"})["nodes"], "preempted_ns"), "80000 0 80000");
  const std::string heading = "720 us blocked, 80.0 us preempted";
  const std::string shown = Callspan({"show"}).out;
  EXPECT_TRUE(Contains(shown, heading));
  EXPECT_TRUE(Contains(shown, "20.0 us    80.0 us"));
  const std::string explained = Callspan({"explain"}).out;
  EXPECT_TRUE(Contains(explained, heading));
  EXPECT_TRUE(Contains(explained, "blocked    serve > query"));
}

TEST_F(CallsTest, ExplainTellsCallsFromCpuFromWaiting) {
  for (int i = 0; i < 20; ++i) Request(main_);
  main_.Enter("serve").Call("parse", 900'000).Exit();  // Another outlier must not shift the norm.
  main_.Enter("serve").Call("parse", 200'300).Enter("query");
  for (int i = 0; i < 3002; ++i) main_.Call("row", 100);
  main_.Work(500).Wait(700'000).Exit().Enter("reply").Wait(50'000, 50'000).Exit().Exit();
  Write();
  const Json result = Query({"explain"});
  EXPECT_EQ(result["typical"]["wall_ns"].Int(), 1000);
  const Json causes = result["causes"];
  EXPECT_EQ(Names(causes), "query row parse reply");
  EXPECT_EQ(Column(causes, "kind", false), "waiting calls cpu preempted");
  EXPECT_EQ(Column(causes, "extra_wall_ns"), "700000 300000 200000 50000");
  EXPECT_EQ(Column(causes, "extra_cpu_ns"), "0 300000 200000 0");
  EXPECT_EQ(Column(causes, "extra_calls"), "0 3000 0 1");
  EXPECT_EQ(causes.Items()[1]["path"].Items().size(), 3);
}

TEST_F(CallsTest, KeepingOnlySlowSessionsSkewsNeitherPercentilesNorTheTypicalCall) {
  recording_.process().keep = format::Keep::kSlowest;
  std::vector<uint64_t> times(97, 1000);
  for (int i = 0; i < 97; ++i) Request(main_);
  for (const uint64_t wait_ns : {40'000, 50'000, 60'000}) {
    if (wait_ns == 50'000) main_.Discard();
    main_.Enter("serve").Call("parse", 300).Enter("query").Work(700).Wait(wait_ns).Exit().Exit();
    times.push_back(wait_ns + 1000);
  }
  AddSessionTimes(times);
  Write();
  const Json sessions = Query({"sessions"});
  EXPECT_EQ(Column(sessions["sessions"], "wall_ns"), "61000 51000");
  EXPECT_EQ(sessions["percentiles"]["count"].Int(), 100);
  EXPECT_NEAR(sessions["percentiles"]["p50_ns"].Number(), 1000, 16);
  const Json result = Query({"explain"});
  EXPECT_NEAR(result["typical"]["wall_ns"].Number(), 1000, 16);
  EXPECT_EQ(result["causes"].Items()[0]["name"].String(), "query");
  EXPECT_NEAR(result["causes"].Items()[0]["extra_wall_ns"].Number(), 60'200, 20);
}

TEST_F(CallsTest, CallsUnderTheMinimumTimeAreNoExtraTimeOfTheirCaller) {
  recording_.process().min_time_ns = 2000;
  for (int i = 0; i < 20; ++i) Request(main_);
  main_.Enter("serve").Call("parse", 300).Call("query", 700).Call("reply", 5000).Exit();
  Write();
  EXPECT_EQ(Names(Query({"explain"})["causes"]), "reply");
}

TEST_F(CallsTest, ExplainNamesWhatOtherThreadsWereIn) {
  main_.Enter("serve").Enter("lock").Wait(9000).Exit().Exit();
  recording_.AddThread().Work(10).Enter("serve").Enter("lock").Wait(8980).Exit().Exit();
  recording_.AddThread().Enter("serve").Call("parse", 100).Call("flush", 8000).Exit();
  recording_.AddThread().Work(9500).Call("serve", 10);
  Write();
  const Json others = Query({"explain"})["waits"].Items().at(0)["other_threads"];
  EXPECT_EQ(Names(others), "flush lock");
  EXPECT_EQ(Column(others, "overlap_ns"), "8000 8980");
  EXPECT_EQ(Column(others, "wait_ns"), "0 8980");
}

TEST_F(CallsTest, DeepRecursionIsOneCause) {
  constexpr int kDepth = 20'000;
  for (int i = 0; i < 3; ++i) main_.Enter("serve").Call("walk", 10).Exit();
  main_.Enter("serve");
  for (int i = 0; i < kDepth; ++i) main_.Enter("walk").Work(10);
  for (int i = 0; i <= kDepth; ++i) main_.Exit();
  Write();
  EXPECT_EQ(Column(Query({"explain"})["causes"], "extra_calls"), std::to_string(kDepth - 1));
  EXPECT_LT(Succeed({CallspanPath(), "show"}).out.size(), 10'000);
}

TEST_F(CallsTest, BadInputGetsTheRemedy) {
  Write();
  ExpectRefusal({"sessions"}, "no root ran");
  Request(main_);
  recording_.process().flags &= ~format::kHasRoots;
  Write();
  ExpectRefusal({"sessions"}, "--roots");
  ExpectRefusal({"explain"}, "--id");
  for (const char* id : {"1.0.99", "9.0.1", "slowest"}) {
    ExpectRefusal({"show", "--id", id}, "callspan sessions");
    ExpectRefusal({"explain", "--id", id}, "callspan sessions");
  }
  ExpectRefusal({"calls", "--function=absent"}, "matches no function");
  recording_.process().mode = Mode::kTime;
  Write();
  for (const char* view : {"calls", "show", "explain"}) ExpectRefusal({view}, "--mode=trace");
}

class AdviseTest : public CallsTest {
 protected:
  // Each call costs 20 ns of probes.
  AdviseTest() { recording_.process().probe_cost = {20'000, 0, 1000, 0}; }

  void Calls(const std::string& symbol, int count, uint64_t ns) {
    for (int i = 0; i < count; ++i) main_.Call(symbol, ns + 20);
  }
};

TEST_F(AdviseTest, LeavesOutTheShortestHotCallsAndNotTheirOverloads) {
  Calls("_Z3geti", 1000, 5);
  Calls("_Z3getl", 100, 950);
  Calls("rare", 1, 0);
  Write();
  const Json advice = Query({"advise", "-o", "hot.txt"});
  EXPECT_EQ(Column(advice["functions"], "selector", false), "_Z3geti");
  EXPECT_NEAR(advice["current_slowdown"].Number(), 1.2202, 1e-6);
  EXPECT_NEAR(advice["predicted_slowdown"].Number(), 1.0202, 1e-6);
  EXPECT_EQ(advice["predicted_calls"].Int(), 101);
  EXPECT_EQ(Report({"--exclude=@hot.txt"}).Calls("get"), 100);
  EXPECT_EQ(Names(Query({"advise", "--target=30%"})["functions"]), "");
  EXPECT_TRUE(
      Callspan({"advise", "--target=30%"}).out.ends_with("# Nothing needs to be left out.\n"));
  EXPECT_TRUE(Contains(Callspan({"advise", "-o", "hot.txt"}).out, "--callspan-exclude=@/"));
}

TEST_F(AdviseTest, NeverOverwritesARecording) {
  Calls("get", 10, 5);
  Write();
  EXPECT_EQ(Callspan({"advise", "-o", kRecording}).exit_code, 2);
  EXPECT_EQ(Report().Calls("get"), 10);
}

TEST_F(AdviseTest, SaysWhenWhatMustStayMissesTheTarget) {
  Calls("db", 1000, 5);  // As a selector it would take the namespace too.
  Calls("_ZN2db4openEv", 1, 9000);
  Calls("wanted", 1000, 5);
  Write();
  const Json advice = Query({"advise", "--keep=wanted,db::open"});
  EXPECT_EQ(Names(advice["functions"]), "");
  EXPECT_EQ(Column(advice["warnings"], "code", false), "target_missed");
}

}  // namespace
}  // namespace callspan::test
