// SPDX-License-Identifier: Apache-2.0
// How library calls are found and shown. tests/programs has what they must not disturb.
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kVersionedLibrary[] = R"(
#include <unistd.h>
int old_answer(void) { return 1; }
int new_answer(void) { return 2; }
__asm__(".symver old_answer, answer@V1; .symver new_answer, answer@@V2");
static int three(void) { return 3; }
static void* choose(void) { return three; }
int chosen(void) __attribute__((ifunc("choose")));
void nap(void) { usleep(20000); __asm__ volatile(""); })";

constexpr char kLibraryUser[] = R"(
#include <unistd.h>
int answer(void), first_answer(void), chosen(void);
__asm__(".symver first_answer, answer@V1");
void nap(void);
__attribute__((noinline)) int ask(void) {
  int (*volatile pointer)(void) = chosen;
  return pointer == chosen && answer() == 2 && first_answer() == 1 && chosen() == 3;
}
int main(void) {
  for (int i = 0; i < 5; i++) if (!ask()) return 1;
  nap();
  return 0;
})";

class LibcallsTest : public EndToEndTest {
 protected:
  void BuildPlain(const std::string& name, std::string_view text, const Strings& flags) const {
    dir().Write(name + ".c", text);
    Succeed(Strings{"gcc", "-O1", name + ".c", "-o", name} + flags);
  }

  void BuildVersionedLibrary() const {
    dir().Write("versions",
                "V1 { global: answer; }; V2 { global: answer; chosen; nap; local: *; };");
    BuildPlain("libv.so", kVersionedLibrary, {"-shared", "-fPIC", "-Wl,--version-script=versions"});
  }

  Outcome RunWith(const Strings& options, const Strings& command) const {
    return Succeed(Strings{CallspanPath(), "run", "-o", kRecording} + options + Strings{"--"} +
                   command);
  }
};

constexpr char kDeepRecursion[] = R"(
static int depth, through_library;
static int descend(const void* key, const void* item) {
  if (rand() < 0 || --depth == 0) return 0;
  return through_library ? !bsearch(key, item, 1, 1, descend) : descend(key, item);
}
static void recurse(int levels) { depth = levels; bsearch("", "", 1, 1, descend); }
int main(int argc, char** argv) {
  through_library = argc > 1;
  recurse(2);
  if (through_library) fill_file();
  recurse(60000);
})";

// Walking the stack at each level would take minutes, and meet the limit on CPU time.
TEST_F(LibcallsTest, DeepRecursionTakesLinearTime) {
  std::string callers = "#include <stdlib.h>\n";
  std::string calls;
  for (int i = 0; i < 400; ++i) {
    callers += "static void f" + std::to_string(i) + "(void) { rand(); }\n";
    calls += "f" + std::to_string(i) + "();";
  }
  BuildPlain("app", callers + "static void fill_file(void) {" + calls + "}" + kDeepRecursion,
             {"-O0"});
  const Strings options = {"--libcalls=bsearch,rand", "--mode=time", "--max-size=64K"};
  const Strings limited = {"prlimit", "--cpu=15", "--stack=64000000", "./app"};
  RunWith(options, limited);
  EXPECT_EQ(Report().Calls("rand"), 60002);
  RunWith(options, limited + Strings{"full"});
  EXPECT_EQ(Report().warnings.count("calls_lost"), 1);
}

TEST_F(LibcallsTest, EveryWayOfLinkingIsCountedUnderItsCaller) {
  BuildVersionedLibrary();
  for (const Strings& flags :
       {Strings{"-Wl,-z,lazy"}, Strings{"-Wl,-z,now,-z,relro"}, Strings{"-fuse-ld=mold"},
        Strings{"-fno-plt"}, Strings{"-fno-pic", "-no-pie"}}) {
    SCOPED_TRACE(flags[0]);
    BuildPlain("app", kLibraryUser, flags + Strings{"./libv.so"});
    RunWith({"--libcalls=*", "--mode=time"}, {"./app"});
    const Results tree = Tree();
    CallCounts calls = tree.CallsByPath();
    EXPECT_EQ(calls["ask;answer"], 10);
    EXPECT_EQ(calls["ask;chosen"], 5);
    EXPECT_EQ(calls["main;nap;usleep"], 1);
    EXPECT_GE(tree["usleep"].wall_ns, 19 * kMs);
    EXPECT_LT(tree["usleep"].cpu_ns, 10 * kMs);
    EXPECT_EQ(tree["main"].timing, "measured");
    EXPECT_EQ(tree.warnings, CallCounts{});
  }
}

TEST_F(LibcallsTest, AnAddressThatIsLoadedOnceIsDivertedUnlessItIsComparedToo) {
  const std::string app = Compile("app.c", R"(
#include <dlfcn.h>
#include <unistd.h>
void* volatile seen;
__attribute__((noinline)) void only_calls(int n) { while (n--) getppid(); }
__attribute__((noinline)) void keeps_it(int n) { while (n--) { getpgrp(); seen = (void*)getpgrp; } }
int main(int argc, char** argv) {
  only_calls(99 + argc);
  keeps_it(99 + argc);
  return seen != dlsym(0, "getpgrp");
})",
                                  {"-O2", "-fno-plt"});
  RunWith({"--libcalls=*"}, {app});
  EXPECT_EQ(Report().Calls("getppid"), 100);
}

TEST_F(LibcallsTest, TheyJoinTheTreeAndTimelineOfAProgramWithProbes) {
  BuildVersionedLibrary();
  const std::string app = Compile("app.c", kLibraryUser, {"-O1", "./libv.so"});
  const Outcome outcome = Record({app}, {"CALLSPAN_LIBCALLS=module:libv.so,usleep",
                                         "CALLSPAN_EXCLUDE=chosen", "CALLSPAN_MODE=trace"});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"main", 1},
                                              {"main;ask", 5},
                                              {"main;ask;answer", 10},
                                              {"main;nap", 1},
                                              {"main;nap;usleep", 1}}));
  EXPECT_EQ(Query({"replay", kRecording})["calls"].Items().size(), 18);
}

TEST_F(LibcallsTest, ALibraryWithProbesIsNotCountedTwice) {
  Compile("probed.c", "int one(void) { return 1; }", {"-shared", "-fPIC"}, "libprobed.so");
  const std::string app = Compile(
      "app.c", "int one(void); int main(void) { return one() - one(); }", {"./libprobed.so"});
  RunWith({"--libcalls=*"}, {app});
  EXPECT_EQ(Report().Calls("one"), 2);
}

TEST_F(LibcallsTest, LibrariesThatAreLoadedLaterAreFollowed) {
  constexpr char kPlugin[] = R"(
#include <unistd.h>
__attribute__((constructor)) void at_load(void) { getppid(); getuid(); }
void NAME(void) { getppid(); getuid(); })";
  BuildPlain("a.so", kPlugin, {"-shared", "-fPIC", "-DNAME=in_a"});
  BuildPlain("b.so", kPlugin, {"-shared", "-fPIC", "-DNAME=in_b"});
  // The loader finds them only by the run path of dlopen's caller.
  BuildPlain("app", R"(
#include <dlfcn.h>
int main(void) {
  for (int i = 0; i < 6; i++) {
    void* plugin = dlopen(i % 2 ? "b.so" : "a.so", RTLD_LAZY);
    if (!plugin) return 1;
    ((void (*)(void))dlsym(plugin, i % 2 ? "in_b" : "in_a"))();
    dlclose(plugin);
  }
})",
             {"-Wl,-rpath,$ORIGIN"});
  RunWith({"--libcalls=getppid,dlopen"}, {"./app"});
  CallCounts calls = Tree().CallsByPath();
  EXPECT_EQ(calls["main;dlopen"], 6);
  EXPECT_EQ(calls["in_a;getppid"], 3);
  EXPECT_EQ(calls["in_b;getppid"], 3);
  EXPECT_EQ(Report().Calls("getppid"), 12);

  // Without the preloaded runtime, the constructors' calls come too early.
  Record({CompileFile(dir().Path("app.c"), {"-Wl,-rpath,$ORIGIN"})}, {"CALLSPAN_LIBCALLS=getppid"});
  EXPECT_EQ(Report().Calls("getppid"), 6);
}

TEST_F(LibcallsTest, TheBudgetStopsTimingHotCallsAndKeepsTheirCount) {
  constexpr char kHot[] = R"(
#include <string.h>
char text[2] = "a";
int main(void) {
  for (int i = 0; i < 3000000; i++) { __asm__ volatile("" ::: "memory"); if (!strlen(text + i % 2) != i % 2) return 1; }
  return 0;
})";
  BuildPlain("plain", kHot, {"-fno-builtin"});
  for (const std::string& app :
       {std::string("./plain"), Compile("app.c", kHot, {"-fno-builtin"})}) {
    RunWith({"--libcalls=strlen"}, {app});
    const Results tree = Tree();
    EXPECT_EQ(tree.CallsByPath()["main;strlen"], 3000000) << app;
    EXPECT_NE(tree["strlen"].timing, "measured") << app;
  }
}

TEST_F(LibcallsTest, AHandlerMayMakeCallsWhileOthersAreUnderWay) {
  BuildPlain("app", R"(
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
long labs(long);
volatile long in_handler, in_main;
void handle(int signal) { in_handler += labs(-1); }
int main(void) {
  signal(SIGALRM, handle);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
  while (in_handler < 300) in_main += labs(-1);
  signal(SIGALRM, SIG_IGN);
  printf("%ld", in_handler + in_main);
})",
             {"-fno-builtin"});
  for (const char* mode : {"--mode=auto", "--mode=time", "--mode=trace"}) {
    const Outcome outcome = RunWith({"--libcalls=*", mode}, {"./app"});
    EXPECT_EQ(Report().Calls("labs"), std::stoll(outcome.out)) << mode;
  }
}

TEST_F(LibcallsTest, ANameThatNoProgramImportsIsReportedOnce) {
  BuildPlain("app", "#include <unistd.h>\nint main(void) { return getpgrp() == 0; }", {});
  const Outcome outcome =
      RunWith({"--libcalls=getpgrp,frobnicate"}, {"sh", "-c", "/bin/true; ./app; :"});
  constexpr std::string_view kMessage = "matches no function that is imported";
  EXPECT_TRUE(Contains(outcome.err, "\"frobnicate\" " + std::string(kMessage)));
  EXPECT_EQ(outcome.err.find(kMessage), outcome.err.rfind(kMessage));
  EXPECT_EQ(Report().warnings["unmatched_selector"], 1);
}

TEST_F(LibcallsTest, ConstructorsOfLibrariesThatLoadWithTheProgramAreSeen) {
  BuildPlain("libearly.so", R"(
#include <pthread.h>
#include <unistd.h>
pthread_mutex_t early_lock = PTHREAD_MUTEX_INITIALIZER;
int group;
__attribute__((constructor)) static void prepare(void) {
  pthread_mutex_lock(&early_lock);
  group = getpgrp();
  pthread_mutex_unlock(&early_lock);
})",
             {"-shared", "-fPIC", "-pthread"});
  BuildPlain("app", "extern int group; int main(void) { return group < 0; }", {"./libearly.so"});
  RunWith({"--libcalls=getpgrp"}, {"./app"});
  EXPECT_EQ(Tree().CallsByPath()["prepare;getpgrp"], 1);
  RunWith({"--locks"}, {"./app"});
  EXPECT_EQ(Query({"locks", kRecording})["locks"].Items().at(0)["name"].String(), "early_lock");
}

TEST_F(LibcallsTest, AStaticProgramGetsTheRemedy) {
  constexpr char kEmpty[] = "int main(void) { return 0; }";
  BuildPlain("plain", kEmpty, {"-static"});
  for (const std::string& app : {std::string("./plain"), Compile("app.c", kEmpty, {"-static"})}) {
    const Outcome outcome = RunWith({"--libcalls=*"}, {app});
    EXPECT_TRUE(Contains(outcome.err, "is linked statically"));
    EXPECT_TRUE(Contains(outcome.err, "Link it without -static"));
  }
}

}  // namespace
}  // namespace callspan::test
