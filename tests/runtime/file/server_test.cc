// SPDX-License-Identifier: Apache-2.0
// What daemons do to themselves neither hurts them nor goes missing in silence.
#include <unistd.h>

#include <filesystem>
#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// Each letter of the argument is a step.
constexpr char kServer[] = R"(
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void serve(void) {}
void deep(void) { serve(); }
int main(int argc, char** argv) {
  int failed = 0;
  for (const char* step = argv[1]; *step; ++step) {
    if (*step == 'f' && fork() != 0) return wait(&failed) < 0 || failed != 0;
    if (*step == 'r') failed |= chroot("jail") || chdir("/");
    if (*step == 'u') failed |= setgid(65534) || setuid(65534);
    if (*step == 'n') failed |= unshare(CLONE_NEWNET | CLONE_NEWNS);
    if (*step == 'c') closefrom(3);
    if (*step == '2') failed |= close(2) || open("data", O_WRONLY | O_CREAT, 0644) != 2;
    if (*step == 'e') failed |= system("env -i ./server s");
    if (*step == 't') failed |= close(creat("test.cspan", 0644));
    if (*step == 'x') exit(3);
    if (*step == 'd') deep();
    for (int i = 0; *step == 's' && i < 50; ++i) serve();
  }
  return failed;
}
)";

class ServerTest : public EndToEndTest {
 protected:
  void SetUp() override {
    Compile("server.c", kServer);
    Succeed({"mkdir", "jail"});
  }

  static Strings RunOf(const Strings& words) {
    return Strings{CallspanPath(), "run", "-o", kRecording} + words;
  }
  bool MayConfine() const { return Execute({"./server", "nru"}).ok(); }
  bool JailIsEmpty() const { return std::filesystem::is_empty(dir().Path("jail")); }
  bool SaysNothingWasLost() const {
    return Callspan({"info", kRecording}).out.find("Nothing was lost") != std::string::npos;
  }
};

TEST_F(ServerTest, AWarningNeverLandsInAFileThatTookDescriptorTwo) {
  const Strings few_paths = {"CALLSPAN_MAX_PATHS=1"};
  EXPECT_EQ(Record({"./server", "2d"}, few_paths).err, "");
  EXPECT_EQ(SizeOf("data"), 0);
  EXPECT_EQ(Report().warnings.count("paths_folded"), 1);
  for (const char* steps : {"2d", "c2d"}) {
    EXPECT_TRUE(Contains(Succeed(RunOf({"./server", steps}), few_paths).err, "tree is full"));
    EXPECT_EQ(SizeOf("data"), 0);
  }
  EXPECT_TRUE(
      Contains(Succeed(RunOf({"sh", "-c", "./server d 2>data"}), few_paths).err, "tree is full"));
  EXPECT_EQ(SizeOf("data"), 0);
}

TEST_F(ServerTest, EmptyingTheOutputOfRunHurtsNothing) {
  Succeed(RunOf({"./server", "sts"}));
  EXPECT_EQ(Report().Calls("serve"), 100);
}

TEST_F(ServerTest, RunRecordsConfinedWorkers) {
  if (!MayConfine()) GTEST_SKIP() << "needs root";
  for (const char* steps : {"frs", "fus", "fnrus", "fcrus", "nrufs", "frufs"}) {
    SCOPED_TRACE(steps);
    Succeed(RunOf({"./server", steps}));
    EXPECT_EQ(Report().Calls("serve"), 50);
    EXPECT_EQ(Report().warnings.count("processes_lost"), 0);
    EXPECT_TRUE(JailIsEmpty());
  }
}

TEST_F(ServerTest, AWorkerThatCannotBeRecordedIsStated) {
  if (!MayConfine()) GTEST_SKIP() << "needs root";
  for (const char* steps : {"frs", "fus"}) {
    const std::string folder = std::string(steps) + "/";
    EXPECT_TRUE(
        Contains(Succeed({"./server", steps}, {"CALLSPAN_OUT=" + folder}).err, "callspan run"));
    EXPECT_EQ(Report({folder}).warnings.count("processes_lost"), 1);
  }
  // This one has closed its way to `run`, and can open no other.
  Succeed(RunOf({"./server", "fcnrus"}));
  EXPECT_EQ(Report().warnings.count("processes_lost"), 1);
  EXPECT_TRUE(JailIsEmpty());
}

TEST_F(ServerTest, RunIgnoresARequestWithoutItsKey) {
  const std::string wrong_key =
      "set -- $CALLSPAN_RUN_LINK; CALLSPAN_RUN_LINK=\"$1 $2 1 $4 $5 $6 $7\" exec ./server 2d";
  const Outcome outcome = Succeed(RunOf({"sh", "-c", wrong_key}), {"CALLSPAN_MAX_PATHS=1"});
  EXPECT_FALSE(Contains(outcome.err, "tree is full"));
  EXPECT_EQ(Report().warnings.count("paths_folded"), 1);
}

TEST_F(ServerTest, AProgramWithNoRoomForItsFileIsStated) {
  Succeed(RunOf({"sh", "-c", "./server s; (ulimit -f 1; ./server s)"}));
  EXPECT_EQ(Report().Calls("serve"), 50);
  EXPECT_EQ(Report().warnings.count("processes_lost"), 1);
}

TEST_F(ServerTest, NothingWasLostIsSaidOnlyWhenItIsKnown) {
  Succeed(RunOf({"./server", "s"}));
  EXPECT_EQ(SaysNothingWasLost(), access("/proc/thread-self/children", R_OK) == 0);
  Record({"./server", "e"});
  EXPECT_FALSE(SaysNothingWasLost());
  for (const char* script :
       {"./server s; env -i ./server s; true", "env -i ./server s; exec ./server s"}) {
    Succeed(RunOf({"sh", "-c", script}));
    EXPECT_FALSE(SaysNothingWasLost()) << script;
  }
}

TEST_F(ServerTest, TheGateSeesTheExitStatusWithoutRun) {
  Record({"./server", "sx"});
  const Outcome outcome = Callspan({"diff", "--fail-over=10%", kRecording, kRecording});
  EXPECT_EQ(outcome.exit_code, 4);
  EXPECT_TRUE(Contains(outcome.err, "status 3"));
}

TEST_F(ServerTest, APluginRecordsInAHostThatHasUsedUpItsStaticTls) {
  // As many of these as fit without callspan.
  dir().Write("tls.c", R"(static __thread char block[96] __attribute__((tls_model("initial-exec")));
char* touch(void) { return block; })");
  dir().Write("host.c", R"(
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char** argv) {
  char name[32];
  int count = 0;
  while (count < atoi(argv[1]) && sprintf(name, "./%d.so", count) && dlopen(name, RTLD_NOW)) ++count;
  printf("%d", count);
  ((void (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "work"))();
})");
  Succeed({"sh", "-c",
           "gcc host.c -o host && gcc -shared -fPIC tls.c -o tls && for n in $(seq 0 99); do cp "
           "tls $n.so; done"});
  Compile("plugin.c", "void work(void) {}", {"-shared", "-fPIC"}, "plugin.so");
  const std::string count = Succeed({"./host", "100"}).out;
  const Outcome alone =
      Record({"./host", count}, {"CALLSPAN_RUNTIME=" + BuildPath("lib/callspan/libcallspan.so")});
  EXPECT_TRUE(alone.ok());
  EXPECT_TRUE(Contains(alone.err, "static TLS block. Use `callspan run`"));
  Succeed(RunOf({"./host", count}));
  EXPECT_EQ(Report().Calls("work"), 1);
}

}  // namespace
}  // namespace callspan::test
