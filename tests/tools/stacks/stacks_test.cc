// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/stacks.h"

#include <signal.h>
#include <sys/syscall.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tests/tools/stacks/stuck_program.h"

namespace callspan::test {
namespace {

class StacksTest : public StuckProgramTest {
 protected:
  static Strings Names(const Json& thread) {
    Strings names;
    for (const Json& frame : thread["frames"].Items()) names.push_back(frame["name"].String());
    return names;
  }

  static bool HasInARow(const Json& thread, const Strings& names) {
    const Strings all = Names(thread);
    return !std::ranges::search(all, names).empty();
  }

  // On a busy machine, a thread that `stacks` has stopped takes a while to get back to its wait.
  void AwaitAllInFutex(const std::string& pid) const {
    const std::string tasks = "/proc/" + pid + "/task/";
    const auto is_in_futex = [&](const std::string& tid) {
      return ReadFile(tasks + tid + "/syscall").starts_with(std::to_string(SYS_futex) + " ");
    };
    for (int attempt = 0; attempt < 6000; ++attempt, usleep(10'000)) {
      if (std::ranges::all_of(dir().List("", tasks), is_in_futex)) return;
    }
    throw std::runtime_error("the threads do not all wait");
  }
};

TEST_F(StacksTest, ALiveProcessHasWholeStacks) {
  for (const std::string level : {"-O0", "-O2"}) {
    SCOPED_TRACE(level);
    Build({level});
    const std::string pid = Start({"./stuck", "deadlock"});
    const Json blocked = BlockedThread(pid, "blocked");
    EXPECT_EQ(blocked["state"].String(), "sleeping");
    EXPECT_EQ(blocked["system_call"].String(), "futex");
    EXPECT_TRUE(blocked["whole"].Bool());
    EXPECT_TRUE(HasInARow(blocked, {"take", "transfer"}));
    const Json innermost = blocked["frames"].Items().at(0);
    EXPECT_TRUE(Contains(innermost["module"].String(), "libc"));
    EXPECT_TRUE(innermost["open_ns"].IsNull());

    // `take` has had two calls, and `transfer` one.
    const Json take = Named(blocked["frames"], "take");
    const Json transfer = Named(blocked["frames"], "transfer");
    EXPECT_GE(take["open_ns"].Int(), 150 * kMs);
    EXPECT_TRUE(take["lower_bound"].Bool());
    EXPECT_GE(transfer["open_ns"].Int(), take["open_ns"].Int() + 19 * kMs);
    EXPECT_LE(transfer["open_ns"].Int(), ElapsedNs());
    EXPECT_FALSE(transfer["lower_bound"].Bool());

    const Json running = Named(Query({"stacks", pid})["threads"], "stuck", "thread_name");
    EXPECT_TRUE(running["whole"].Bool());
    EXPECT_TRUE(HasInARow(running, {"spin", "deadlock", "main"}));
    kill(process().pid(), SIGKILL);
    process().Wait();
  }
}

TEST_F(StacksTest, ACycleOfMutexesIsNamedWithoutRecordedLocks) {
  Build();
  for (const Strings& command :
       {Strings{"./stuck", "cycle"}, Strings{"env", "-i", "./stuck", "cycle"}}) {
    const std::string pid = Start(command);
    const int64_t blocked = BlockedThread(pid, "blocked")["thread"].Int();
    const int64_t first = BlockedThread(pid, "first")["thread"].Int();
    AwaitAllInFutex(pid);
    const Json stacks = Query({"stacks", pid});
    kill(process().pid(), SIGKILL);
    process().Wait();
    std::map<std::string, int64_t> holders;
    for (const Json& step : stacks["deadlocks"].Items().at(0)["cycle"].Items()) {
      const std::string name = step["lock"].String();
      holders[name.starts_with("0x") ? "an address" : name] = step["holder"].Int();
    }
    EXPECT_EQ(holders, (std::map<std::string, int64_t>{{"held", first}, {"an address", blocked}}));
  }

  // Here the holder is running.
  const std::string pid = Start({"./stuck", "deadlock"});
  BlockedThread(pid, "blocked");
  EXPECT_TRUE(Query({"stacks", pid})["deadlocks"].IsNull());
  kill(process().pid(), SIGKILL);
  process().Wait();
}

TEST_F(StacksTest, ThePageGetsACycleOfMutexesWithoutRecordedLocks) {
  Build();
  const std::string pid = Start({"./stuck", "cycle"});
  AwaitAllInFutex(pid);
  const Stacks stacks = ReadUnfinishedStacks({.inputs = {pid}}).value();
  const std::vector<Deadlock> deadlocks = stacks.deadlocks.value_or(std::vector<Deadlock>());
  ASSERT_EQ(deadlocks.size(), 1);
  EXPECT_EQ(deadlocks[0].cycle.size(), 2);
  EXPECT_EQ(std::ranges::count(deadlocks[0].cycle, "held", &OpenLockWait::lock_name), 1);
  EXPECT_TRUE(std::ranges::none_of(stacks.threads, &ThreadStack::live));
}

TEST_F(StacksTest, ATimedLibraryCallDoesNotEndAStack) {
  Build();
  const Json blocked =
      BlockedThread(Start({"./stuck", "deadlock"}, {"CALLSPAN_LIBCALLS=*"}), "blocked");
  EXPECT_TRUE(blocked["whole"].Bool());
  EXPECT_TRUE(HasInARow(blocked, {"take", "transfer"}));
  kill(process().pid(), SIGKILL);
  process().Wait();
}

TEST_F(StacksTest, AFileHasTheCallsThatWereOpen) {
  Build();
  BlockedThread(Start({CallspanPath(), "run", "--mode=trace", "./stuck", "deadlock"}), "blocked");
  kill(process().pid(), SIGTERM);
  process().Wait();
  const Json blocked = BlockedThread(kRecording, "blocked");
  EXPECT_EQ(Names(blocked), (Strings{"take", "transfer"}));
  EXPECT_EQ(blocked["system_call"].String(), "futex");
  const Json take = Named(blocked["frames"], "take");
  EXPECT_FALSE(take["lower_bound"].Bool());
  EXPECT_EQ(take["open_ns"].Int(),
            Query({"calls", "-f", "take", kRecording})["calls"].Items().at(0)["wall_ns"].Int());
  EXPECT_EQ(Query({"stacks", "--thread=block*", kRecording})["threads"].Items().size(), 1);
}

TEST_F(StacksTest, AProcessNeedNotBeRecording) {
  Build({"-O2"});
  const Json thread = BlockedThread(Start({"./stuck", "idle"}, {"CALLSPAN_MODE=off"}), "stuck");
  EXPECT_TRUE(HasInARow(thread, {"await_events", "main"}));
  EXPECT_TRUE(Named(thread["frames"], "main")["open_ns"].IsNull());
}

// At -O0 the stack needs a register that only a stop would give.
TEST_F(StacksTest, RecordedFramesStandInRatherThanInterruptASleep) {
  Build({"-O0"});
  const std::string pid = Start({"./stuck", "idle"});
  const Json thread = BlockedThread(pid, "stuck");
  EXPECT_TRUE(HasInARow(thread, {"await_events", "main"}));
  EXPECT_FALSE(Named(thread["frames"], "await_events")["open_ns"].IsNull());
  EXPECT_NE(Callspan({"stacks", pid}).err.find("would interrupt") != std::string::npos,
            thread["whole"].Bool());
  kill(process().pid(), SIGTERM);
  EXPECT_EQ(process().Wait().signal, SIGTERM);
}

TEST_F(StacksTest, AThreadThatKeepsFallingAsleepNeverSeesEintr) {
  Build({"-O2"});
  const std::string pid = Start({"./stuck", "busy"}, {"CALLSPAN_MODE=time"});
  for (int i = 0; i < 30; ++i) Query({"stacks", pid});
  kill(process().pid(), SIGTERM);
  EXPECT_EQ(process().Wait().signal, SIGTERM);
}

}  // namespace
}  // namespace callspan::test
