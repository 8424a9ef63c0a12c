// SPDX-License-Identifier: Apache-2.0
// Whoever starts `callspan run` sees what they would of the program itself.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// Counts the signal SIGRTMIN, of which none merges with another, until SIGRTMIN + 1 comes. With an
// argument it first leaves its process group.
constexpr char kCounter[] = R"(
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char** argv) {
  sigset_t both;
  sigemptyset(&both);
  sigaddset(&both, SIGRTMIN);
  sigaddset(&both, SIGRTMIN + 1);
  sigprocmask(SIG_BLOCK, &both, NULL);
  if (argc > 1) setpgid(0, 0);
  dprintf(1, "ready\n");
  int count = 0;
  while (sigwaitinfo(&both, NULL) == SIGRTMIN) ++count;
  return count;
}
)";

class InvisibleTest : public EndToEndTest {
 protected:
  Command RunLine(const Strings& command) const {
    return {.arguments = Strings{CallspanPath(), "run", "--"} + command, .directory = dir().path()};
  }

  // The signal that stops the process, or zero if it ends instead.
  static int AwaitStop(int pid) {
    siginfo_t info = {};
    waitid(P_PID, pid, &info, WSTOPPED | WEXITED | WNOWAIT);
    return info.si_code == CLD_STOPPED ? info.si_status : 0;
  }
};

TEST_F(InvisibleTest, ASignalArrivesOnceWhetherItIsSentToRunOrToItsGroup) {
  const std::string counter = Compile("counter.c", kCounter);
  for (const Strings& command : {Strings{counter}, {counter, "leave"}}) {
    Subprocess run(RunLine(command));
    ASSERT_TRUE(run.WaitForOutput("ready"));
    for (const int receiver : {-run.pid(), run.pid(), -run.pid(), -run.pid(), run.pid()}) {
      kill(receiver, SIGRTMIN);
    }
    kill(run.pid(), SIGRTMIN + 1);
    EXPECT_EQ(run.Wait().exit_code, 5) << command.back();
  }
}

TEST_F(InvisibleTest, ASignalToTheParentReachesTheStarter) {
  const Outcome outcome =
      Succeed({"sh", "-c", "trap 'echo told' USR1; \"$0\" run sh -c 'kill -USR1 $PPID'; echo end",
               CallspanPath()});
  EXPECT_EQ(outcome.out, "told\nend\n");
}

TEST_F(InvisibleTest, StopsWithTheProgramAndGoesOnWithIt) {
  for (const bool by_own_pid : {false, true}) {
    Subprocess run(RunLine({"sh", "-c", "echo $$; kill -TSTP $$; exit 7"}));
    ASSERT_EQ(AwaitStop(run.pid()), SIGTSTP);
    kill(by_own_pid ? std::stoi(run.Output()) : run.pid(), SIGCONT);
    EXPECT_EQ(run.Wait().exit_code, 7);
  }
}

TEST_F(InvisibleTest, DoesNotStopIfTheProgramDoesNot) {
  Subprocess run(RunLine({"sh", "-c", "trap 'exit 7' TSTP; echo ready; while :; do :; done"}));
  ASSERT_TRUE(run.WaitForOutput("ready"));
  kill(-run.pid(), SIGTSTP);
  EXPECT_EQ(AwaitStop(run.pid()), 0);
}

// The program ends only after its reader has seen the end of the pipe.
TEST_F(InvisibleTest, WhatTheProgramClosesIsClosed) {
  for (const std::string descriptor : {"1", "2", "5"}) {
    const std::string script = "\"$0\" run sh -c 'exec " + descriptor +
                               ">&-; for i in $(seq 2000); do test -e seen" + descriptor +
                               " && exit; sleep 0.01; done; touch late' 9>&1 >/dev/null " +
                               descriptor + ">&9 9>&- | { cat; touch seen" + descriptor + "; }";
    Succeed({"sh", "-c", script, CallspanPath()});
    EXPECT_EQ(dir().List("late"), Strings{}) << descriptor;
  }
}

TEST_F(InvisibleTest, KillingRunKillsTheProgram) {
  Succeed({"sh", "-c", "\"$0\" run sh -c 'kill -KILL $PPID; sleep 20 >&-; touch late' | cat",
           CallspanPath()});
  EXPECT_EQ(dir().List("late"), Strings{});
}

// musl's loader, and glibc's, refuse to start a program if a preloaded library lacks any of these.
TEST_F(InvisibleTest, ThePreloadRequiresNoSymbolAndNoVersion) {
  const std::string library = BuildPath("lib/callspan/libcallspan.so");
  const std::string imports = Succeed({"nm", "--dynamic", "--undefined-only", library}).out;
  EXPECT_TRUE(Contains(imports, " w _dl_find_object\n"));
  EXPECT_FALSE(Contains(imports, " U "));
  EXPECT_FALSE(Contains(Succeed({"readelf", "--dynamic", library}).out, "VERNEED"));
}

// A copy of the runtime that asks for a function under a name that this glibc lacks.
TEST_F(InvisibleTest, AProgramRunsWhereTheRuntimeCannot) {
  Succeed({"sh", "-c", "LC_ALL=C sed s/renameat2/renameat9/ \"$0\" > old.so",
           BuildPath("lib/callspan/libcallspan.so")});
  dir().Write("threads.c",
              "#include <pthread.h>\nvoid* go(void* p) { return p; }\n"
              "int main(void) { pthread_t t; pthread_create(&t, 0, go, 0); "
              "return pthread_join(t, 0); }");
  Succeed({"gcc", "threads.c", "-o", "threads"});
  const Outcome outcome = Succeed({"./threads"}, {"LD_PRELOAD=./old.so", "CALLSPAN_MODE=sample"});
  EXPECT_TRUE(Contains(outcome.err, "It runs unrecorded"));
  EXPECT_EQ(dir().List(".cspan"), Strings{});
}

// The same without what glibc has gained since 2.28. tests/trials/old_system.sh uses the real one.
TEST_F(InvisibleTest, SamplesHaveWholeStacksWithAnOldLoader) {
  Succeed({"sh", "-c",
           "LC_ALL=C sed 's/_dl_find_object/_dl_find_absent/; s/single_threaded/absent_threaded/' "
           "\"$0\" > old.so",
           BuildPath("lib/callspan/libcallspan.so")});
  dir().Write("plugin.c",
              "#include <time.h>\nvoid spin(void) { while (clock() < 200000) for (volatile int i = "
              "0; i < 99999; ++i); }");
  dir().Write(
      "host.c",
      "#include <dlfcn.h>\n"
      "int main(void) { ((void (*)(void))dlsym(dlopen(\"./plugin.so\", 2), \"spin\"))(); }");
  Succeed({"gcc", "-shared", "-fPIC", "plugin.c", "-o", "plugin.so"});
  Succeed({"gcc", "host.c", "-o", "host"});
  Record({"./host"}, {"LD_PRELOAD=./old.so", "CALLSPAN_MODE=sample"});
  const Results report = Report();
  EXPECT_GT(report["spin"].samples, 100);
  EXPECT_GE(report["_start"].samples, report["spin"].samples);
}

}  // namespace
}  // namespace callspan::test
