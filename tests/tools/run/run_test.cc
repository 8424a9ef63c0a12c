// SPDX-License-Identifier: Apache-2.0
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// `fork` starts a child that ends first. `daemon` starts one that goes on until the file `stop`
// exists, and `wait` does that itself.
constexpr char kProgram[] = R"(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
void work(void) {}
void rest(void) {}
void hang(void) {
  printf("ready\n");
  fflush(stdout);
  pause();
}
void wait_for(const char* file) {
  for (int i = 0; i < 30000 && access(file, F_OK) != 0; ++i) usleep(10000);
}
int main(int argc, char** argv) {
  const char* how = argc > 1 ? argv[1] : "";
  work();
  rest();
  if (!strcmp(how, "fork")) fork() == 0 ? work() : (void)wait(NULL);
  if (!strcmp(how, "abort")) abort();
  if (!strcmp(how, "hang")) hang();
  if (!strcmp(how, "quit")) usleep(200000), _exit(0);
  if (!strcmp(how, "daemon") && fork() != 0) return wait_for("started"), 0;
  if (!strcmp(how, "daemon") || !strcmp(how, "wait")) {
    work();
    fclose(fopen("started", "w"));
    printf("ready\n");
    fflush(stdout);
    wait_for("stop");
  }
  return 0;
}
)";

class RunTest : public EndToEndTest {
 protected:
  void BuildApp() const { Compile("app.c", kProgram); }

  Command RunLine(const Strings& arguments) const {
    return {.arguments = Strings{CallspanPath(), "run"} + arguments, .directory = dir().path()};
  }
  Outcome RunWith(const Strings& arguments) const { return RunCommand(RunLine(arguments)); }

  static void ExpectOneLine(const Outcome& outcome, const std::string& part) {
    EXPECT_TRUE(Contains(outcome.err, part));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome;
  }
};

TEST_F(RunTest, TheNextCommandShowsWhatWasAskedFor) {
  BuildApp();
  for (const auto& [option, view] : {std::pair("--allocations", "report --sort=self-allocations"),
                                     std::pair("--values=work", "calls --function=work")}) {
    const Outcome outcome = RunWith({option, "-o", kRecording, "--", "./app"});
    EXPECT_TRUE(Contains(outcome.err, std::string("next: callspan ") + view + " " + kRecording));
  }
}

TEST_F(RunTest, LeavesOneSelfContainedFileForTheWholeTree) {
  BuildApp();
  const Outcome outcome = RunWith({"--", "sh", "-c", "./app fork && cd / && \"$OLDPWD/app\""});
  ASSERT_TRUE(outcome.ok()) << outcome;
  EXPECT_TRUE(Contains(outcome.err, "wrote callspan.1.cspan (auto mode, 3 processes"));
  EXPECT_TRUE(outcome.err.ends_with("next: callspan report callspan.1.cspan\n")) << outcome;
  Succeed({"rm", "app", "app.c"});
  EXPECT_EQ(dir().List(), Strings{"callspan.1.cspan"});
  EXPECT_EQ(Report({}).Calls("work"), 3);
}

TEST_F(RunTest, NumbersItsFilesAndReplacesANamedOne) {
  BuildApp();
  for (const char* how : {"fork", "plain"}) {
    RunWith({"./app", how});
    RunWith({"-o", "100%%.cspan", "./app", how});
  }
  EXPECT_EQ(dir().List(".cspan"), (Strings{"100%.cspan", "callspan.1.cspan", "callspan.2.cspan"}));
  EXPECT_EQ(Report({"100%.cspan"}).Calls("work"), 1);
}

TEST_F(RunTest, ADirectoryOrAPatternGetsAFileForEachProcess) {
  BuildApp();
  RunWith({"-o", "new dir/", "./app", "fork"});
  EXPECT_EQ(dir().List("", "new dir").size(), 2);
  EXPECT_EQ(Report({"new dir"}).Calls("work"), 2);

  RunWith({"-o", "pids/%p.cspan", "./app", "fork"});
  EXPECT_EQ(dir().List("", "pids").size(), 2);

  RunWith({"-o", "ranks/%h/%r.cspan", "sh", "-c",
           "for r in 0 1; do OMPI_COMM_WORLD_RANK=$r ./app fork; done"});
  char host[256] = {};
  gethostname(host, sizeof(host) - 1);
  EXPECT_EQ(dir().List("", std::string("ranks/") + host), (Strings{"0.cspan", "1.cspan"}));
}

TEST_F(RunTest, OptionsOverrideVariablesAndSelectorsAddUp) {
  BuildApp();
  dir().Write("names", "work\n");
  const Outcome outcome = Callspan({"run", "--mode=Trace", "--include=@names", "--include", "main",
                                    "sh", "-c", "cd /; \"$OLDPWD/app\""},
                                   {"CALLSPAN_INCLUDE=rest", "CALLSPAN_OUT=test.cspan"});
  ASSERT_TRUE(outcome.ok()) << outcome;
  const Results report = Report();
  EXPECT_EQ(report.mode, "trace");
  EXPECT_EQ(report.CallsByName(), (CallCounts{{"main", 1}, {"work", 1}}));
}

TEST_F(RunTest, StreamsAndStatusPassThrough) {
  Command command = RunLine({"sh", "-c", "cat; echo error >&2; exit 42", "--mode=bad"});
  command.input = "input";
  const Outcome outcome = RunCommand(command);
  EXPECT_EQ(outcome.exit_code, 42);
  EXPECT_EQ(outcome.out, "input");
  EXPECT_TRUE(outcome.err.starts_with("error\n")) << outcome;
}

TEST_F(RunTest, TheProgramInheritsTheSameDescriptorsAndSignalState) {
  const Strings ignoring = {"env", "--ignore-signal=CHLD,HUP", "--block-signal=USR1"};
  for (const Strings& probe :
       {Strings{"grep", "^Sig[BI]", "/proc/self/status"}, {"ls", "/proc/self/fd"}}) {
    EXPECT_EQ(Succeed(ignoring + RunLine(probe).arguments).out, Succeed(ignoring + probe).out);
  }
}

TEST_F(RunTest, DiesOfTheProgramsSignalAfterSaving) {
  BuildApp();
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  EXPECT_EQ(RunWith({"-o", kRecording, "./app", "abort"}).signal, SIGABRT);
  EXPECT_EQ(Report().Calls("work"), 1);
}

TEST_F(RunTest, AHangThatIsInterruptedHasItsTime) {
  BuildApp();
  Subprocess run(RunLine({"--mode=trace", "-o", kRecording, "./app", "hang"}));
  ASSERT_TRUE(run.WaitForOutput("ready"));
  usleep(600'000);
  kill(run.pid(), SIGTERM);
  EXPECT_EQ(run.Wait().signal, SIGTERM);
  const Row hang = Report()["hang"];
  EXPECT_GE(hang.wall_ns, 200'000'000);
  EXPECT_LT(hang.cpu_ns, hang.wall_ns / 2);
  const Json call = Query({"calls", "--function=hang", kRecording})["calls"].Items().at(0);
  EXPECT_NEAR(call["wall_ns"].Int(), hang.wall_ns, 1000);
  EXPECT_TRUE(call["unclosed"].Bool());
}

TEST_F(RunTest, ACallThatEndsTheProgramAtOnceHasItsTime) {
  BuildApp();
  EXPECT_TRUE(RunWith({"-o", kRecording, "./app", "quit"}).ok());
  EXPECT_GE(Report()["main"].self_wall_ns, 150'000'000);
}

TEST_F(RunTest, AProgramThatDiesEndsNoEarlierThanItsLastEvent) {
  Record({Compile("dies.c",
                  "#include <unistd.h>\nvoid nap(void) { usleep(1000); }\n"
                  "int main(void) { nap(); _exit(0); }")});
  EXPECT_GE(Query({"info", kRecording})["duration_ns"].Int(), Report()["main"].wall_ns);
}

TEST_F(RunTest, SelectorsMayComeFromAPipe) {
  BuildApp();
  Succeed({"sh", "-c", "echo work | \"$0\" run --include=@/dev/stdin ./app", CallspanPath()});
  EXPECT_EQ(Report({}).Calls("work"), 1);
  EXPECT_EQ(Report({}).Calls("rest"), 0);
}

TEST_F(RunTest, ASelectorFileThatAnotherNamesHoldsInAnyDirectory) {
  BuildApp();
  dir().Write("outer", "main\n@inner\n");
  dir().Write("inner", "work\n");
  EXPECT_TRUE(RunWith({"--include=@outer", "sh", "-c", "cd /; \"$OLDPWD/app\""}).ok());
  EXPECT_EQ(Report({}).CallsByName(), (CallCounts{{"main", 1}, {"work", 1}}));
}

TEST_F(RunTest, ASampledRunDoesNotNeedItsSelectorFile) {
  BuildApp();
  dir().Write("chosen.txt", "main\n");
  EXPECT_TRUE(RunWith({"--mode=sample", "--exclude=@chosen.txt", "./app"}).ok());
  Succeed({"rm", "chosen.txt"});
  EXPECT_EQ(Report({}).warnings.count("selectors_not_applied"), 0);
}

TEST_F(RunTest, DiffWarnsOfACrashedRun) {
  BuildApp();
  RunWith({"-o", "good.cspan", "./app"});
  RunWith({"-o", "crashed.cspan", "./app", "abort"});
  EXPECT_TRUE(Contains(Callspan({"diff", "good.cspan", "crashed.cspan"}).err, "was killed"));
}

TEST_F(RunTest, AGateWithoutNewNamesTheNewestRunUnlessThatIsItsBase) {
  BuildApp();
  RunWith({"-o", "old.cspan", "./app"});
  Succeed({"touch", "-d", "1 minute ago", "old.cspan"});
  const Strings gate = {"diff", "--metric=calls", "--fail-over=10%", "--base", "./old.cspan"};
  const Outcome alone = Callspan(gate);
  EXPECT_EQ(alone.exit_code, 2);
  ExpectOneLine(alone, "--new");

  RunWith({"./app", "fork"});
  const Outcome compared = Callspan(gate);
  EXPECT_EQ(compared.exit_code, 1) << compared;
  EXPECT_TRUE(Contains(compared.err, "the newest run here: callspan.1.cspan\n"));
}

TEST_F(RunTest, AStaleCopyDoesNotHideTheRecording) {
  Record({Compile("saves.c",
                  "#include <callspan/callspan.h>\n#include <unistd.h>\n"
                  "void late(void) {}\n"
                  "int main(void) { callspan_save(\"copy.cspan\"); usleep(20000); late(); }")});
  Succeed({"touch", "-d", "1 minute", "copy.cspan"});
  EXPECT_EQ(Report({}).Calls("late"), 1);
}

TEST_F(RunTest, ALineThatNeverRanHasNoHits) {
  Compile("app.c",
          "int main(int argc, char** argv) {\n  if (argc > 5)\n    return 1;\n  return 0;\n}\n",
          {"--callspan-lines"});
  EXPECT_TRUE(RunWith({"--mode=lines", "./app"}).ok());
  std::map<int64_t, int64_t> hits;
  for (const Json& row : Query({"lines", "--function=main"})["lines"].Items()) {
    hits[row["line"].Int()] = row["hits"].Int();
  }
  EXPECT_EQ(hits.at(3), 0);
  EXPECT_EQ(hits.at(4), 1);
}

TEST_F(RunTest, ForwardsSignals) {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    Subprocess run(RunLine(
        {"sh", "-c", "trap 'exit 7' INT TERM USR1; echo ready; while sleep 0.02; do :; done"}));
    ASSERT_TRUE(run.WaitForOutput("ready"));
    kill(run.pid(), signal);
    EXPECT_EQ(run.Wait().exit_code, 7) << signal;
  }
}

TEST_F(RunTest, ARunningOrKilledRunCanBeRead) {
  BuildApp();
  Subprocess run(RunLine({"-o", kRecording, "./app", "wait"}));
  ASSERT_TRUE(run.WaitForOutput("ready"));
  EXPECT_EQ(Report({}).Calls("work"), 2);
  const Outcome second = RunWith({"-o", kRecording, "./app"});
  EXPECT_TRUE(Contains(second.err, "wrote test." + std::to_string(second.pid) + ".cspan"));

  kill(-run.pid(), SIGKILL);
  run.Wait();
  EXPECT_EQ(Report().Calls("work"), 2);

  const Outcome third = RunWith({"-o", kRecording, "./app"});
  EXPECT_EQ(Report().Calls("work"), 1);
  const std::string kept = "test." + std::to_string(third.pid) + ".cspan.parts";
  EXPECT_TRUE(Contains(third.err, kept));
  EXPECT_EQ(Report({kept}).Calls("work"), 2);
}

TEST_F(RunTest, NamesTheFilesOfChildrenThatOutliveIt) {
  BuildApp();
  const Outcome outcome = RunWith({"-o", kRecording, "./app", "daemon"});
  const Strings parts = dir().List("", "test.cspan.parts");
  kill(-outcome.pid, SIGKILL);
  ASSERT_EQ(parts.size(), 1) << outcome;
  EXPECT_TRUE(Contains(outcome.err, "still recording to test.cspan.parts/" + parts[0]));
  EXPECT_EQ(Report({kRecording, "test.cspan.parts"}).Calls("work"), 2);
}

TEST_F(RunTest, AFailedMergeKeepsThePartsAndTheStatus) {
  BuildApp();
  const Outcome outcome =
      RunWith({"-o", kRecording, "sh", "-c", "./app; mkdir test.cspan; exit 3"});
  EXPECT_EQ(outcome.exit_code, 3);
  ExpectOneLine(outcome, "callspan report test.cspan.parts");
  EXPECT_EQ(Report({"test.cspan.parts"}).Calls("work"), 1);
}

TEST_F(RunTest, ItsOwnFailuresHaveTheStatusesOfEnv) {
  dir().Write("data", "");
  const struct {
    Strings arguments;
    int status;
    const char* message;
  } cases[] = {
      {{}, 125, "name the program"},
      {{"--min-time=5", "touch", "ran"}, 125, "--min-time"},
      {{"--mode=fast", "touch", "ran"}, 125, "fast"},
      {{"--keep=slowest:3", "touch", "ran"}, 125, "CALLSPAN_ROOTS"},
      {{"--include=@missing", "touch", "ran"}, 125, "missing"},
      {{"--no-such-option", "touch", "ran"}, 125, "--no-such-option"},
      {{"./data"}, 126, "Permission denied"},
      {{"./missing"}, 127, "./missing"},
  };
  for (const auto& expected : cases) {
    const Outcome outcome = RunWith(expected.arguments);
    EXPECT_EQ(outcome.exit_code, expected.status) << outcome;
    ExpectOneLine(outcome, expected.message);
  }
  EXPECT_EQ(Callspan({"run", "touch", "ran"}, {"CALLSPAN_DEPTH=deep"}).exit_code, 125);
  EXPECT_EQ(dir().List(), Strings{"data"});
}

TEST_F(RunTest, TheProgramRunsThoughTheOutputIsUnwritable) {
  BuildApp();
  const Outcome outcome = RunWith({"-o", "missing/out.cspan", "sh", "-c", "./app && echo ran"});
  EXPECT_TRUE(outcome.ok());
  EXPECT_EQ(outcome.out, "ran\n");
  ExpectOneLine(outcome, "cannot write missing/out.cspan: No such file or directory");
  EXPECT_EQ(dir().List(), (Strings{"app", "app.c"}));
}

TEST_F(RunTest, DoesNotWriteThroughAnotherUsersLink) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a link away";
  BuildApp();
  dir().Write("precious", "kept");
  Succeed({"sh", "-c", "ln -s precious out.cspan && chown -h 12345 out.cspan"});
  ExpectOneLine(RunWith({"-o", "out.cspan", "./app"}), "another user's symbolic link");
  EXPECT_EQ(dir().Read("precious"), "kept");
}

TEST_F(RunTest, ABuildThatCannotServeTheModeGetsTheRemedy) {
  BuildApp();
  Succeed({"gcc", "app.c", "-o", "plain"});
  Succeed({"gcc", "-static", "app.c", "-o", "static"});
  const std::pair<Strings, const char*> cases[] = {
      {{"./plain"}, "./plain has no probes. Build with `callspan cc`"},
      {{"--mode=sample", "./static"}, "./static is linked statically and has no runtime"},
  };
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = RunWith(arguments);
    EXPECT_TRUE(outcome.ok());
    ExpectOneLine(outcome, message);
  }
  EXPECT_EQ(dir().List(), (Strings{"app", "app.c", "plain", "static"}));
  EXPECT_TRUE(Contains(RunWith({"--mode=lines", "./app"}).err, "--callspan-lines"));
}

TEST_F(RunTest, SamplesAProgramWithoutProbes) {
  dir().Write("spin.c", R"(
#include <time.h>
volatile long sink;
// Longer than a tick: a busy kernel takes the processor away where the clock is read.
void spin(void) { for (int i = 0; i < 30000000; ++i) ++sink; }
int main(void) {
  for (const clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) spin();
}
)");
  Succeed({"gcc", "spin.c", "-o", "spin"});
  Succeed({"gcc", "-fsanitize=address", "spin.c", "-o", "sanitized"});
  for (const char* program : {"./spin", "./sanitized"}) {
    const Outcome outcome = RunWith({"--mode=sample", "-o", kRecording, program});
    ASSERT_TRUE(outcome.ok()) << outcome;
    EXPECT_GT(Report()["spin"].samples, 0) << program;
  }
}

}  // namespace

}  // namespace callspan::test
