// SPDX-License-Identifier: Apache-2.0
// Sessions that have parts on any threads.
#include <map>
#include <set>
#include <sstream>

#include "tests/runtime/support/sessions_fixture.h"

namespace callspan::test {
namespace {

class TasksTest : public SessionsFixture {
 protected:
  std::string BuildRequests() const { return Build("tasks/programs/requests.cc", {"-std=c++20"}); }

  Outcome Trace(const Strings& command, const std::string& roots, const Strings& more = {}) const {
    return Run(command, Strings{"CALLSPAN_MODE=trace", "CALLSPAN_ROOTS=" + roots} + more);
  }

  // By label, or else by name. Each must have been seen whole, and its times must add up.
  std::map<std::string, Json> WholeSessions() const {
    std::map<std::string, Json> sessions;
    for (const Json& session : Sessions()) {
      EXPECT_FALSE(session["resumed"].Bool() || session["unclosed"].Bool());
      EXPECT_EQ(session["cpu_ns"].Int() + session["wait_ns"].Int() + session["queued_ns"].Int(),
                session["wall_ns"].Int());
      sessions.emplace(session[session["label"].IsNull() ? "name" : "label"].String(), session);
    }
    return sessions;
  }

  Json About(const std::string& command, const Json& session) const {
    return Query({command, "--id", session["id"].String(), kRecording});
  }

  int64_t CallsIn(const Json& session, const std::string& function) const {
    int64_t calls = 0;
    for (const Json& row : About("show", session)["nodes"].Items())
      calls += row["name"].String() == function ? row["calls"].Int() : 0;
    return calls;
  }

  size_t ThreadsOf(const Json& session) const {
    std::set<int64_t> threads;
    for (const Json& part : About("show", session)["parts"].Items())
      threads.insert(part["thread"].Int());
    return threads.size();
  }

  // "fast" ends 30 ms before "slow", which began first and ends on another thread.
  std::map<std::string, Json> ExpectSlowAndFast() const {
    const auto sessions = WholeSessions();
    EXPECT_EQ(Sessions().size(), 2);
    EXPECT_EQ(SessionCount(), 2);
    EXPECT_GT(sessions.at("slow")["wall_ns"].Int(),
              sessions.at("fast")["wall_ns"].Int() + 29 * kMs);
    EXPECT_GT(sessions.at("slow")["queued_ns"].Int(), 29 * kMs);
    EXPECT_EQ(ThreadsOf(sessions.at("slow")), 2);
    return sessions;
  }

  void ExpectEachParsesAndReplies(const std::map<std::string, Json>& sessions) const {
    for (const auto& [label, session] : sessions) {
      EXPECT_EQ(CallsIn(session, "parse"), 1) << label;
      EXPECT_EQ(CallsIn(session, "reply"), 1) << label;
    }
  }

  // Perfetto draws arrows between the events that share a TrackEvent.flow_ids, which is field 47.
  void ExpectPerfettoJoinsParts() const {
    Succeed({CallspanPath(), "export", kRecording, "-o", "out.pftrace"});
    std::istringstream fields(Succeed({"sh", "-c", "protoc --decode_raw <out.pftrace"}).out);
    std::map<std::string, size_t> events_by_flow;
    for (std::string line; std::getline(fields, line);) {
      if (line.starts_with("    47: ")) ++events_by_flow[line];
    }
    std::multiset<size_t> events, parts;
    for (const auto& [flow, count] : events_by_flow) events.insert(count);
    for (const Json& session : Sessions())
      parts.insert(About("show", session)["parts"].Items().size());
    ASSERT_FALSE(parts.empty());
    EXPECT_GT(*parts.begin(), 1);
    EXPECT_EQ(events, parts);
  }

  void CheckQueue(const std::string& program, const Strings& variables) const {
    Trace({program, "queue"}, "request", variables);
    EXPECT_EQ(SessionCount(), 42);
    const auto sessions = WholeSessions();
    EXPECT_EQ(Sessions().size(), variables.empty() ? 42 : 2);
    const Json& stuck = sessions.at("stuck");
    EXPECT_EQ(ThreadsOf(stuck), 2);
    ExpectEachParsesAndReplies({{"stuck", stuck}});
    const Json explanation = About("explain", stuck);
    EXPECT_EQ(explanation["causes"].Items()[0]["kind"].String(), "queued");
    const Json wait = explanation["waits"].Items()[0];
    EXPECT_TRUE(wait["queued"].Bool());
    EXPECT_EQ(wait["other_threads"].Items()[0]["name"].String(), "nap");
    EXPECT_EQ(Query({"sessions", "--where=label=stuck", kRecording})["sessions"]
                  .Items()
                  .at(0)["id"]
                  .String(),
              stuck["id"].String());
    EXPECT_EQ(About("explain", sessions.at("hog"))["causes"].Items()[0]["name"].String(), "nap");
  }

  void CheckMisuse(const std::string& program) const {
    const Outcome outcome = Trace({program, "misuse"}, "request");
    EXPECT_TRUE(Contains(outcome.err, "never reached callspan_task_end"));
    const Results report = Report();
    for (const char* code : {"task_ended_twice", "task_entered_late", "task_never_ended"})
      EXPECT_EQ(report.warnings.count(code), 1) << code;
    EXPECT_EQ(report.Calls("parse"), 1);
    EXPECT_EQ(SessionCount(), 1);
    EXPECT_EQ(CountFlagged(Sessions(), "unclosed"), 1);
    EXPECT_EQ(Succeed({program, "misuse"}).err, "");
    EXPECT_EQ(Run({program, "misuse"}, {"CALLSPAN_MODE=trace"}).err, "");
  }

  void CheckNested(const std::string& program) const {
    Trace({program, "nested"}, "request,dispatch");
    const auto sessions = WholeSessions();
    EXPECT_EQ(Sessions().size(), 2);
    ExpectEachParsesAndReplies({{"dispatch", sessions.at("dispatch")}});
    EXPECT_EQ(CallsIn(sessions.at("dispatch"), "nap"), 0);
    EXPECT_GT(sessions.at("dispatch")["queued_ns"].Int(), 19 * kMs);
    EXPECT_EQ(CallsIn(sessions.at("request"), "nap"), 1);
  }

  void CheckThreads(const std::string& program) const {
    Trace({program, "threads"}, "fan_out");
    ASSERT_EQ(Sessions().size(), 1);
    const Json session = WholeSessions().at("fan_out");
    EXPECT_EQ(CallsIn(session, "nap"), 2);
    EXPECT_EQ(CallsIn(session, "reply"), 0);
    EXPECT_EQ(Tree().Calls("fan_out"), 1);
    ExpectPerfettoJoinsParts();
    EXPECT_EQ(Calls("reply,nap").size(), 2);
  }

  void CheckSpans(const std::string& program) const {
    for (const char* scenario : {"hand_over", "hand_over_deeper"}) {
      SCOPED_TRACE(scenario);
      Trace({program, scenario}, "request");
      ExpectSlowAndFast();
      ExpectPerfettoJoinsParts();
    }
    Trace({program, "span_in_callee"}, "request");
    EXPECT_EQ(Sessions().size(), 1);
    EXPECT_EQ(Tree().CallsByPath().count("request;inner_request;request;parse"), 1);
    Trace({program, "nested_spans"}, "request");
    EXPECT_EQ(Tree().CallsByPath(),
              (CallCounts{{"request", 1}, {"request;request", 1}, {"request;request;parse", 1}}));
  }

  void CheckFibers(const std::string& program) const {
    for (const std::string root : {"serve", "request"}) {
      SCOPED_TRACE(root);
      Trace({program, "fibers"}, root);
      ExpectEachParsesAndReplies(ExpectSlowAndFast());
      ExpectPerfettoJoinsParts();
    }
    Trace({program, "fiber_entry"}, "serve");
    ExpectEachParsesAndReplies(ExpectSlowAndFast());
  }

  void CheckManyInFlight(const std::string& program) const {
    EXPECT_EQ(Trace({program, "in_flight"}, "request", {"CALLSPAN_KEEP=slowest:10"}).err, "");
    EXPECT_EQ(SessionCount(), 200'000);
    EXPECT_EQ(Sessions().size(), 10);
    EXPECT_LT(SizeOf(), 2 << 20);
    ExpectEachParsesAndReplies(WholeSessions());
    Run({program, "in_flight"}, {"CALLSPAN_ROOTS=request"});
    EXPECT_EQ(SessionCount(), 200'000);
    EXPECT_EQ(Report().Calls("reply"), 200'000);
  }

  void CheckInterruptions(const std::string& program) const {
    Trace({program, "interrupted"}, "request");
    EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"request", 1}, {"request;parse", 1}}));
    Trace({program, "signals"}, "request,on_alarm");
    EXPECT_EQ(Report().Calls("reply"), 100'000);
    EXPECT_EQ(
        Query({"sessions", "--function=request", "--limit=1", kRecording})["percentiles"]["count"]
            .Int(),
        100'000);
  }
};

// One test, since building the program takes most of the time.
TEST_F(TasksTest, ARequestIsOneSessionWhereverItRuns) {
  const std::string program = BuildRequests();
  CheckQueue(program, {});
  CheckQueue(program, {"CALLSPAN_KEEP=slowest:2"});
  CheckMisuse(program);
  CheckNested(program);
  CheckThreads(program);
  CheckSpans(program);
  CheckFibers(program);
  CheckManyInFlight(program);
  CheckInterruptions(program);
}

TEST_F(TasksTest, ACoroutineOrASpanInOneIsOneSessionWithThoseThatItAwaits) {
  for (const std::string compiler : {"g++", "clang++-19"}) {
    for (const std::string level : {"-O0", "-O2"}) {
      const std::string program = Build("tasks/programs/coroutines.cc",
                                        {"--callspan-compiler=" + compiler, "-std=c++20", level});
      Trace({program, "accept"}, "request");
      ExpectEachParsesAndReplies(ExpectSlowAndFast());
      for (const std::string root : {"handle_request", "request"}) {
        SCOPED_TRACE(compiler + " " + level + " " + root);
        Trace({program}, root);
        const auto sessions = ExpectSlowAndFast();
        ExpectEachParsesAndReplies(sessions);
        const Json cause = About("explain", sessions.at("slow"))["causes"].Items()[0];
        EXPECT_EQ(cause["kind"].String(), "queued");
        if (level == "-O0") continue;
        EXPECT_TRUE(Contains(Run({program}, {"CALLSPAN_MODE=trace"}).err, "record it as a root"));
        Run({program, "many"}, {"CALLSPAN_ROOTS=" + root});
        EXPECT_EQ(SessionCount(), 100'000);
        EXPECT_EQ(Report().Calls("compute"), 100'000);
      }
    }
  }
}

TEST_F(TasksTest, ACoroutineThatIsARootHasItsArguments) {
  for (const std::string compiler : {"g++", "clang++-19"}) {
    SCOPED_TRACE(compiler);
    const std::string program = Build("tasks/programs/coroutines.cc",
                                      {"--callspan-compiler=" + compiler,
                                       "--callspan-values=handle_request", "-std=c++20", "-O2"});
    Trace({program}, "handle_request", {"CALLSPAN_VALUES=handle_request"});
    for (const auto& [label, session] : ExpectSlowAndFast())
      EXPECT_EQ(session["arguments"].Items().at(0)["value"].String(), label);
  }
}

}  // namespace
}  // namespace callspan::test
