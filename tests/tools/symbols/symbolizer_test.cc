// SPDX-License-Identifier: Apache-2.0
#include "tools/symbols/symbolizer.h"

#include <gtest/gtest.h>

#include "tests/support/end_to_end.h"
#include "tools/symbols/source_files.h"

namespace callspan::test {
namespace {

// Prints an address in the call on line 5, which is inlined by way of line 7 into line 10.
constexpr char kProgram[] = R"(extern "C" int printf(const char*, ...);
__attribute__((noinline)) void Print() { printf("%lu", (long)__builtin_return_address(0) - 1); }
namespace outer { struct Box {
  __attribute__((always_inline)) static void Inner() {
    Print();
  } };
__attribute__((always_inline)) static inline void Middle() { Box::Inner(); }
}
extern "C" __attribute__((noinline)) void holder() {
  outer::Middle();
  asm volatile("nop");
}
int main() { holder(); }
)";

class SymbolizerTest : public EndToEndTest {
 protected:
  void Build(const Strings& command) {
    dir().Write("app.cc", kProgram);
    Succeed(command + Strings{"-O2", "-c", "app.cc"});
    Succeed({"gcc", "-no-pie", "-Wl,--build-id", "app.o", "-o", "app"});
    address_ = std::stoull(Succeed({"./app"}).out);
    build_id_ = ElfFile::Open(dir().Path("app")).value()->BuildId();
  }

  absl::StatusOr<Symbolizer> Open() { return Symbolizer::Open(dir().Path("app"), build_id_, 0); }
  CodeLocation Lookup() { return Open().value().Lookup(address_); }

  void ExpectInlinedFrames() {
    const CodeLocation frames = Lookup();
    ASSERT_EQ(frames.size(), 3);
    EXPECT_EQ(frames[0].symbol, "holder");
    EXPECT_TRUE(Contains(frames[1].symbol, "Middle"));
    EXPECT_TRUE(Contains(frames[2].symbol, "Inner"));
    const std::string file = dir().Path("app.cc");
    EXPECT_EQ(frames[0].definition, (SourcePlace{file, 9}));
    EXPECT_EQ(frames[0].place, (SourcePlace{file, 10}));
    EXPECT_EQ(frames[1].place, (SourcePlace{file, 7}));
    EXPECT_EQ(frames[2].place, (SourcePlace{file, 5}));
  }

  uint64_t address_ = 0;
  std::string build_id_;
};

TEST_F(SymbolizerTest, FindsInlinedFramesInEachKindOfDwarf) {
  for (const Strings& command : std::vector<Strings>{{"g++", "-g"},
                                                     {"g++", "-gdwarf-4"},
                                                     {"g++", "-g", "-gsplit-dwarf"},
                                                     {"g++", "-g", "-gz"},
                                                     {"clang++-19", "-g"},
                                                     {"clang++-19", "-gdwarf-4"},
                                                     {"clang++-19", "-gline-tables-only"},
                                                     {"clang++-19", "-g", "-gsplit-dwarf"}}) {
    SCOPED_TRACE(command.front() + " " + command.back());
    Build(command);
    ExpectInlinedFrames();
  }
}

TEST_F(SymbolizerTest, ReadsZstdSections) {
  Build({"g++", "-g"});
  Succeed({"objcopy", "--compress-debug-sections=zstd", "app"});
  ExpectInlinedFrames();
  Build({"clang++-19", "-g", "-gsplit-dwarf"});
  for (const char* file : {"app", "app.dwo"}) {
    Succeed({"objcopy", "--compress-debug-sections=zstd", file});
  }
  ExpectInlinedFrames();
}

TEST_F(SymbolizerTest, ReadsAPackageOfSplitUnits) {
  dir().Write("other.cc", "int Other(int x) { return x + 1; }");
  for (const auto& [compiler, version] :
       {std::pair("g++", "-gdwarf-4"), {"clang++-19", "-gdwarf-4"}, {"clang++-19", "-gdwarf-5"}}) {
    SCOPED_TRACE(std::string(compiler) + " " + version);
    Build({compiler, version, "-gsplit-dwarf"});
    Succeed({compiler, version, "-gsplit-dwarf", "-c", "other.cc"});
    Succeed({"llvm-dwp-19", "other.dwo", "app.dwo", "-o", "app.dwp"});
    Succeed({"rm", "other.dwo", "app.dwo"});
    ExpectInlinedFrames();
  }
}

TEST_F(SymbolizerTest, TellsStaticTwinsApartWithoutDebugInformation) {
  const std::string twin = "static void helper(void) {}\n";
  dir().Write("a/u.c", twin + "static void alone(void) {}\nint main(void) { alone(); helper(); }");
  dir().Write("b/u.c", twin + "void b(void) { helper(); }");
  dir().Write("v.c", twin + "void v(void) { helper(); }");
  Succeed({"gcc", "-Wl,--build-id", "a/u.c", "b/u.c", "v.c", "-o", "app"});
  const std::unique_ptr<ElfFile> file = ElfFile::Open(dir().Path("app")).value();
  build_id_ = file->BuildId();
  Strings sources;
  for (const ElfFile::Symbol& symbol : file->FunctionSymbols()) {
    const SourceFrame frame = Open()->Lookup(symbol.address).front();
    if (!frame.definition.file.empty())
      sources.push_back(frame.symbol + " " + frame.definition.file);
  }
  EXPECT_EQ(sources, (Strings{"helper u.c #1", "helper u.c #2", "helper v.c"}));
}

TEST_F(SymbolizerTest, QualifiesNamesThatAreNotMangled) {
  Build({"g++", "-g"});
  EXPECT_EQ(Lookup().at(1).symbol, "outer::Middle");
}

TEST_F(SymbolizerTest, FollowsTheLinkToADebugFileOfTheSameBuildOnly) {
  Build({"g++", "-g"});
  Succeed({"objcopy", "--only-keep-debug", "app", "app.debug"});
  Succeed({"objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app"});
  ExpectInlinedFrames();
  Succeed({"g++", "-g", "-O1", "-no-pie", "app.cc", "-o", "app.debug"});
  EXPECT_TRUE(Contains(Lookup().at(0).symbol, "app+0x"));
}

TEST_F(SymbolizerTest, GroupsStrippedCodeByFunction) {
  Build({"g++"});
  EXPECT_EQ(Lookup(), (CodeLocation{{"holder", {}, {}}}));
  Succeed({"strip", "app"});
  EXPECT_TRUE(Contains(Lookup().at(0).symbol, "app+0x"));
  EXPECT_EQ(Open()->Lookup(address_ - 1), Lookup());
}

TEST_F(SymbolizerTest, RefusesARebuiltFile) {
  Build({"g++"});
  Succeed({"g++", "-O1", "app.cc", "-o", "app"});
  EXPECT_TRUE(Contains(Open().status().ToString(), "rebuilt"));
  const std::string app = dir().Path("app");
  EXPECT_FALSE(Symbolizer::Open(app, "", ModificationTimeNs(app) - 1).ok());
  EXPECT_TRUE(Symbolizer::Open(app, "", ModificationTimeNs(app)).ok());
}

TEST(OriginalSymbolTest, DropsOnlyTheSuffixesOfCopies) {
  EXPECT_EQ(OriginalSymbol("_Z1fv.isra.0.cold"), "_Z1fv");
  EXPECT_EQ(OriginalSymbol("memcpy@@GLIBC_2.14"), "memcpy");
  EXPECT_EQ(OriginalSymbol("main._omp_fn.0"), "main._omp_fn.0");
}

using SourceFilesTest = EndToEndTest;

TEST_F(SourceFilesTest, TellsChangedFromTouchedAndMoved) {
  const std::string path = dir().Write("old/a.c", "one\ntwo\n");
  const SourceStamp stamp = StampSource(path, ModificationTimeNs(path));
  dir().Write("old/a.c", "one\nthree\n");
  EXPECT_EQ(LoadSource(path, stamp, {}).state, SourceText::State::kChanged);
  EXPECT_EQ(LoadSource(path, {1, std::nullopt}, {}).state, SourceText::State::kChanged);
  EXPECT_EQ(LoadSource(path + "c", stamp, {}).state, SourceText::State::kMissing);

  dir().Write("new/a.c", "\xEF\xBB\xBFone\r\ntwo");
  const SourceMap map = SourceMap::Parse({dir().Path("old/=") + dir().Path("new")}).value();
  EXPECT_EQ(LoadSource(path, stamp, map).lines, (Strings{"one", "two"}));
}

TEST(SourceMapTest, MatchesWholeDirectoriesLongestFirst) {
  const SourceMap map = SourceMap::Parse({"/a/b=/y", "/a=/x", ".=/z"}).value();
  EXPECT_EQ(map.Apply("/a/b/f.c"), "/y/f.c");
  EXPECT_EQ(map.Apply("/a/bc/f.c"), "/x/bc/f.c");
  EXPECT_EQ(map.Apply("/ab/f.c"), "/ab/f.c");
  EXPECT_EQ(map.Apply("lib/f.c"), "/z/lib/f.c");
  EXPECT_FALSE(SourceMap::Parse({"/a"}).ok());
}

}  // namespace
}  // namespace callspan::test
