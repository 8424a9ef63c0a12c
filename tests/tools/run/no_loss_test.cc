// SPDX-License-Identifier: Apache-2.0
// No recording replaces another, none counts twice, and none passes for more than it is.
#include <unistd.h>

#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// `wait` calls work again once the file `go` exists.
constexpr char kRecordedProgram[] = R"(
#include <callspan/callspan.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
void work(void) {}
int main(int argc, char** argv) {
  const char* how = argc > 1 ? argv[1] : "";
  work();
  if (!strcmp(how, "fail")) exit(3);
  if (!strcmp(how, "abort")) abort();
  if (!strcmp(how, "quit")) usleep(100000), _exit(0);
  if (!strcmp(how, "nap")) usleep(100000), work();
  if (!strcmp(how, "drop")) callspan_save("copy.cspan"), callspan_drop(), work(), work();
  if (!strcmp(how, "wait")) {
    dprintf(1, "ready\n");
    for (int i = 0; i < 30000 && access("go", F_OK) != 0; ++i) usleep(10000);
    work();
  }
  return 0;
}
)";

class NoLossTest : public EndToEndTest {
 protected:
  void SetUp() override { Compile("app.c", kRecordedProgram); }

  Command Line(const Strings& arguments, const Strings& variables = {}) const {
    return {.arguments = arguments, .variables = variables, .directory = dir().path()};
  }
  static Strings RunTo(const std::string& out) { return {CallspanPath(), "run", "-o", out}; }
  static Strings Unshare() { return {"unshare", "--user", "--map-root-user"}; }
  static Strings Container() { return Unshare() + Strings{"--pid", "--fork", "--mount-proc"}; }
  bool CanStart(const Strings& launcher) const { return Execute(launcher + Strings{"true"}).ok(); }

  // Builds a library whose preloading stands in for another kind of file system.
  std::string Preload(const std::string& source) const {
    dir().Write("shim.c", source);
    Succeed({"gcc", "-shared", "-fPIC", "shim.c", "-o", "shim.so"});
    return "LD_PRELOAD=" + dir().Path("shim.so");
  }
};

TEST_F(NoLossTest, EqualPidsReplaceNothing) {
  if (!CanStart(Container())) GTEST_SKIP() << "namespaces are refused here";
  for (int turn = 0; turn < 3; ++turn) {
    Succeed(Container() + RunTo("folder/") + Strings{"./app"});
    Succeed(Container() + RunTo("pattern/%p.cspan") + Strings{"./app"});
    Succeed(Container() + Strings{"./app"}, {"CALLSPAN_OUT=folder/own.%p.cspan"});
  }
  EXPECT_EQ(Report({"folder"}).Calls("work"), 6);
  EXPECT_EQ(Report({"pattern"}).Calls("work"), 3);
}

TEST_F(NoLossTest, RunsStayApartWhereFoldersCannotBeLocked) {
  const std::string local_locks = Preload(R"(
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
int flock(int fd, int how) {
  struct stat s;
  return fstat(fd, &s) == 0 && S_ISDIR(s.st_mode) ? 0 : syscall(SYS_flock, fd, how);
})");
  Subprocess first(
      Line(RunTo("job.cspan") +
               Strings{"sh", "-c", "echo ready; until test -e go; do sleep 0.01; done; ./app"},
           {local_locks}));
  ASSERT_TRUE(first.WaitForOutput("ready"));
  Succeed(RunTo("job.cspan") + Strings{"./app"}, {local_locks});
  dir().Write("go", "");
  first.Wait();
  EXPECT_EQ(Report({"."}).Calls("work"), 2);
}

TEST_F(NoLossTest, RecordsWhereNewFilesGetAnotherOwner) {
  const std::string squashed = Preload("int geteuid(void) { return 4711; }");
  Succeed(RunTo(kRecording) + Strings{"./app"}, {squashed});
  EXPECT_EQ(Report().Calls("work"), 1);
  EXPECT_EQ(dir().List(".parts"), Strings{});
}

TEST_F(NoLossTest, ALiveRecordingIsNotReplacedAndItsCopyCountsOnce) {
  Record({"./app"});
  Subprocess live(Line({"./app", "wait"}, {"CALLSPAN_OUT=live.cspan"}));
  ASSERT_TRUE(live.WaitForOutput("ready"));
  const std::string pid = std::to_string(live.pid());
  EXPECT_TRUE(Contains(Callspan({"merge", kRecording, "-o", "live.cspan"}).err, "still running"));
  Succeed(RunTo("live.cspan") + Strings{"./app"});
  Succeed({CallspanPath(), "control", pid, "save", "saved.cspan"});
  dir().Write("go", "");
  live.Wait();
  EXPECT_EQ(Report({"saved.cspan", "live.cspan", "saved.cspan"}).Calls("work"), 2);
  Succeed({CallspanPath(), "merge", "saved.cspan", kRecording, "-o", "old.cspan"});
  EXPECT_EQ(Report({"old.cspan", "live.cspan"}).Calls("work"), 3);
  Succeed({CallspanPath(), "merge", "old.cspan", "live.cspan", "-o", "all.cspan"});
  EXPECT_EQ(Report({"all.cspan"}).Calls("work"), 3);
}

TEST_F(NoLossTest, CallsBeforeAndAfterADropEachCountOnce) {
  Record({"./app", "drop"});
  EXPECT_EQ(Report({kRecording}).Calls("work"), 2);
  EXPECT_EQ(Report({"copy.cspan", kRecording, "."}).Calls("work"), 3);
}

TEST_F(NoLossTest, JoinedRecordingsAreRefusedWithTheWayBack) {
  for (const char* name : {"1.cspan", "2.cspan"}) Succeed(RunTo(name) + Strings{"./app"});
  Succeed({"sh", "-c", "cat 1.cspan 2.cspan > both.cspan"});
  const Outcome outcome = Callspan({"report", "both.cspan"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_TRUE(Contains(outcome.err, "head -c " + std::to_string(SizeOf("1.cspan")) + "`"));
}

TEST_F(NoLossTest, AMissingDwoFileIsStated) {
  dir().Write("spin.c", R"(#include <time.h>
int main(void) { while (clock() < CLOCKS_PER_SEC / 20) for (volatile int i = 0; i < 99999; ++i); })");
  Succeed({"gcc", "-g", "-gsplit-dwarf", "spin.c", "-o", "spin"});
  const Strings sample = RunTo(kRecording) + Strings{"--mode=sample", "./spin"};
  Succeed(sample);
  EXPECT_EQ(Report().warnings.count("inlines_missing"), 0);
  Succeed({"sh", "-c", "rm *.dwo"});
  Succeed(sample);
  EXPECT_EQ(Report().warnings.count("inlines_missing"), 1);
}

TEST_F(NoLossTest, RunsInOneSlurmJobStayApart) {
  for (int turn = 0; turn < 3; ++turn) {
    Succeed({"./app"}, {"SLURM_PROCID=0", "CALLSPAN_MODE=time"});
  }
  EXPECT_EQ(Report({}).Calls("work"), 1);
}

TEST_F(NoLossTest, AProcessInAPidNamespaceIsFoundAndKnownToRun) {
  if (!CanStart(Container())) GTEST_SKIP() << "namespaces are refused here";
  Subprocess run(Line(RunTo(kRecording) + Container() + Strings{"./app", "wait"}));
  ASSERT_TRUE(run.WaitForOutput("ready"));
  EXPECT_TRUE(
      Contains(Callspan({"control", std::to_string(run.pid()), "status"}).out, "is recording"));
  EXPECT_TRUE(Contains(Callspan({"diff", kRecording, kRecording}).err, "still running"));
}

TEST_F(NoLossTest, ATimeNamespaceAddsNoTime) {
  const Strings shifted = Unshare() + Strings{"--time", "--monotonic", "100000"};
  if (!CanStart(shifted + Strings{"--fork"})) GTEST_SKIP() << "namespaces are refused here";
  Succeed(shifted + Strings{"--fork"} + RunTo(kRecording) +
          Strings{"unshare", "--time", "--monotonic", "0", "./app", "quit"});
  EXPECT_GT(Report()["main"].wall_ns, 50'000'000);
  EXPECT_LT(Report()["main"].wall_ns, 1000'000'000'000);
}

TEST_F(NoLossTest, AClearedEnvironmentIsNamed) {
  EXPECT_TRUE(Contains(Callspan({"run", "env", "-i", "./app"}).err, "cleared the CALLSPAN_"));
}

TEST_F(NoLossTest, TheGatePassesOnlyRunsThatEndedWell) {
  Succeed(RunTo("base.cspan") + Strings{"./app", "nap"});
  const struct {
    Strings arguments;
    int status;
    const char* verdict;
  } cases[] = {
      {{"./app", "quit"}, 4, "No verdict: a run did not finish."},
      {{"./app", "fail"}, 4, "No verdict: a run failed."},
      {{"./app", "abort"}, 4, "No verdict: a run failed."},
      {{"sh", "-c", "./app abort; true"}, 4, "No verdict: a run did not finish."},
      {{"--duration=20ms", "./app", "nap"}, 4, "No verdict: a run was cut short."},
      {{"./app"}, 0, "No regression"},
  };
  const Strings gate = {"diff", "--metric=calls", "--fail-over=10%"};
  for (const auto& [arguments, status, verdict] : cases) {
    Execute(RunTo(kRecording) + arguments);
    const Outcome outcome = Callspan(gate + Strings{"base.cspan", kRecording});
    EXPECT_EQ(outcome.exit_code, status) << outcome;
    EXPECT_TRUE(Contains(outcome.out, verdict));
  }
  // A program may always leave by _exit.
  Succeed(RunTo(kRecording) + Strings{"./app", "quit"});
  EXPECT_TRUE(Callspan(gate + Strings{kRecording, kRecording}).ok());

  dir().Write("cut.cspan", dir().Read("base.cspan").substr(0, 1024));
  const Outcome cut = Callspan(gate + Strings{"base.cspan", "cut.cspan"});
  EXPECT_EQ(cut.exit_code, 3) << cut;
  EXPECT_TRUE(Contains(cut.out, "a recording is damaged"));
}

}  // namespace
}  // namespace callspan::test
