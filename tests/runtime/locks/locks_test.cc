// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_LOCKS, and the views that read it, in programs with and without probes.
#include <algorithm>
#include <map>
#include <set>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kLocksSource[] = "tests/runtime/locks/programs/locks.cc";
constexpr int64_t kRefillNs = 29 * kMs;  // It sleeps 30 ms; a tick's length is an estimate.

Json NamedIn(const Json& rows, const std::string& name) {
  for (const Json& row : rows.Items()) {
    if (row["name"].String() == name) return row;
  }
  throw std::runtime_error("no row is named " + name);
}

std::string JoinedPath(const Json& use) {
  std::string path;
  for (const Json& name : use["path"].Items()) path += ";" + name.String();
  return path + ";";
}

int64_t SumOfWaitNs(const Json& uses) {
  int64_t ns = 0;
  for (const Json& use : uses.Items()) ns += use["wait_ns"].Int();
  return ns;
}

int64_t LineMarked(const std::string& mark) {
  const std::string text = ReadFile(SourcePath(kLocksSource));
  return 1 + std::ranges::count(text.substr(0, text.find("// The line of " + mark)), '\n');
}

class LocksTest : public EndToEndTest {
 protected:
  std::string BuildWithProbes() const {
    return CompileFile(SourcePath(kLocksSource), {"-O2", "-g", "-pthread", "-DWITH_API"}, "probed");
  }

  std::string BuildWithoutProbes() const {
    Succeed(
        {"c++", "-std=c++17", "-O2", "-g", "-pthread", SourcePath(kLocksSource), "-o", "plain"});
    return dir().Path("plain");
  }

  Outcome RunWithLocks(const Strings& command, const Strings& options = {}) const {
    return Callspan(Strings{"run", "--locks", "-o", kRecording} + options + Strings{"--"} +
                    command);
  }

  Json LocksOf(const Strings& command, const Strings& options = {}) const {
    const Outcome outcome = RunWithLocks(command, options);
    EXPECT_TRUE(outcome.ok()) << outcome;
    return Query({"locks", kRecording});
  }

  // Each build takes seconds, so one test has all the checks of a program.
  void CheckAll(const std::string& program, const std::string& held_in) const {
    CheckContention(program, {}, held_in);
    CheckReadWriteLock(program);
    CheckCondition(program);
    CheckReusedAddress(program);
    CheckShortLivedLocks(program);
    CheckResults(program);
    CheckFork(program);
    CheckDeadlock(program);
  }

  void CheckContention(const std::string& program, const Strings& options,
                       const std::string& held_in) const {
    const Json locks = LocksOf({program, "contend"}, options)["locks"];
    const Json cache = locks.Items().at(0);
    EXPECT_EQ(cache["name"].String(), "cache_lock");
    EXPECT_EQ(cache["acquisitions"].Int(), 6);
    EXPECT_EQ(cache["contended"].Int(), 3);
    EXPECT_GE(cache["wait_ns"].Int(), 3 * kRefillNs);
    const Json waiter = cache["waiters"].Items().at(0);
    EXPECT_TRUE(JoinedPath(waiter).ends_with(";look_up;")) << JoinedPath(waiter);
    EXPECT_EQ(waiter["line"].Int(), LineMarked("look_up"));
    EXPECT_NEAR(SumOfWaitNs(cache["waiters"]), cache["wait_ns"].Int(), 10);
    const Json holder = cache["holders"].Items().at(0);
    EXPECT_TRUE(Contains(JoinedPath(holder), held_in));
    EXPECT_EQ(holder["line"].Int(), LineMarked("maintain"));
    EXPECT_GE(SumOfWaitNs(cache["holders"]), 3 * kRefillNs);
    EXPECT_LE(SumOfWaitNs(cache["holders"]), cache["wait_ns"].Int() + 10);

    const Json log = NamedIn(locks, "log_lock");
    EXPECT_EQ(log["acquisitions"].Int(), 7);
    EXPECT_EQ(log["contended"].Int(), 0);
    EXPECT_EQ(log["wait_ns"].Int(), 0);
    EXPECT_FALSE(Contains(Callspan({"locks", kRecording}).out, "log_lock"));
    EXPECT_TRUE(Contains(Callspan({"locks", "--limit=all", kRecording}).out, "log_lock"));
    EXPECT_EQ(NamedIn(locks, "store::table+0x28")["acquisitions"].Int(), 2);
  }

  void CheckReadWriteLock(const std::string& program) const {
    const Json lock = NamedIn(LocksOf({program, "read"})["locks"], "index_lock");
    EXPECT_EQ(lock["kind"].String(), "rwlock");
    EXPECT_EQ(lock["acquisitions"].Int(), 3);
    EXPECT_EQ(lock["contended"].Int(), 1) << "the second reader does not wait";
    EXPECT_TRUE(Contains(JoinedPath(lock["waiters"].Items().at(0)), ";write_index;"));
    EXPECT_TRUE(Contains(JoinedPath(lock["holders"].Items().at(0)), ";read_index;"));
  }

  void CheckCondition(const std::string& program) const {
    const Json result = LocksOf({program, "condition"});
    const Json condition = NamedIn(result["conditions"], "queue_filled");
    EXPECT_GE(condition["wait_ns"].Int(), kRefillNs);
    EXPECT_TRUE(Contains(JoinedPath(condition["waiters"].Items().at(0)), ";consume;"));
    const Json lock = NamedIn(result["locks"], "queue_lock");
    EXPECT_EQ(lock["acquisitions"].Int(), 2 + condition["waits"].Int());
    EXPECT_EQ(lock["wait_ns"].Int(), 0);
    EXPECT_THROW(NamedIn(result["locks"], "queue_filled"), std::runtime_error);
  }

  void CheckReusedAddress(const std::string& program) const {
    std::map<std::string, std::set<int64_t>> acquisitions;
    const Json locks = LocksOf({program, "reuse"})["locks"];
    for (const Json& lock : locks.Items())
      acquisitions[lock["name"].String()].insert(lock["acquisitions"].Int());
    const std::string name = locks.Items().at(0)["name"].String();
    EXPECT_TRUE(name.starts_with("0x")) << name;
    EXPECT_EQ(acquisitions[name], (std::set<int64_t>{10, 20, 30, 40}));
  }

  void CheckShortLivedLocks(const std::string& program) const {
    const Json locks = LocksOf({program, "churn"})["locks"];
    EXPECT_LT(SizeOf(), 1 << 20);
    int64_t acquisitions = 0;
    for (const Json& lock : locks.Items()) acquisitions += lock["acquisitions"].Int();
    EXPECT_EQ(acquisitions, 2'000'000 + 7 + 6);
    EXPECT_GT(NamedIn(locks, "(other locks)")["acquisitions"].Int(), 1'990'000);
    EXPECT_EQ(NamedIn(locks, "log_lock")["acquisitions"].Int(), 7);
    const Json late = locks.Items().at(0);
    EXPECT_EQ(late["acquisitions"].Int(), 6);
    EXPECT_EQ(late["contended"].Int(), 1);
  }

  void CheckResults(const std::string& program) const {
    Succeed({program, "results"});
    const Json result = LocksOf({program, "results"});
    EXPECT_EQ(NamedIn(result["conditions"], "queue_filled")["still_waiting"].Int(), 0);
    EXPECT_TRUE(Query({"stacks", kRecording})["deadlocks"].Items().empty());
  }

  void CheckFork(const std::string& program) const {
    std::multiset<int64_t> acquisitions;
    for (const Json& lock : LocksOf({program, "forks"})["locks"].Items()) {
      if (lock["name"].String() == "log_lock") acquisitions.insert(lock["acquisitions"].Int());
    }
    EXPECT_EQ(acquisitions, (std::multiset<int64_t>{2, 8}));
  }

  void ExpectCycle(const std::string& input) const {
    const Json stacks = Query({"stacks", input});
    ASSERT_EQ(stacks["deadlocks"].Items().size(), 1);
    const Json deadlock = stacks["deadlocks"].Items()[0];
    std::map<std::string, Json> steps;
    for (const Json& step : deadlock["cycle"].Items()) steps.emplace(step["lock"].String(), step);
    ASSERT_EQ(deadlock["cycle"].Items().size(), 2) << "the bystander is not part of it";
    EXPECT_EQ(steps.at("second_lock")["thread"].Int(), deadlock["pid"].Int());
    EXPECT_EQ(steps.at("first_lock")["holder"].Int(), deadlock["pid"].Int());
    EXPECT_EQ(steps.at("second_lock")["holder"].Int(), steps.at("first_lock")["thread"].Int());
    EXPECT_EQ(
        std::ranges::count_if(stacks["threads"].Items(),
                              [](const Json& thread) { return !thread["waits_for"].IsNull(); }),
        3);
    const std::string text = Callspan({"stacks", input}).out;
    EXPECT_TRUE(Contains(text, "Deadlock in process"));
    EXPECT_TRUE(Contains(text, "waits for first_lock, held by thread"));
  }

  void CheckDeadlock(const std::string& program) const {
    RunWithLocks({program, "deadlock"});
    ExpectCycle(kRecording);
    const Json lock = NamedIn(Query({"locks", kRecording})["locks"], "second_lock");
    EXPECT_EQ(lock["still_waiting"].Int(), 2);
    EXPECT_GE(lock["wait_ns"].Int(), 2 * kRefillNs);
    EXPECT_TRUE(Contains(JoinedPath(lock["holders"].Items().at(0)), ";take;"));

    Subprocess live({{CallspanPath(), "run", "--locks", "-o", dir().Path("live.cspan"), "--",
                      program, "deadlock", "stay"}});
    ASSERT_TRUE(live.WaitForOutput("stuck"));
    ExpectCycle(std::to_string(live.pid()));
  }
};

TEST_F(LocksTest, AreRecordedWithoutProbes) {
  const std::string program = BuildWithoutProbes();
  CheckAll(program, ";maintain;");
  CheckContention(program, {"--libcalls=*"}, ";refill;usleep;");

  // The names are in the recording, and survive a merge.
  Succeed({"rm", program});
  Succeed({CallspanPath(), "merge", "-o", "merged.cspan", kRecording});
  const Outcome text = Callspan({"locks", "merged.cspan"});
  EXPECT_EQ(text.err, "");
  for (const char* part : {"cache_lock", "look_up", "maintain", "locks.cc:"})
    EXPECT_TRUE(Contains(text.out, part));
}

TEST_F(LocksTest, GiveAProgramWithoutProbesNoCallsOrTimes) {
  const std::string program = BuildWithoutProbes();
  RunWithLocks({program, "contend"});
  EXPECT_TRUE(Contains(Callspan({"report", kRecording}).out, "`callspan locks`"));
  RunWithLocks({program, "contend"}, {"--allocations"});
  EXPECT_EQ(Report().rows.at(0).calls, kNull);
  EXPECT_EQ(Report().rows.at(0).wall_ns, kNull);
}

TEST_F(LocksTest, AreRecordedWithProbes) {
  const std::string program = BuildWithProbes();
  CheckAll(program, ";maintain;refill;");
  CheckContention(program, {"--mode=trace"}, ";maintain;refill;");
  CheckContention(program, {"--mode=count"}, ";maintain;");
  EXPECT_EQ(NamedIn(LocksOf({program, "pauses"})["locks"], "log_lock")["acquisitions"].Int(), 7);

  EXPECT_TRUE(LocksOf({"true"})["locks"].Items().empty());
  Record({program, "contend"});
  const Outcome refused = Callspan({"locks", kRecording});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_TRUE(Contains(refused.err, "callspan run --locks"));
}

TEST_F(LocksTest, ExplainNamesTheLockItsHolderAndWhatThatWasDoing) {
  const std::string program = BuildWithProbes();
  const auto explained = [&](const Strings& options, const std::string& doing) {
    const Json pid = LocksOf({program, "contend"}, options)["locks"].Items().at(0)["pid"];
    const Json lock = Query({"explain", "-f", "look_up", kRecording})["locks"].Items().at(0);
    EXPECT_EQ(lock["name"].String(), "cache_lock");
    EXPECT_GE(lock["wait_ns"].Int(), kRefillNs);
    const Json holder = lock["holders"].Items().at(0);
    EXPECT_EQ(holder["thread"].Int(), pid.Int());
    EXPECT_GE(holder["wait_ns"].Int(), kRefillNs);
    EXPECT_TRUE(Contains(JoinedPath(holder), doing));
  };
  explained({"--mode=trace"}, ";maintain;refill;");
  EXPECT_TRUE(Contains(Callspan({"explain", "-f", "look_up", kRecording}).out,
                       "for the lock cache_lock, held by:"));
  // The holder is in no session.
  explained({"--mode=trace", "--roots=look_up", "--keep=slowest:1"}, ";maintain;");

  RunWithLocks({program, "deadlock"}, {"--mode=trace"});
  const Json stuck = Query({"explain", "-f", "transfer", kRecording})["locks"].Items().at(0);
  EXPECT_EQ(stuck["name"].String(), "first_lock");
  EXPECT_TRUE(stuck["still_waiting"].Bool());
  EXPECT_TRUE(Contains(JoinedPath(stuck["holders"].Items().at(0)), ";deadlock;take;"));

  LocksOf({program, "condition"}, {"--mode=trace"});
  EXPECT_TRUE(Contains(Callspan({"explain", "-f", "consume", kRecording}).out,
                       "on the condition variable queue_filled, which is not contention"));
}

}  // namespace
}  // namespace callspan::test
