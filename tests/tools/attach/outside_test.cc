// SPDX-License-Identifier: Apache-2.0
// Sampling a program from outside, and the refusals.
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "tests/tools/attach/attach_fixture.h"
#include "tools/attach/target.h"

namespace callspan::test {
namespace {

class OutsideTest : public AttachFixture {
 protected:
  void SetUp() override {
    perf_event_attr event = {};
    event.type = PERF_TYPE_SOFTWARE;
    event.exclude_kernel = 1;
    const long descriptor = syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (descriptor < 0) GTEST_SKIP() << "perf events are denied here";
    close(static_cast<int>(descriptor));
  }

  // Waits until the server has used that much more CPU time.
  void AwaitCpuTime(int64_t ns) const {
    clockid_t clock = 0;
    clock_getcpuclockid(std::stoi(Pid()), &clock);
    const auto now_ns = [&] {
      timespec time = {};
      clock_gettime(clock, &time);
      return time.tv_sec * 1000 * kMs + time.tv_nsec;
    };
    const int64_t end_ns = now_ns() + ns;
    ASSERT_TRUE(Eventually([&] { return now_ns() >= end_ns; }));
  }

  // The names on the path to the first node of that name, outermost first.
  static Strings PathTo(const Results& tree, const std::string& name) {
    Strings path = {name};
    for (const Row* row = &tree[name]; row->parent != kNull; row = &tree.rows[row->parent])
      path.insert(path.begin(), tree.rows[row->parent].name);
    return path;
  }
};

using RefusalTest = AttachFixture;

TEST_F(OutsideTest, FindsWholeStacksOfThreadsThatStartLater) {
  BuildPlain("server", {"-fomit-frame-pointer"});
  Start();
  Ask("s");
  const std::string before = Holdings();
  const auto attach = BeginAttach({}, "sampling process");
  EXPECT_EQ(Holdings(), before);
  Ask("d");
  AwaitCpuTime(300 * kMs);
  EXPECT_TRUE(Contains(EndAttach(*attach), "has no probes"));
  Quit();
  std::filesystem::remove(dir().path() + "/server");
  const Results report = Report();
  EXPECT_EQ(report.mode, "sample");
  EXPECT_EQ(State(), "detached");
  EXPECT_GT(report["spinner"].cpu_ns, 100 * kMs);
  EXPECT_EQ(report["descend"].samples, report["spinner"].samples);
  EXPECT_TRUE(Contains(Callspan({"info", kRecording}).out, "spinner"));
  std::string descents = "spinner";
  for (int depth = 0; depth <= 100; ++depth) descents += ";descend";
  EXPECT_TRUE(
      Contains(Callspan({"export", "--format=folded", "-o", "-", kRecording}).out, descents + " "));
}

TEST_F(OutsideTest, TheWallClockSeesBlockedThreadsWithoutWakingThem) {
  BuildPlain("server", {"-O0"});
  Start();
  Ask("s");
  Succeed(AttachWords({"--sample-clock=wall", "--duration=400ms"}));
  const Results tree = Tree();
  EXPECT_GT(tree["main"].wall_ns, 350 * kMs);
  EXPECT_EQ(tree["main"].cpu_ns, 0);
  EXPECT_EQ(PathTo(tree, "main").front(), "_start");
  EXPECT_EQ(PathTo(tree, "nap").end()[-2], "sleeper");
  Quit();
}

TEST_F(OutsideTest, NamesLibrariesThatAreLoadedLaterAndEndsWithTheProcess) {
  BuildWithProbes();
  Compile("plugin.c", "void extension(void) { for (volatile int i = 0; i < 200000000; ++i); }",
          {"-shared", "-fPIC"}, "plugin.so");
  Start();
  const auto attach = BeginAttach({"--mode=sample", "--exclude=obey"}, "sampling process");
  EXPECT_EQ(Ask("lg"), 0);
  Quit();
  EXPECT_TRUE(attach->Wait().ok());
  EXPECT_EQ(PathTo(Tree(), "extension").end()[-2], "main");
  EXPECT_EQ(State(), "exited");
}

TEST_F(OutsideTest, KillingTheCommandLeavesTheProcessAlone) {
  BuildPlain("server");
  Start();
  Ask("ws");
  for (int round = 0; round < 10; ++round) {
    const Subprocess attach({AttachWords({"--sample-clock=wall"}), {}, dir().path()});
    usleep(round * 8000);
  }
  EXPECT_TRUE(Contains(ProcFile("status"), "TracerPid:\t0\n"));
  Quit();
}

TEST_F(OutsideTest, SamplesAProcessWhoseFilterMightKillIt) {
  BuildWithProbes();
  BuildPlain("confined");
  Start({"./confined", "filtered"});
  Ask("w");
  EXPECT_TRUE(Contains(Succeed(AttachWords({"--duration=50ms"})).err, "seccomp filter"));
  EXPECT_EQ(Report().mode, "sample");
  Succeed(AttachWords({"--duration=50ms", "--mode=auto"}));
  EXPECT_EQ(Report().mode, "auto");
  Quit();
}

TEST_F(RefusalTest, NamesTheCauseAndTheRemedy) {
  BuildPlain("server");
  BuildPlain("confined");
  Start();
  const auto refusal = [&](const Strings& words) {
    const Outcome outcome = Execute(words);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    return outcome.err;
  };
  EXPECT_TRUE(Contains(refusal({CallspanPath(), "attach"}), "give the pid"));
  EXPECT_TRUE(Contains(refusal(AttachWords({"--duration=5"})), "--duration"));
  EXPECT_TRUE(Contains(refusal(AttachWords({"--locks"})), "callspan run --start=paused"));
  EXPECT_TRUE(Contains(refusal(AttachWords({"--mode=trace"})), "Use --mode=sample"));
  EXPECT_TRUE(Contains(refusal(Strings{"./confined", "filtered"} + AttachWords({})),
                       "perf events are denied"));
  if (geteuid() == 0) {
    chmod(dir().path().c_str(), 0755);
    std::filesystem::copy(CallspanPath(), dir().path());
    EXPECT_TRUE(Contains(refusal({"./confined", "nobody", "./callspan", "attach", Pid()}),
                         "belongs to another user or group. Use sudo"));
  }
  const Strings words = AttachWords({});
  Quit();
  EXPECT_TRUE(Contains(refusal(words), "there is no process"));
  EXPECT_FALSE(std::filesystem::exists(dir().path() + "/" + kRecording + ".parts"));
}

TEST(DebugRightsTest, EachCauseHasItsRemedy) {
  using attach::WhyDebuggingIsRefused;
  EXPECT_TRUE(Contains(WhyDebuggingIsRefused({.yama_scope = 1}), "kernel.yama.ptrace_scope=0"));
  EXPECT_TRUE(
      Contains(WhyDebuggingIsRefused({.has_capability = true, .yama_scope = 3}), "callspan run"));
  EXPECT_TRUE(Contains(WhyDebuggingIsRefused({.is_dumpable = false}), "not dumpable"));
  EXPECT_TRUE(
      Contains(WhyDebuggingIsRefused({.is_root = true, .is_same_user = false}), "SYS_PTRACE"));
}

}  // namespace
}  // namespace callspan::test
