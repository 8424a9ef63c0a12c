// SPDX-License-Identifier: Apache-2.0
// One program and one library, built in each way that real projects are.
#include <ostream>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// `twin` has the same code as `leaf`, for the linker to fold.
constexpr char kLibrary[] = R"(
volatile int sink;
__attribute__((noinline)) void leaf(void) { ++sink; }
__attribute__((noinline)) void twin(void) { ++sink; }
void unused(void) { leaf(); }
__attribute__((noinline)) int work(int count) {
  for (int i = 0; i < count; ++i) leaf();
  twin();
  return sink;
}
)";

constexpr char kMain[] = R"(
int work(int count);
int main(int argc, char** argv) { return work(argc + 2) != 4; }
)";

const CallCounts& ExpectedPaths() {
  static const CallCounts paths = {
      {"main", 1}, {"main;work", 1}, {"main;work;leaf", 3}, {"main;work;twin", 1}};
  return paths;
}

struct Build {
  std::string name;
  Strings flags;
};

void PrintTo(const Build& build, std::ostream* stream) { *stream << build.name; }

constexpr char kGcc[] = "--callspan-compiler=gcc";
constexpr char kFunctions[] = "--callspan-frontend=functions";

Strings Collecting(const std::string& linker) {
  return {"-fuse-ld=" + linker, "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections",
          "-Wl,--as-needed"};
}

// These serve both executables and shared libraries.
std::vector<Build> CommonBuilds() {
  return {
      {"Bfd", Collecting("bfd")},
      {"Gold", Collecting("gold") + Strings{"-Wl,--icf=all"}},
      {"Lld", Collecting("lld") + Strings{"-Wl,--icf=all"}},
      {"Mold", Collecting("mold") + Strings{"-Wl,--icf=all"}},
      {"FullLto", {"-flto"}},
      {"ThinLto", Collecting("lld") + Strings{"-flto=thin"}},
      {"FunctionsThinLto", {kFunctions, "-flto=thin", "-fuse-ld=lld"}},
      {"SplitDwarf", {"-g", "-gsplit-dwarf"}},
      {"Stripped", {"-s"}},
      {"BindNow", {"-Wl,-z,now,-z,relro", "-fno-plt", "-fstack-protector-all"}},
      {"GccBfd", Collecting("bfd") + Strings{kGcc}},
      {"GccGold", Collecting("gold") + Strings{kGcc, "-Wl,--icf=safe"}},
      {"GccMold", Collecting("mold") + Strings{kGcc}},
      {"GccLto", {kGcc, "-flto"}},
      {"GccSplitDwarf", {kGcc, "-g", "-gsplit-dwarf"}},
  };
}

std::vector<Build> ExecutableBuilds() {
  return {
      {"NoPie", {"-fno-pie", "-no-pie"}},
      {"Static", {"-static"}},
      {"StaticPie", {"-static-pie"}},
      {"StaticLld", Collecting("lld") + Strings{"-static"}},
      {"Asan", {"-fsanitize=address"}},
      {"Ubsan", {"-fsanitize=undefined"}},
      {"Tsan", {"-fsanitize=thread"}},
      {"GccNoPie", {kGcc, "-fno-pie", "-no-pie"}},
      {"GccStatic", {kGcc, "-static"}},
      {"GccStaticPie", {kGcc, "-static-pie"}},
      {"GccAsanUbsan", {kGcc, "-fsanitize=address,undefined"}},
      {"GccTsan", {kGcc, "-fsanitize=thread"}},
  };
}

class BuildTest : public EndToEndTest {
 protected:
  std::string BuildLibrary(const Strings& flags) const {
    return Compile("with space/work.c", kLibrary,
                   Strings{"-O2", "-fPIC", "-shared", "-Wl,-z,defs"} + flags,
                   "with space/libwork.so");
  }

  void ExpectPaths(const Strings& command, const CallCounts& paths) const {
    const Outcome outcome = Record(command);
    ASSERT_TRUE(outcome.ok()) << outcome;
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(Tree().CallsByPath(), paths);
  }
};

class ExecutableTest : public BuildTest, public testing::WithParamInterface<Build> {};
class SharedLibraryTest : public BuildTest, public testing::WithParamInterface<Build> {};

TEST_P(ExecutableTest, GivesExactPaths) {
  const Strings flags = Strings{"-O2"} + GetParam().flags;
  const std::string object =
      Compile("with space/work.c", kLibrary, flags + Strings{"-c"}, "work.o");
  ExpectPaths({Compile("main.c", kMain, flags + Strings{object}, "with space/app")},
              ExpectedPaths());
}

TEST_P(SharedLibraryTest, GivesExactPaths) {
  const std::string library = BuildLibrary(GetParam().flags);
  ExpectPaths({Compile("main.c", kMain, Strings{"-O2"} + GetParam().flags + Strings{library})},
              ExpectedPaths());
}

std::string NameOf(const testing::TestParamInfo<Build>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(Common, ExecutableTest, testing::ValuesIn(CommonBuilds()), NameOf);
INSTANTIATE_TEST_SUITE_P(Own, ExecutableTest, testing::ValuesIn(ExecutableBuilds()), NameOf);
INSTANTIATE_TEST_SUITE_P(Common, SharedLibraryTest, testing::ValuesIn(CommonBuilds()), NameOf);

TEST_F(BuildTest, ALibraryRecordsInPython) {
  for (const Strings& flags : {Strings{}, Strings{kGcc}}) {
    ExpectPaths({"/usr/bin/python3", "-Sc", "import ctypes, sys; ctypes.CDLL(sys.argv[1]).work(3)",
                 BuildLibrary(flags)},
                {{"work", 1}, {"work;leaf", 3}, {"work;twin", 1}});
  }
}

TEST_F(BuildTest, ALibraryRecordsInAnUntracedProgram) {
  dir().Write("main.c", kMain);
  Succeed({"gcc", "main.c", BuildLibrary({}), "-o", "app"});
  ExpectPaths({"./app"}, {{"work", 1}, {"work;leaf", 3}, {"work;twin", 1}});
}

// This is how libtool links a C++ library.
TEST_F(BuildTest, ALibraryMayNameItsOwnStartFilesAndLibraries) {
  const auto file = [&](const std::string& name) {
    const std::string line = Succeed({"gcc", "-print-file-name=" + name}).out;
    return line.substr(0, line.size() - 1);
  };
  const std::string object = Compile("work.c", kLibrary, {kGcc, "-fPIC", "-c"}, "work.o");
  Succeed({CallspanPath(), "cc", kGcc, "-shared", "-nostdlib", file("crti.o"), file("crtbeginS.o"),
           object, "-lc", "-lgcc_s", file("crtendS.o"), file("crtn.o"), "-o", "libwork.so"});
  ExpectPaths({Compile("main.c", kMain, {dir().Path("libwork.so")})}, ExpectedPaths());
}

TEST_F(BuildTest, PlainLinkFlagsServeALibraryAndItsProgram) {
  dir().Write("work.c", kLibrary);
  dir().Write("main.c", kMain);
  Succeed({"sh", "-ec", R"sh(flags="$("$0" flags) $("$0" flags --link)"
      clang-19 $flags -fPIC -shared -Wl,-z,defs work.c -o libwork.so
      clang-19 $flags main.c ./libwork.so -o app)sh",
           CallspanPath()});
  ExpectPaths({"./app"}, ExpectedPaths());
}

TEST_F(BuildTest, AStrippedProgramIsNamedFromItsDebugFile) {
  Compile("app.c", std::string(kLibrary) + kMain, {kGcc, "-g"});
  Succeed({"sh", "-ec",
           "objcopy --only-keep-debug app app.debug; strip app; objcopy "
           "--add-gnu-debuglink=app.debug app"});
  ExpectPaths({"./app"}, ExpectedPaths());
}

TEST_F(BuildTest, ARebuiltProgramNeverGivesWrongNames) {
  Compile("app.c", std::string(kLibrary) + kMain, {kGcc});
  Record({"./app"});
  Compile("app.c", std::string(kLibrary) + kMain, {kGcc, "-Dleaf=wrong", "-Dwork=mistaken"});
  const Results report = Report();
  EXPECT_FALSE(report.Has("wrong"));
  EXPECT_FALSE(report.Has("mistaken"));
  EXPECT_EQ(report.rows.size(), 4);
}

}  // namespace

}  // namespace callspan::test
