// SPDX-License-Identifier: Apache-2.0
// What is particular to the front ends that know functions by address. The hazards that all front
// ends face are in tests/programs.
#include <ostream>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kGcc[] = "--callspan-compiler=gcc";
constexpr char kFunctions[] = "--callspan-frontend=functions";
constexpr char kXray[] = "--callspan-frontend=xray";

constexpr char kMain[] = R"(#define KEEP __attribute__((noinline))
void store(void);
volatile int sink;
KEEP static void leaf(void) { ++sink; }
KEEP void middle(void) { leaf(); leaf(); store(); ++sink; }
int main(void) { middle(); return sink != 4; }
)";
constexpr char kStore[] = "extern volatile int sink;\nvoid store(void) { ++sink; }\n";

const CallCounts& AllPaths() {
  static const CallCounts paths = {
      {"main", 1}, {"main;middle", 1}, {"main;middle;leaf", 2}, {"main;middle;store", 1}};
  return paths;
}

class FrontEndsTest : public EndToEndTest {
 protected:
  std::string BuildApp(const Strings& flags) const {
    return Compile("main.c", kMain, Strings{"-O2", dir().Write("db/store.c", kStore)} + flags);
  }

  CallCounts Paths(const std::string& app, const Strings& variables = {}) const {
    const Outcome outcome = Record({app}, variables);
    EXPECT_TRUE(outcome.ok()) << outcome;
    EXPECT_EQ(outcome.err, "");
    return Tree().CallsByPath();
  }

  Strings Listed(const Strings& arguments, const std::string& field = "name") const {
    Strings values;
    for (const Json& function : Query(Strings{"list"} + arguments)["functions"].Items()) {
      values.push_back(function[field].String());
    }
    return values;
  }
};

struct FrontEnd {
  std::string name;
  Strings flags;
};

void PrintTo(const FrontEnd& front_end, std::ostream* stream) { *stream << front_end.name; }

class EachFrontEndTest : public FrontEndsTest, public testing::WithParamInterface<FrontEnd> {
 protected:
  static Strings Flags() { return GetParam().flags; }

  // The same in a mode that keeps frames in the tree and in one that does not.
  void ExpectPaths(const char* source, const Strings& flags, const CallCounts& paths) const {
    const std::string app = Compile("app.c", source, Strings{"-O2"} + Flags() + flags);
    EXPECT_EQ(Paths(app, {"CALLSPAN_MODE=trace", "CALLSPAN_EXCLUDE=plain_*"}), paths);
    EXPECT_EQ(Paths(app, {"CALLSPAN_MODE=count", "CALLSPAN_EXCLUDE=plain_*"}), paths);
  }
};

TEST_P(EachFrontEndTest, SelectsAndListsTheSameFunctions) {
  const std::string app = BuildApp(Flags());
  EXPECT_EQ(Paths(app), AllPaths());
  EXPECT_TRUE(Report()["store"].file.ends_with("/db/store.c"));
  EXPECT_EQ(Report()["store"].line, 2);
  EXPECT_EQ(Listed({app}), (Strings{"leaf", "main", "middle", "store"}));

  const std::string selectors = "leaf,file:" + dir().Path("db");
  EXPECT_EQ(Paths(app, {"CALLSPAN_INCLUDE=" + selectors}), (CallCounts{{"leaf", 2}, {"store", 1}}));
  EXPECT_EQ(Listed({app, selectors}), (Strings{"leaf", "store"}));
  EXPECT_EQ(Paths(app, {"CALLSPAN_EXCLUDE_SUBTREE=middle"}), (CallCounts{{"main", 1}}));
  EXPECT_EQ(Paths(app, {"CALLSPAN_ROOTS=middle", "CALLSPAN_DEPTH=1"}), (CallCounts{{"middle", 1}}));
}

TEST_P(EachFrontEndTest, AStrippedProgramNeedsItsOwnDebugFile) {
  const std::string app = BuildApp(Flags() + Strings{"-gdwarf-4"});
  Succeed({"objcopy", "--only-keep-debug", app, "app.debug"});
  Succeed({"objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", app});
  EXPECT_EQ(Paths(app, {"CALLSPAN_INCLUDE=leaf,file:store.c"}),
            (CallCounts{{"leaf", 2}, {"store", 1}}));
  EXPECT_EQ(Listed({app}).size(), 4);

  Compile("other.c", "void other(void) {}\nint main(void) { other(); }", Flags(), "app.debug");
  const Outcome outcome = Record({app}, {"CALLSPAN_EXCLUDE=leaf,file:store.c"});
  EXPECT_TRUE(Contains(outcome.err, "put its debug file beside it"));
  EXPECT_TRUE(Contains(outcome.err, "has no line table"));
  int64_t calls = 0;
  for (const Row& row : Report().rows) {
    EXPECT_TRUE(row.name.starts_with("main+0x")) << row.name;
    calls += row.calls;
  }
  EXPECT_EQ(calls, 5);
}

TEST_P(EachFrontEndTest, ALargerFrameAfterLongjmpIsNoCallee) {
  ExpectPaths(R"(#include <setjmp.h>
#define KEEP __attribute__((noinline))
jmp_buf back;
volatile int sink;
KEEP void jump(void) { longjmp(back, 1); }
KEEP void other(void) { longjmp(back, 1); }
KEEP void large(void) { volatile char pad[20000]; pad[0] = 1; sink = pad[0]; }
KEEP void plain_call(void) { volatile char pad[300]; pad[0] = 1; large(); sink = pad[0]; }
void (*volatile next)(void);
int main(void) {
  if (!setjmp(back)) jump();
  large();
  if (!setjmp(back)) jump();
  plain_call();
  for (volatile int i = 0; i < 4; ++i) {
    next = i < 2 ? jump : other;
    if (!setjmp(back)) next();
  }
})",
              {}, {{"main", 1}, {"main;jump", 4}, {"main;large", 2}, {"main;other", 2}});
}

TEST_P(EachFrontEndTest, AFiberMayRunOnALocalArray) {
  const std::string app = Compile("app.c", R"(#include <ucontext.h>
#define KEEP __attribute__((noinline))
ucontext_t home, fiber;
volatile int sink;
KEEP void inside(void) { ++sink; }
KEEP void outside(void) { ++sink; }
KEEP void suspend(void) { swapcontext(&fiber, &home); inside(); ++sink; }
KEEP void body(void) { suspend(); suspend(); ++sink; }
KEEP void resume(void) { swapcontext(&home, &fiber); outside(); ++sink; }
int main(void) {
  char stack[65536];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &home;
  makecontext(&fiber, body, 0);
  for (int i = 0; i < 3; ++i) resume();
  return 0;
})",
                                  Strings{"-O2"} + Flags());
  CallCounts paths = Paths(app);
  EXPECT_EQ(paths["main;resume;outside"], 3);
  // A known failure, listed in docs/internals/hooks.md: with hooks, the fiber shows at the top.
  // This fails once that is mended.
  const bool loses_its_caller = GetParam().name != "Xray";
  EXPECT_EQ(paths[loses_its_caller ? "body;suspend;inside" : "main;body;suspend;inside"], 2);
}

TEST_P(EachFrontEndTest, RecordingMayBeginInsideCalls) {
  const std::string app = Compile("app.c", R"(#include <callspan/callspan.h>
#define KEEP __attribute__((noinline))
volatile int sink;
KEEP void leaf(void) { ++sink; }
KEEP void descend(int depth) { depth ? descend(depth - 1) : (void)callspan_start(); leaf(); ++sink; }
int main(void) { leaf(); descend(3); return 0; })",
                                  Strings{"-O2"} + Flags());
  Succeed({app});
  EXPECT_EQ(Tree({}).CallsByPath(), (CallCounts{{"leaf", 4}}));
}

INSTANTIATE_TEST_SUITE_P(, EachFrontEndTest,
                         testing::Values(FrontEnd{"Gcc", {kGcc, kFunctions}},
                                         FrontEnd{"Clang", {kFunctions}},
                                         FrontEnd{"Xray", {kXray}}),
                         [](const auto& info) { return info.param.name; });

TEST_F(FrontEndsTest, AllMixInOneProgram) {
  const auto part = [&](const std::string& name, const std::string& callee, const Strings& flags,
                        const std::string& output) {
    return Compile(
        name + ".c",
        "void " + callee + "(void);\nint " + name + "(void) { " + callee + "(); return 0; }", flags,
        output);
  };
  const std::string library =
      Compile("d.c", "void d(void) {}", {kXray, "-shared", "-fPIC"}, "libd.so");
  const std::string app =
      part("main", "a",
           {part("a", "b", {kGcc, kFunctions, "-c"}, "a.o"), part("b", "c", {kXray, "-c"}, "b.o"),
            part("c", "d", {"-c"}, "c.o"), library},
           "app");
  EXPECT_EQ(
      Paths(app),
      (CallCounts{
          {"main", 1}, {"main;a", 1}, {"main;a;b", 1}, {"main;a;b;c", 1}, {"main;a;b;c;d", 1}}));
  EXPECT_EQ(Listed({app}, "frontend"), (Strings{"functions", "xray", "pass", "pass"}));
}

TEST_F(FrontEndsTest, BuildTimeSelectorsNeedAPlugin) {
  for (const char* front_end : {kFunctions, kXray}) {
    const std::string app = BuildApp({front_end, "--callspan-exclude=middle,file:db/"});
    EXPECT_EQ(Listed({app}), (Strings{"leaf", "main"}));
    EXPECT_EQ(Paths(app), (CallCounts{{"main", 1}, {"main;leaf", 2}}));
  }
  EXPECT_TRUE(
      Contains(Callspan({"cc", kGcc, kFunctions, "--callspan-exclude=middle", "main.c"}).err,
               "CALLSPAN_EXCLUDE"));
}

TEST_F(FrontEndsTest, OnlySelectedSledsArePatched) {
  const std::string app = Compile("app.c", R"(#include <stdio.h>
void chosen(void) {}
void other(void) {}
int main(void) { printf("%x %x", *(unsigned char*)chosen, *(unsigned char*)other); })",
                                  {kXray});
  EXPECT_EQ(Succeed({app}).out, "eb eb");
  EXPECT_EQ(Record({app}, {"CALLSPAN_INCLUDE=chosen"}).out, "e8 eb");
}

// Before version 19, Clang puts a sled between the comparison and the jump.
TEST_F(FrontEndsTest, SledsKeepTheConditionOfATailCall) {
  const std::string clang =
      Execute({"bash", "-c", "type -P clang-{14..18} | head -n 1 | tr -d '\\n'"}).out;
  ASSERT_NE(clang, "") << "install a Clang older than 19";
  const std::string app = Compile("app.c", R"(int taken;
__attribute__((noinline)) void hit(void) { ++taken; }
__attribute__((noinline)) void maybe(int x) { if (x == 7) hit(); }
int main(int count, char** words) {
  for (int i = 0; i < 100 * count; ++i) maybe(i);
  return taken != 1;
})",
                                  {kXray, "--callspan-compiler=" + clang, "-Os"});
  EXPECT_EQ(Paths(app)["main;maybe"], 100);
  EXPECT_EQ(Report()["hit"].calls, 1);
}

TEST_F(FrontEndsTest, AdviceUnderHooksNamesThePluginAndNoBuildOption) {
  const std::string app = Compile("app.c", R"(volatile int sink;
void leaf(void) { ++sink; }
int main(void) { for (int i = 0; i < 1000000; ++i) leaf(); })",
                                  {kGcc, kFunctions});
  Paths(app, {"CALLSPAN_MODE=time"});
  EXPECT_TRUE(Contains(Callspan({"report", kRecording}).out, "gcc-N-plugin-dev"));
  const std::string advice = Callspan({"advise", kRecording, "-o", "hot.txt"}).out;
  EXPECT_TRUE(Contains(advice, "--callspan-frontend=pass"));
  EXPECT_FALSE(Contains(advice, "--callspan-exclude"));
}

TEST_F(FrontEndsTest, GccHooksInlinedCallsButNotTheLibrarys) {
  const std::string app = Compile("app.cc", R"(#include <vector>
volatile int sink;
static inline void inner() { std::vector<int> numbers(sink); sink = numbers.size(); }
static inline void outer(int depth) { inner(); if (depth) outer(depth - 1); }
int main() { outer(1); inner(); })",
                                  {"--callspan-compiler=g++", kFunctions, "-O3"});
  EXPECT_EQ(Paths(app), (CallCounts{{"main", 1},
                                    {"main;inner", 1},
                                    {"main;outer", 1},
                                    {"main;outer;inner", 1},
                                    {"main;outer;outer", 1},
                                    {"main;outer;outer;inner", 1}}));
}

TEST_F(FrontEndsTest, CodeWithoutUnwindTablesIsRecorded) {
  EXPECT_EQ(
      Paths(BuildApp({kGcc, kFunctions, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables"})),
      AllPaths());
}

TEST_F(FrontEndsTest, AFunctionThatTheHostOverridesKeepsItsName) {
  dir().Write("shared.h", "inline int twice(int x) { return 2 * x; }\nint work(int x);\n");
  const std::string library =
      Compile("work.cc", "#include \"shared.h\"\nint work(int x) { return twice(x); }",
              {"--callspan-compiler=g++", kFunctions, "-O2", "-shared", "-fPIC"}, "libwork.so");
  dir().Write("host.cc",
              "#include \"shared.h\"\nint main() { int (*volatile call)(int) = work; return "
              "call(1) - twice(1); }");
  Succeed({"g++", "-fno-pie", "-no-pie", "host.cc", library, "-o", "host"});
  EXPECT_EQ(Paths("./host"), (CallCounts{{"work", 1}, {"work;twice", 1}}));
}

TEST_F(FrontEndsTest, AProgramKeepsItsOwnHooks) {
  const std::string app = Compile("app.c", R"(#define PLAIN __attribute__((no_instrument_function))
int entries;
PLAIN void __cyg_profile_func_enter(void* function, void* site) { ++entries; }
PLAIN void __cyg_profile_func_exit(void* function, void* site) {}
int main(void) { return entries != 1; })",
                                  {kGcc, kFunctions});
  const Outcome outcome = Record({app});
  EXPECT_TRUE(outcome.ok()) << outcome;
  EXPECT_TRUE(Contains(outcome.err, "defines __cyg_profile_func_enter itself"));
}

TEST_F(FrontEndsTest, ListShowsRolesAndQuotesTypos) {
  const std::string app = BuildApp({"--callspan-lines=leaf"});
  EXPECT_EQ(Listed({app, "--roots=middle", "--exclude=main", "--exclude-subtree=store"}, "role"),
            (Strings{"recorded", "root", "hidden"}));
  const Outcome outcome = Callspan({"list", app}, {"CALLSPAN_INCLUDE=leaf,laef"});
  EXPECT_EQ(outcome.out,
            "function  source    probes\n"
            "leaf      main.c:4  pass, lines\n"
            "1 of 4 with probes selected\n");
  EXPECT_TRUE(Contains(outcome.err, "\"laef\" matches no function"));
}

TEST_F(FrontEndsTest, ListRefusesWhatItCannotRead) {
  const std::vector<std::pair<Strings, std::string>> cases = {
      {{}, "name a program"},
      {{"missing"}, "No such file"},
      {{dir().Write("script", "#!/bin/sh\n")}, "not an ELF file"},
      {{Compile("store.c", kStore, {"-c"}, "store.o")}, "link it first"},
      {{"/bin/true"}, "has no probes"},
      {{"/bin/true", "f("}, "unpaired bracket"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = Callspan(Strings{"list"} + arguments);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(Contains(outcome.err, message));
  }
}

}  // namespace
}  // namespace callspan::test
