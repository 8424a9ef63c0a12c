// SPDX-License-Identifier: Apache-2.0
// The times of calls that never return.
#include <signal.h>

#include <string>

#include "tests/tools/stacks/stuck_program.h"

namespace callspan::test {
namespace {

class OpenCallsTest : public StuckProgramTest {
 protected:
  // `take` has been blocked all the while that `spin` used 200 ms of CPU time.
  void ExpectTimesOfDeadlock(const std::string& input, bool lower_bound) const {
    const Json report = Query({"report", input});
    EXPECT_EQ(report["lower_bound"].Bool(), lower_bound);
    const Json take = Named(report["functions"], "take");
    EXPECT_GE(take["self_wall_ns"].Int(), 150 * kMs);
    EXPECT_LE(take["wall_ns"].Int(), ElapsedNs());
    EXPECT_LT(take["cpu_ns"].Int(), 20 * kMs);
    EXPECT_EQ(take["lower_bound"].Bool(), lower_bound);
    const Json spin = Named(report["functions"], "spin");
    EXPECT_GE(spin["cpu_ns"].Int(), 150 * kMs);
    EXPECT_LE(spin["wall_ns"].Int(), ElapsedNs());
    EXPECT_FALSE(Named(report["functions"], "nap")["lower_bound"].Bool());
  }
};

TEST_F(OpenCallsTest, LastUntilNowInEveryMode) {
  Build();
  for (const std::string mode : {"auto", "time", "trace", "count"}) {
    SCOPED_TRACE(mode);
    ExpectTimesOfDeadlock(Start({"./stuck", "deadlock"}, {"CALLSPAN_MODE=" + mode}), false);
    kill(process().pid(), SIGKILL);
    process().Wait();
  }
}

TEST_F(OpenCallsTest, LastUntilTheSignalUnderRun) {
  Build();
  ExpectTimesOfDeadlock(Start({CallspanPath(), "run", "./stuck", "deadlock"}), false);
  kill(process().pid(), SIGTERM);
  process().Wait();
  ExpectTimesOfDeadlock(kRecording, false);
}

TEST_F(OpenCallsTest, LastUntilTheDeathOfAGrandchild) {
  Build();
  Start({CallspanPath(), "run", "./stuck", "fork", "deadlock"});
  usleep(300'000);
  kill(std::stoi(process().Output()), SIGKILL);
  process().Wait();
  const Json take = Function(kRecording, "take");
  EXPECT_GE(take["wall_ns"].Int(), 450 * kMs);
  EXPECT_FALSE(take["lower_bound"].Bool());
  EXPECT_LT(take["cpu_ns"].Int(), 20 * kMs);
}

TEST_F(OpenCallsTest, LastUntilAnyKindOfEnd) {
  Build();
  for (const std::string how : {"_exit", "crash", "exec", "exec-self"}) {
    SCOPED_TRACE(how);
    Succeed({CallspanPath(), "run", "-o", kRecording, "./stuck", "fork", how});
    const Json leave = Function(kRecording, "leave");
    EXPECT_GE(leave["self_wall_ns"].Int(), 190 * kMs);
    EXPECT_LT(leave["cpu_ns"].Int(), 50 * kMs);
    EXPECT_FALSE(leave["lower_bound"].Bool());
  }
}

TEST_F(OpenCallsTest, AnUnknownEndIsALowerBound) {
  Build();
  const std::string pid = Start({"./stuck", "deadlock"}, {"CALLSPAN_MODE=trace"});
  Succeed({CallspanPath(), "control", pid, "save", "saved.cspan"});
  ExpectTimesOfDeadlock("saved.cspan", true);
  kill(process().pid(), SIGKILL);
  process().Wait();
  EXPECT_TRUE(Function(kRecording, "take")["lower_bound"].Bool());
  const std::string text = Callspan({"report", kRecording}).out;
  EXPECT_TRUE(Contains(text.substr(0, text.find("\n\n")), "lower bounds"));
  EXPECT_TRUE(Contains(text, "≥"));
  EXPECT_TRUE(
      Query({"calls", "--unclosed", kRecording})["calls"].Items().at(0)["lower_bound"].Bool());

  const auto exported = [&](const Strings& options) {
    return Succeed(Strings{CallspanPath(), "export", kRecording} + options);
  };
  EXPECT_TRUE(Contains(exported({"--format=chrome"}).out, R"("lower_bound":"may be more")"));
  EXPECT_TRUE(Contains(exported({"--format=folded"}).err, "lower bounds"));
  exported({"-o", "open.sqlite"});
  for (const std::string table : {"functions", "calls"}) {
    const std::string query = "SELECT max(lower_bound) FROM " + table + " WHERE name = ";
    EXPECT_EQ(Succeed({"sqlite3", "open.sqlite", query + "'take';" + query + "'nap'"}).out,
              "1\n0\n");
  }
}

TEST_F(OpenCallsTest, ExplainBlamesTheHungCall) {
  Build();
  const std::string pid = Start({"./stuck", "deadlock"}, {"CALLSPAN_KEEP=last:1M"});
  const Json cause = Query({"explain", "--function=transfer", pid})["causes"].Items().at(0);
  EXPECT_EQ(cause["path"].Items().back().String(), "take");
  EXPECT_GE(Named(Query({"report", "--from=1ms", pid})["functions"], "take")["wall_ns"].Int(),
            150 * kMs);
}

TEST_F(OpenCallsTest, APidMayBeOfAnotherNamespace) {
  const Strings unshare = {"unshare", "--user", "--map-root-user",
                           "--pid",   "--fork", "--kill-child"};
  if (!Execute(unshare + Strings{"true"}).ok()) GTEST_SKIP() << "namespaces are refused here";
  Build();
  const std::string pid = Start(unshare + Strings{"./stuck", "deadlock"});
  const std::string child = Succeed({"cat", "/proc/" + pid + "/task/" + pid + "/children"}).out;
  ExpectTimesOfDeadlock(child, false);
  EXPECT_FALSE(Named(BlockedThread(child, "blocked")["frames"], "transfer")["open_ns"].IsNull());
}

TEST_F(OpenCallsTest, APidThatIsNotRecordingIsAnError) {
  EXPECT_TRUE(Contains(Callspan({"report", std::to_string(getpid())}).err, "is not recording"));
  EXPECT_TRUE(Contains(Callspan({"stacks", "4000000000"}).err, "there is no process"));
}

}  // namespace
}  // namespace callspan::test
