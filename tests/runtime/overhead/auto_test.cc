// SPDX-License-Identifier: Apache-2.0
// The default mode: what is exact, what is estimated, and that the views say which.
#include <signal.h>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kProgram[] = R"(
#include <callspan/callspan.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define F __attribute__((noinline))
#define EFFECT __asm__ volatile("" : : "i"(__LINE__) : "memory")
F void nap(void) { usleep(2000); EFFECT; }
F void inner(int rare) { if (rare) nap(); EFFECT; }
F void left(int rare) { inner(rare); EFFECT; }
F void right(int rare) { inner(rare); EFFECT; }
F void churn(void) { for (int i = 0; i < 500000; i++) { left(0); right(0); } EFFECT; }
F void handle(void) { churn(); left(1); EFFECT; }
F void* brief(void* unused) { for (int i = 0; i < 10; i++) left(0); return unused; }
int main(int argc, char** argv) {
  churn();
  for (int i = 0; i < 3; i++) handle();
  right(1);
  if (argc > 1 && strcmp(argv[1], "die") == 0) raise(SIGKILL);
  if (argc > 1 && strcmp(argv[1], "drop") == 0) { callspan_drop(); handle(); }
  if (argc > 1 && strcmp(argv[1], "pause") == 0) { callspan_stop(); churn(); callspan_start(); churn(); }
  pthread_t thread;
  if (argc > 1 && strcmp(argv[1], "thread") == 0) { pthread_create(&thread, 0, brief, 0); pthread_join(thread, 0); }
})";

class AutoTest : public EndToEndTest {
 protected:
  void SetUp() override { program_ = Compile("app.c", kProgram, {"-O2", "-pthread"}); }

  Outcome Play(const Strings& arguments = {}, const Strings& variables = {}) const {
    return Record(Strings{program_} + arguments, variables);
  }

 private:
  std::string program_;
};

const CallCounts kCalls = {{"main", 1},         {"churn", 4},         {"handle", 3},
                           {"left", 2'000'003}, {"right", 2'000'001}, {"inner", 4'000'004},
                           {"nap", 4}};

TEST_F(AutoTest, IsTheDefaultAndCountsEachFunctionExactly) {
  EXPECT_EQ(Play().err, "");
  const Results report = Report();
  EXPECT_EQ(report.mode, "auto");
  EXPECT_EQ(report.CallsByName(), kCalls);
  for (const Row& row : report.rows) EXPECT_TRUE(row.calls_exact) << row.name;
  EXPECT_EQ(report["nap"].timing, "measured");
  EXPECT_GE(report["nap"].wall_ns, 7'900'000);
  EXPECT_EQ(report["inner"].timing, "mixed");
}

TEST_F(AutoTest, CountsSurviveSigkill) {
  EXPECT_EQ(Play({"die"}).signal, SIGKILL);
  EXPECT_EQ(Report().CallsByName(), kCalls);
}

TEST_F(AutoTest, ATimedCallShowsUnderCallersThatAreOnlyCounted) {
  Play();
  CallCounts paths = Tree().CallsByPath();
  EXPECT_EQ(paths["main;handle;left;inner;nap"], 3);
  EXPECT_EQ(paths["main;right;inner;nap"], 1);
}

// The second copy first runs when the function is already tallied, so it may never call a hook.
TEST_F(AutoTest, EveryCopyOfAFunctionGetsItsSamples) {
  const std::string app = Compile("copies.c", R"(
    volatile int sink;
    __attribute__((noinline)) static void work(int way) {
      for (int i = 0; i < 20; i++) way == 1 ? (sink += i) : (sink ^= i * 3);
    }
    int main(void) {
      for (int i = 0; i < 10000000; i++) work(1);
      for (int i = 0; i < 30000000; i++) work(2);
    })",
                                  {"--callspan-compiler=gcc", "-O3"});
  ASSERT_TRUE(Contains(Succeed({"nm", app}).out, "work.constprop.1"));
  Record({app});
  const Results report = Report();
  EXPECT_EQ(report.Calls("work"), 40'000'000);
  EXPECT_GT(report["work"].self_cpu_ns, report["main"].self_cpu_ns);
}

TEST_F(AutoTest, SharedOutCountsAreMarkedAndAddUp) {
  Play();
  const Results tree = Tree();
  EXPECT_EQ(tree.CallsByName(), kCalls);
  for (const Row& row : tree.rows) {
    EXPECT_EQ(row.calls_exact, row.name != "left" && row.name != "right" && row.name != "inner")
        << row.name;
  }
  const std::string tree_text = Callspan({"tree", kRecording}).out;
  EXPECT_TRUE(Contains(tree_text, "~ Estimated from samples"));
  EXPECT_TRUE(Contains(tree_text, "--mode=count counts each path"));
  // A row that has only some of a function's paths is an estimate too.
  EXPECT_FALSE(Report({"--roots=handle", kRecording})["inner"].calls_exact);
  int estimated_edges = 0;
  const Json graph = Query({"graph", kRecording});
  for (const Json& function : graph["functions"].Items()) {
    for (const Json& edge : function["callees"].Items()) {
      const bool exact = edge["calls_exact"].Bool();
      estimated_edges += exact ? 0 : 1;
      EXPECT_TRUE(exact || edge["timing"].String() != "measured") << edge["name"].String();
    }
  }
  EXPECT_GE(estimated_edges, 2);
}

TEST_F(AutoTest, ExportsSayWhichFiguresAreEstimates) {
  Play();
  const Outcome csv = Callspan({"export", "--format=csv", "--table=tree", kRecording});
  EXPECT_EQ(csv.err, "");
  EXPECT_TRUE(Contains(csv.out, ",calls_exact,timing,self_timing"));
  EXPECT_TRUE(Contains(csv.out, R"(,0,"mixed","mixed")"));
  EXPECT_TRUE(Contains(csv.out, R"(,1,"measured","measured")"));
  EXPECT_TRUE(Contains(Callspan({"export", "--format=folded", kRecording}).err,
                       "the calls of 3 functions were counted"));
}

TEST_F(AutoTest, CountsOnlyWhatIsInSessionsAndNotHidden) {
  Play({}, {"CALLSPAN_ROOTS=handle"});
  EXPECT_EQ(Report().CallsByName(), (CallCounts{{"handle", 3},
                                                {"churn", 3},
                                                {"left", 1'500'003},
                                                {"right", 1'500'000},
                                                {"inner", 3'000'003},
                                                {"nap", 3}}));
  Play({}, {"CALLSPAN_EXCLUDE_SUBTREE=handle"});
  EXPECT_EQ(Report().CallsByName(), (CallCounts{{"main", 1},
                                                {"churn", 1},
                                                {"left", 500'000},
                                                {"right", 500'001},
                                                {"inner", 1'000'001},
                                                {"nap", 1}}));
}

TEST_F(AutoTest, ADepthKeepsEveryPathExact) {
  Play({}, {"CALLSPAN_DEPTH=3"});
  const Results tree = Tree();
  EXPECT_EQ(tree.CallsByPath()["main;churn;left"], 500'000);
  EXPECT_EQ(tree.Calls("inner"), 1);
  for (const Row& row : tree.rows) EXPECT_TRUE(row.calls_exact) << row.name;
}

TEST_F(AutoTest, PausesAndDropsHoldForCountedCalls) {
  Play({"drop"});
  EXPECT_EQ(Report().Calls("inner"), 1'000'001);
  Play({"pause"});
  EXPECT_EQ(Report().Calls("inner"), 5'000'004);
}

TEST_F(AutoTest, ABriefThreadTakesItsCallersFromTheOthers) {
  Play({"thread"});
  CallCounts paths = Tree().CallsByPath();
  EXPECT_EQ(paths["brief;left"], 10);
  EXPECT_EQ(paths["brief;left;inner"], 10);
}

TEST_F(AutoTest, ASmallProgramHasEveryCallTimed) {
  Record({Compile("small.c",
                  "void f(void) {} int main(void) { for (int i = 0; i < 100; i++) f(); }")});
  EXPECT_EQ(Tree()["f"].timing, "measured");
}

TEST_F(AutoTest, TheFunctionsOfManyBriefThreadsStayTimed) {
  Record({Compile("threads.c", R"(
#include <pthread.h>
#include <unistd.h>
void* worker(void* unused) { usleep(2000); return unused; }
int main(void) {
  pthread_t threads[30];
  for (int round = 0; round < 20; round++) {
    for (int i = 0; i < 30; i++) pthread_create(&threads[i], 0, worker, 0);
    for (int i = 0; i < 30; i++) pthread_join(threads[i], 0);
  }
})",
                  {"-pthread"})});
  const Results report = Report();
  EXPECT_EQ(report["worker"].timing, "measured");
  EXPECT_GE(report["worker"].wall_ns, 600 * 1'900'000);
}

TEST_F(AutoTest, FibersThatSwitchOftenCeaseToBeTimed) {
  Record({Compile("fibers.c", R"(
#include <ucontext.h>
ucontext_t scheduler, fiber;
char stack[65536];
void yield(void) { swapcontext(&fiber, &scheduler); }
void body(void) { for (;;) yield(); }
int main(void) {
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){stack, 0, sizeof(stack)};
  makecontext(&fiber, body, 0);
  for (int i = 0; i < 50000; i++) swapcontext(&scheduler, &fiber);
})")});
  const Results report = Report();
  EXPECT_EQ(report["yield"].calls, 50'000);
  EXPECT_NE(report["yield"].timing, "measured");
  EXPECT_EQ(report["main"].timing, "measured");
}

TEST_F(AutoTest, CallsThatWereOpenWhenTheyCeasedToBeTimedDoNotStayOpen) {
  Record({Compile("killed.c", R"(
#include <signal.h>
void leaf(void) {}
int main(void) { for (int i = 0; i < 100000000; i++) leaf(); raise(SIGKILL); })")});
  const Json tree = Query({"tree", kRecording});
  for (const Json& node : tree["nodes"].Items())
    EXPECT_EQ(node["unclosed"].Bool(), node["name"].String() == "main");
}

using ProbeVersionTest = EndToEndTest;

TEST_F(ProbeVersionTest, ObjectsOfAnotherVersionRunUnrecordedWithAMessage) {
  // The records of version 1 had 8 bytes: a gate, and a distance.
  for (const char* record : {".long 0, 64", ".long 99, 64, 0, 0"}) {
    const std::string source =
        std::string(R"(__asm__(".pushsection callspan_functions, \"awR\"\n)") + record +
        R"(\n.popsection"); int main(void) { return 0; })";
    const Outcome outcome = Record({Compile("other.c", source)});
    EXPECT_TRUE(outcome.ok()) << outcome;
    EXPECT_TRUE(Contains(outcome.err, "another version of callspan"));
    EXPECT_EQ(Report().warnings.count("probe_version"), 1);
  }
}

}  // namespace
}  // namespace callspan::test
