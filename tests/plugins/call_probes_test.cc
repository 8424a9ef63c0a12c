// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <string>

#include "tests/plugins/plugin_fixture.h"

namespace callspan::test {
namespace {

constexpr char kNested[] = R"(
#define KEEP __attribute__((noinline))
volatile int sink;
KEEP void leaf(void) { sink++; }
static void small(void) { leaf(); sink++; }
KEEP void outer(void) { small(); sink++; }
int main(void) { outer(); outer(); return 0; }
)";
const CallCounts kNestedPaths = {{"main", 1}, {"main;outer", 2}, {"main;outer;leaf", 2}};

using FunctionFilterTest = PluginFixture;
CALLSPAN_PLUGIN_SUITE(FunctionFilterTest);
using ClangPluginTest = PluginFixture;
CALLSPAN_PLUGIN_SUITE_OF(ClangPluginTest, Family::kClang);

TEST_P(FunctionFilterTest, ProbesWhatInliningLeaves) {
  for (const char* level : {"-O1", "-O3", "-Os"}) {
    EXPECT_EQ(PathsOf(Build("app.c", kNested, {level})), kNestedPaths) << level;
  }
  EXPECT_EQ(PathsOf(Build("app.c", kNested, {"-O0"}))["main;outer;small;leaf"], 2);
}

TEST_P(FunctionFilterTest, HonoursNoInstrumentFunctionEvenInAFileOfNothingElse) {
  const std::string quiet = dir().Write("quiet.c", R"(
void leaf(void);
__attribute__((no_instrument_function)) void quiet(void) { leaf(); }
)");
  for (const char* flag : {"-O0", "-pg"}) {
    const std::string app = Build(
        "app.c", "void quiet(void); void leaf(void) {} int main(void) { quiet(); }", {quiet, flag});
    EXPECT_EQ(PathsOf(app), (CallCounts{{"main", 1}, {"main;leaf", 1}})) << flag;
  }
}

TEST_P(FunctionFilterTest, HonoursSelectors) {
  EXPECT_EQ(PathsOf(Build("app.c", kNested, {"-O2", "--callspan-exclude=out*"})),
            (CallCounts{{"main", 1}, {"main;leaf", 2}}));
  EXPECT_EQ(PathsOf(Build("app.c", kNested,
                          {"-O2", "--callspan-include=file:app.c", "--callspan-exclude=main"})),
            (CallCounts{{"outer", 2}, {"outer;leaf", 2}}));
}

TEST_P(FunctionFilterTest, ReadsSelectorsFromTheEnvironment) {
  const Strings compile = {
      CompilerFor(".c"), PluginFlag(), "-S", "-o", "-", dir().Write("app.c", kNested)};
  const std::string assembly = Succeed(compile, {"CALLSPAN_BUILD_INCLUDE=leaf"}).out;
  EXPECT_TRUE(Contains(assembly, "\"leaf\""));
  EXPECT_FALSE(Contains(assembly, "\"outer\""));

  const Outcome refused = Execute(compile, {"CALLSPAN_BUILD_EXCLUDE=@absent.txt"});
  EXPECT_FALSE(refused.ok());
  EXPECT_TRUE(Contains(refused.err, "CALLSPAN_BUILD_EXCLUDE"));
  EXPECT_TRUE(Contains(refused.err, "absent.txt"));
}

TEST_P(FunctionFilterTest, IsHarmlessTwice) {
  const std::string code = IsClang()
                               ? Build("app.c", kNested, {"-O2", "-c", "-emit-llvm"}, "app.bc")
                               : Build("app.c", kNested, {"-O2", "-c", "-flto"}, "app.o");
  EXPECT_EQ(PathsOf(BuildFile(code, {"-O2", PluginFlag()})), kNestedPaths);
  EXPECT_EQ(PathsOf(Build("app.c", kNested, {"-O2", PluginFlag()})), kNestedPaths);
}

TEST_P(FunctionFilterTest, LeavesTheUsersOwnHooks) {
  const char* flag = IsClang() ? "-finstrument-functions-after-inlining" : "-finstrument-functions";
  const std::string assembly = ReadFile(Build("app.c", kNested, {"-S", flag}, "app.s"));
  EXPECT_TRUE(Contains(assembly, "__cyg_profile_func_enter"));
  EXPECT_FALSE(Contains(assembly, "__cyg_profile_func_enter_bare"));
  EXPECT_EQ(PathsOf(Build("app.c", kNested, {"-O2", flag})), kNestedPaths);
}

TEST_P(FunctionFilterTest, MakesAFileOfSelectorsADependency) {
  const std::string list = dir().Write("list.txt", "leaf\n");
  Build("app.c", kNested, {"-c", "-MD", "--callspan-exclude=@" + list}, "app.o");
  EXPECT_TRUE(Contains(dir().Read("app.d"), "list.txt"));
}

TEST_P(ClangPluginTest, SaysThatOtherTargetsGetNoProbes) {
  const Outcome outcome = Succeed({CompilerFor(".c"), PluginFlag(), "-S", "-o", "-",
                                   "--target=riscv64-linux-gnu", dir().Write("app.c", kNested)});
  EXPECT_TRUE(Contains(outcome.err, "not for riscv64"));
  EXPECT_FALSE(Contains(outcome.out, "callspan"));
}

using CallProbesTest = PluginFixture;
CALLSPAN_PLUGIN_SUITE(CallProbesTest);

TEST_P(ClangPluginTest, AssemblesForBothProcessors) {
  const std::string source = dir().Write("app.cc", R"(
extern "C" int vfork();
void risky();
int next(int);
int all_probes(int x) {
  try { risky(); } catch (int) { return vfork(); }
  return next(x);
}
)");
  for (const std::string target : {"x86_64", "aarch64"}) {
    for (const char* level : {"-O0", "-O2"}) {
      Succeed({CompilerFor(source), PluginFlag(), "--target=" + target + "-linux-gnu", level, "-g",
               "-c", source},
              {"CALLSPAN_BUILD_LINES=*"});
      EXPECT_TRUE(Contains(dir().Read("app.o"), "__callspan_module"));
    }
  }
}

TEST_P(CallProbesTest, ShowsATailCallUnderItsCaller) {
  const std::string app = Build("app.c", R"(
volatile int sink;
__attribute__((noinline)) int last(void) { return sink; }
__attribute__((noinline)) int first(void) { sink = 0; return last(); }
int main(void) { return first(); }
)",
                                {"-O2"});
  EXPECT_EQ(PathsOf(app)["main;first;last"], 1);
}

TEST_P(CallProbesTest, KeepsTailCallLoopsBoundedWhateverIsRecorded) {
  const std::string app = BuildFile(SourcePath("tests/programs/tail_call_loop.c"),
                                    {"-O2", "-pthread", "--callspan-lines"});
  for (const char* variable :
       {"CALLSPAN_MODE=off", "CALLSPAN_MODE=lines", "CALLSPAN_DEPTH=3", "CALLSPAN_MAX_PATHS=20",
        "CALLSPAN_EXCLUDE_SUBTREE=*_ping,dispatch", "CALLSPAN_EXCLUDE=*_pong",
        "CALLSPAN_INCLUDE=after", "CALLSPAN_ROOTS=after", "CALLSPAN_ROOTS=*_ping",
        "CALLSPAN_START=paused"}) {
    const Outcome outcome = Record({app}, {variable});
    EXPECT_TRUE(outcome.ok()) << variable << ": " << outcome;
  }
}

#ifdef __x86_64__
TEST_P(CallProbesTest, AssemblesInIntelSyntaxAndWithoutUnwindTables) {
  const Strings flags = {"-O2", "-masm=intel", "-fno-asynchronous-unwind-tables",
                         "-fno-unwind-tables"};
  const std::string app = Build("app.c", kNested, flags);
  EXPECT_EQ(PathsOf(app), kNestedPaths);
}
#endif

TEST_P(CallProbesTest, GivesCNoNeedOfTheUnwinder) {
  const std::string object = Build("app.c", "void other(void); void f(void) { other(); other(); }",
                                   {"-O2", "-c", "-fexceptions"}, "app.o");
  EXPECT_FALSE(Contains(ReadFile(object), "_Unwind"));
  EXPECT_FALSE(Contains(ReadFile(object), "personality"));
}

TEST_P(CallProbesTest, IsInvisibleToSanitizers) {
  Strings names = {"address,undefined", "thread"};
  if (IsClang()) names.push_back("memory");
  for (const std::string& name : names) {
    const std::string app = Build("app.c", kNested, {"-O2", "-fsanitize=" + name});
    // Older sanitizers cannot live with every layout of the address space.
    const Outcome outcome = RecordSuccess({"setarch", "-R", app}, {"CALLSPAN_MODE=count"});
    EXPECT_FALSE(Contains(outcome.err, "Sanitizer"));
    EXPECT_EQ(Tree().CallsByPath(), kNestedPaths) << name;
  }
}

class FunctionRecordsTest : public PluginFixture {
 protected:
  // Two files share an inline function, and two functions have the same code.
  Strings BuildObjects(const Strings& flags, const Strings& flags_of_other = {}) const {
    dir().Write("shared.h", R"(
#define KEEP __attribute__((noinline))
extern volatile int sink;
inline KEEP void shared() { sink = 1; }
void other();
)");
    const Strings all = Strings{"-O2", "-c", "-ffunction-sections", "-fdata-sections"} + flags;
    return {Build("other.cc", R"(
#include "shared.h"
void other() { shared(); sink = 2; }
void unused() { shared(); sink = 3; }
)",
                  all + flags_of_other, "other.o"),
            Build("main.cc", R"(
#include "shared.h"
volatile int sink;
KEEP void twin_a() { sink = 4; }
KEEP void twin_b() { sink = 4; }
int main() { shared(); other(); twin_a(); twin_b(); twin_b(); }
)",
                  all, "main.o")};
  }

  void ExpectExact(const Strings& objects, const Strings& flags) const {
    const std::string app = BuildFile(objects[0], Strings{objects[1]} + flags, "app");
    for (const char* mode : {"CALLSPAN_MODE=time", "CALLSPAN_MODE=count"}) {
      EXPECT_EQ(PathsOf(app, {mode}), (CallCounts{{"main", 1},
                                                  {"main;shared", 1},
                                                  {"main;other", 1},
                                                  {"main;other;shared", 1},
                                                  {"main;twin_a", 1},
                                                  {"main;twin_b", 2}}))
          << flags[0];
    }
  }
};
CALLSPAN_PLUGIN_SUITE(FunctionRecordsTest);

TEST_P(FunctionRecordsTest, SurviveEveryLinker) {
  const Strings objects = BuildObjects({});
  ExpectExact(objects, {"-fuse-ld=bfd", "-Wl,--gc-sections"});
  for (const std::string linker : {"gold", "lld", "mold"}) {
    ExpectExact(objects, {"-fuse-ld=" + linker, "-Wl,--gc-sections,--icf=all"});
  }
}

TEST_P(FunctionRecordsTest, AreSharedWithEveryOtherCompiler) {
  for (const std::string& other : PluginCompilers(Family::kAny)) {
    if (other == GetParam()) continue;
    ExpectExact(BuildObjects({}, {"--callspan-compiler=" + other}), {"-Wl,--gc-sections"});
  }
}

TEST_P(FunctionRecordsTest, SurviveLto) {
  if (!IsClang()) {
    // GCC's probes come after the inlining of LTO, so that must be kept from taking `other`.
    return ExpectExact(BuildObjects({"-flto", "-fno-inline"}), {"-flto", "-flto-partition=max"});
  }
  for (const char* lto : {"-flto=full", "-flto=thin"}) {
    ExpectExact(BuildObjects({lto}),
                {lto, "-O2", "-fuse-ld=lld",
                 "-Wl,-mllvm,-inline-threshold=5000,-mllvm,-import-instr-limit=1000"});
    // Nothing but their size may keep functions with probes from being inlined into another file.
    const std::string code = Succeed({"objdump", "--disassemble=main", "app"}).out;
    EXPECT_TRUE(Contains(code, "<_Z6twin_av>"));
    EXPECT_FALSE(Contains(code, "<_Z5otherv>")) << lto;
  }
}

TEST_P(FunctionRecordsTest, NeedNoDynamicRelocations) {
  const auto relocations = [&](const char* source) {
    const std::string library = Build("library.cc", source, {"-shared", "-fPIC"});
    const std::string table = Succeed({"readelf", "--relocs", library}).out;
    return std::ranges::count(table, '\n');
  };
  EXPECT_EQ(
      relocations("void a() {}"),
      relocations("void a() {} void b() {} template <int> void c() {} template void c<1>();"));
}

}  // namespace
}  // namespace callspan::test
