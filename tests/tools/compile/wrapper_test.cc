// SPDX-License-Identifier: Apache-2.0
#include <signal.h>

#include <algorithm>

#include "tests/support/end_to_end.h"
#include "tools/compile/compiler_job.h"

namespace callspan::test {
namespace {

constexpr char kProgram[] = R"(
#include <callspan/callspan.h>
__attribute__((noinline)) int work(int x) { __asm__ volatile(""); return x + 1; }
__attribute__((noinline)) int rest(int x) { __asm__ volatile(""); return x + 2; }
int main(int argc, char** argv) { return work(argc) + rest(argc) == 0; }
)";

TEST(CompilerJobTest, TellsCompilingFromLinking) {
  const struct {
    const char* line;
    bool compiles;
    LinkKind link;
  } cases[] = {
      {"a.c", true, LinkKind::kExecutable},
      {"-c a.cc -o a.o", true, LinkKind::kNone},
      {"-MM a.c", true, LinkKind::kNone},
      {"-MD -MF a.c -MT b.c a.o", false, LinkKind::kExecutable},
      {"a.o -o b.c", false, LinkKind::kExecutable},
      {"-c a.s b.S", false, LinkKind::kNone},
      {"-x c++ a.txt -x none b.o -shared", true, LinkKind::kSharedLibrary},
      {"-xassembler -c a.c", false, LinkKind::kNone},
      {"-x c -", true, LinkKind::kExecutable},
      {"a.h -o a.h.pch", true, LinkKind::kNone},
      {"-r a.o b.o", false, LinkKind::kNone},
      {"-nostdlib -Wl,-r a.o", false, LinkKind::kNone},
      {"-nostdlib -Wl,-i a.o", false, LinkKind::kNone},
      {"a.o -Xlinker -relocatable", false, LinkKind::kNone},
      {"a.o -Wl,-z,now,--reloc", false, LinkKind::kNone},
      {"a.o --for-linker=-Ur", false, LinkKind::kNone},
      {"a.o --for-linker -r", false, LinkKind::kNone},
      {"a.o -Wl,--relax,-rpath,/r", false, LinkKind::kExecutable},
      {"-c a.f90 -J mods", true, LinkKind::kNone},
      {"a.o -Xlinker -E -Xlinker -S", false, LinkKind::kExecutable},
      {"a.o -Wl,-shared", false, LinkKind::kSharedLibrary},
      {"-l main", false, LinkKind::kExecutable},
      {"-v", false, LinkKind::kNone},
      {"-I dir -include a.h -target x86_64-linux-gnu --version", false, LinkKind::kNone},
  };
  for (const auto& expected : cases) {
    const CompilerJob job = ClassifyJob(SplitResponseFile(expected.line));
    EXPECT_EQ(job.compiles, expected.compiles) << expected.line;
    EXPECT_EQ(job.link, expected.link) << expected.line;
  }
}

TEST(WordsTest, SplitsResponseFilesAsCompilersDo) {
  EXPECT_EQ(SplitResponseFile("\xEF\xBB\xBF-c  'a b.c'\r\n\"it's\" c\\ d ''\n"),
            (Strings{"-c", "a b.c", "it's", "c d", ""}));
}

TEST(WordsTest, AShellReadsJoinedWordsBack) {
  const Strings words = {"printf", "[%s]", "a b", "it's", "$(x)", "get(int)", ""};
  EXPECT_EQ(RunCommand({{"sh", "-c", JoinForShell(words)}}).out, "[a b][it's][$(x)][get(int)][]");
}

class WrapperTest : public EndToEndTest {
 protected:
  WrapperTest() { dir().Write("app.c", kProgram); }

  CallCounts RecordedCalls() const {
    EXPECT_TRUE(Record({"./app"}).ok());
    return Report().CallsByName();
  }
};

class EachCompilerTest : public WrapperTest, public testing::WithParamInterface<std::string> {
 protected:
  Strings Cc(const std::string& line) const {
    return Strings{BuildPath("bin/callspan-cc"), "--callspan-compiler=" + GetParam(), "-Werror"} +
           SplitResponseFile(line);
  }
};

INSTANTIATE_TEST_SUITE_P(, EachCompilerTest, testing::Values("clang-19", "gcc"),
                         [](const auto& info) {
                           return info.param.substr(0, info.param.find('-'));
                         });

TEST_P(EachCompilerTest, EveryStageWorksWithoutAWarning) {
  dir().Write("plain.S", ".section .note.GNU-stack,\"\",%progbits\n");
  dir().Write("header.h", "int declared(void);\n");
  for (const char* line : {"-E app.c -o app.i", "-S app.i", "-c app.s", "-c plain.S", "-M app.c",
                           "-fsyntax-only app.c", "header.h -o header.pch",
                           "-r app.o plain.o -o both.o", "both.o -o app"}) {
    EXPECT_EQ(Succeed(Cc(line)).err, "") << line;
  }
  EXPECT_EQ(RecordedCalls(), (CallCounts{{"main", 1}, {"rest", 1}, {"work", 1}}));
}

TEST_P(EachCompilerTest, CompilesStandardInput) {
  const Outcome built =
      RunCommand({.arguments = Cc("-x c - -o app"), .directory = dir().path(), .input = kProgram});
  ASSERT_TRUE(built.ok()) << built;
  EXPECT_EQ(RecordedCalls()["work"], 1);
}

TEST_P(EachCompilerTest, AnswersProbesAsTheCompilerDoes) {
  for (const char* probe : {"--version", "-v", "-dumpmachine", "-print-file-name=libc.a"}) {
    const Outcome plain = Execute({GetParam(), "-Werror", probe});
    const Outcome wrapped = Execute(Cc(probe));
    EXPECT_EQ(wrapped.exit_code, plain.exit_code) << probe;
    EXPECT_EQ(wrapped.out + wrapped.err, plain.out + plain.err) << probe;
  }
}

TEST_P(EachCompilerTest, FunctionsHaveAPlaceWithoutDashG) {
  Succeed(Cc("-O2 app.c -o app"));
  Record({"./app"});
  const Row work = Report()["work"];
  EXPECT_TRUE(work.file.ends_with("app.c")) << work.file;
  EXPECT_EQ(work.line, 3);
}

TEST_P(EachCompilerTest, KeepsTheUsersDebugLevel) {
  Succeed(Cc("-g -S app.c"));
  EXPECT_TRUE(Contains(dir().Read("app.s"), "\"argc\""));
}

TEST_P(EachCompilerTest, PlainFlagsWorkOnEitherSideOfTheObjects) {
  const std::string flags = "\"$0\" flags --callspan-compiler=$1";
  for (const std::string& link :
       {"app.o $(" + flags + " --link)", "$(" + flags + " --link) app.o"}) {
    Succeed({"sh", "-ec", "$1 -Werror $(" + flags + ") -c app.c; $1 -Werror " + link + " -o app",
             CallspanPath(), GetParam()});
    EXPECT_EQ(RecordedCalls()["work"], 1) << link;
  }
}

TEST_P(EachCompilerTest, AProgramWithoutTheCLibraryStillLinksAndRuns) {
  dir().Write("bare.c",
              "int work(void) { return 1; } void _start(void) { work(); __builtin_trap(); }");
  EXPECT_TRUE(Contains(Succeed(Cc("-nostdlib -static bare.c -o bare")).err, "cannot record"));
  const int signal = Execute({"./bare"}).signal;
  EXPECT_TRUE(signal == SIGILL || signal == SIGTRAP) << signal;
}

TEST_F(WrapperTest, ReadsItsOptionsFromNestedResponseFiles) {
  dir().Write("inner.rsp", "--callspan-exclude=rest\r\n-c\r\n");
  dir().Write("outer.rsp", "@inner.rsp app.c -o 'an object.o' -Werror");
  dir().Write("link.rsp", "\"an object.o\" -o app");
  Succeed({CallspanPath(), "cc", "@outer.rsp"});
  Succeed({CallspanPath(), "cc", "@link.rsp"});
  EXPECT_EQ(RecordedCalls(), (CallCounts{{"main", 1}, {"work", 1}}));
}

TEST_F(WrapperTest, CxxChoosesTheCxxDriverOfTheNamedCompiler) {
  EXPECT_TRUE(Callspan({"c++", "--callspan-compiler=gcc", "--version"}).out.starts_with("g++"));
}

TEST_F(WrapperTest, PassesOnTheCompilersFailure) {
  dir().Write("bad.c", "int x = ;");
  const Outcome outcome = Callspan({"cc", "-c", "bad.c"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(Contains(outcome.err, "bad.c:1:9"));
}

TEST_F(WrapperTest, FallsBackWhenNoPluginFitsAndSaysSoAtTheLink) {
  dir().Write("app.c", kProgram);
  const struct {
    std::string version, compiler, remedy;
  } cases[] = {
      {"COLLECT_GCC=gcc\nTarget: x86_64-redhat-linux\ngcc version 8.5.0", "gcc", "use GCC 11"},
      {"COLLECT_GCC=gcc\nTarget: x86_64-redhat-linux\ngcc version 12.2.0", "gcc",
       "-DCALLSPAN_GCC_COMPILERS=./other"},
      {"clang version 16.0.6", "clang-19", "-DCALLSPAN_LLVM_VERSIONS=16"},
  };
  for (const auto& [version, compiler, remedy] : cases) {
    SCOPED_TRACE(version);
    dir().Write("other", "#!/bin/sh\n[ \"$1\" != -v ] || exec echo '" + version +
                             "'\necho \"$@\" >>arguments\nexec " + compiler + " \"$@\"\n");
    Succeed({"chmod", "+x", "other"});
    const auto messages = [&](const Strings& words) {
      const Outcome outcome = Callspan(Strings{"cc", "--callspan-compiler=./other"} + words);
      EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
      return outcome.err;
    };
    EXPECT_EQ(messages({"-c", "app.c"}), "");
    EXPECT_TRUE(Contains(messages({"app.o", "-o", "app"}), remedy));
    EXPECT_EQ(messages({"app.o", "-o", "conftest"}), "");
    EXPECT_EQ(messages({"app.o", "--callspan-frontend=functions"}), "");
  }
  const std::string arguments = Succeed({"cat", "arguments"}).out;
  EXPECT_TRUE(Contains(arguments, "-finstrument-functions"));
  EXPECT_FALSE(Contains(arguments, "plugin="));
}

TEST_F(WrapperTest, EachMistakeGetsOneLineWithTheRemedy) {
  dir().Write("old-clang", "#!/bin/sh\necho 'clang version 9.0.1'\n");
  dir().Write("loop.rsp", "@loop.rsp");
  Succeed({"chmod", "+x", "old-clang"});
  const std::pair<const char*, const char*> mistakes[] = {
      {"--callspan-compiler=./old-clang --callspan-frontend=pass",
       "is Clang 9, and no plugin was built for it (there is one"},
      {"--callspan-compiler=no-such-compiler", "cannot find the compiler 'no-such-compiler'"},
      {"--callspan-compiler=true", "neither Clang nor GCC"},
      {"--callspan-compiler=gcc --callspan-frontend=xray", "needs Clang"},
      {"--callspan-frontend=functions --callspan-lines", "needs --callspan-frontend=pass"},
      {"--callspan-frontend=sleds", "pass, functions or xray"},
      {"--callspan-includes=x", "unknown option --callspan-includes"},
      {"--callspan-exclude", "needs a value"},
      {"--callspan-exclude=get(", "get("},
      {"--callspan-exclude=@missing.txt", "missing.txt"},
      {"@loop.rsp", "names itself"},
      {"-m32", "64-bit"},
  };
  for (const auto& [line, message] : mistakes) {
    const Outcome outcome = Callspan(Strings{"cc", "app.c"} + SplitResponseFile(line));
    EXPECT_EQ(outcome.exit_code, 1) << line;
    EXPECT_TRUE(Contains(outcome.err, message));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome;
  }
}

TEST_F(WrapperTest, ASelectorFileIsADependency) {
  dir().Write("skip.txt", "rest\n");
  Succeed({CallspanPath(), "cc", "--callspan-exclude=@skip.txt", "-MD", "-c", "app.c"});
  EXPECT_TRUE(Contains(dir().Read("app.d"), "skip.txt"));
}

TEST_F(WrapperTest, AChangedSelectorFileRebuildsUnderCcache) {
  Succeed({"sh", "-c", "ln -s \"$(command -v ccache)\" clang-19"});
  const std::string cc = BuildPath("bin/callspan-cc");
  for (const Strings& compiler : {Strings{"ccache", cc}, {cc, "--callspan-compiler=./clang-19"}}) {
    // By default ccache distrusts files as new as these, and so would prove less.
    const Strings variables = {"CCACHE_DIR=" + dir().Path("cache"),
                               "CCACHE_STATSLOG=" + dir().Path("log"),
                               "CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime"};
    for (const std::string excluded : {"rest", "work", "rest"}) {
      dir().Write("skip.txt", excluded);
      dir().Write("log", "");
      Succeed(compiler + Strings{"--callspan-exclude=@skip.txt", "-c", "app.c"}, variables);
      Succeed({cc, "app.o", "-o", "app"});
      EXPECT_EQ(RecordedCalls(),
                (CallCounts{{"main", 1}, {excluded == "rest" ? "work" : "rest", 1}}))
          << compiler[0];
    }
    EXPECT_TRUE(Contains(dir().Read("log"), "cache_hit")) << compiler[0];
  }
}

}  // namespace

}  // namespace callspan::test
