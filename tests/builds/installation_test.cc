// SPDX-License-Identifier: Apache-2.0
// An installation that was moved after `cmake --install`, used in each documented way.
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kProject[] = R"(
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(callspan 0.1 REQUIRED)
add_subdirectory(library)
add_library(extra SHARED extra.c)
add_executable(app main.c)
target_link_libraries(app work extra)
callspan_instrument(extra)
)";

constexpr char kWork[] = R"(
#include <callspan/callspan.h>
void first(void) {}
void second(void) {}
void work(void) { first(), second(); }
)";

class InstallationTest : public EndToEndTest {
 protected:
  // Shells split the output of pkg-config at spaces, so only some tests can have one in the name.
  void InstallAt(const std::string& name) {
    Succeed({CALLSPAN_CMAKE, "--install", BuildPath(""), "--prefix", dir().Path("staging")});
    prefix_ = dir().Path(name);
    Succeed({"mv", "staging", prefix_});
    dir().Write("main.c", "void work(void); void extra(void); int main(void) { work(); extra(); }");
    dir().Write("extra.c", "void extra(void) {}");
    dir().Write("library/work.c", kWork);
  }

  std::string Installed(const std::string& path) const { return prefix_ + "/" + path; }

  Results RunInstalled(const std::string& program) const {
    Succeed({Installed("bin/callspan"), "run", "-o", kRecording, program});
    return Report();
  }

  void ExpectPluginIsRebuilt(const std::string& compiler) {
    InstallAt("my prefix");
    Succeed(
        {"sh", "-c", R"(rm -r "$0"/callspan-clang-*.so "$0"/gcc-*/)", Installed("lib/callspan")});
    Succeed({Installed("bin/callspan-add-plugin"), compiler});
    // Naming the front end makes a missing plugin an error.
    Succeed({Installed("bin/callspan-cc"), "--callspan-compiler=" + compiler,
             "--callspan-frontend=pass", "main.c", "extra.c", "library/work.c", "-o", "app"});
    EXPECT_EQ(RunInstalled("./app").Calls("work"), 1);
  }

  void BuildWithCmake(const std::string& compiler, const std::string& options) const {
    dir().Write("CMakeLists.txt", kProject);
    dir().Write("library/CMakeLists.txt",
                "add_library(work STATIC work.c)\ncallspan_instrument(work " + options + ")\n");
    Succeed({CALLSPAN_CMAKE, "-GNinja", "-Bbuild", "-DCMAKE_C_COMPILER=" + compiler,
             "-DCMAKE_PREFIX_PATH=" + prefix_});
    Succeed({CALLSPAN_CMAKE, "--build", "build"});
  }

 private:
  std::string prefix_;
};

TEST_F(InstallationTest, RunsTheMainJobFromAPathWithASpace) {
  InstallAt("my tools, moved");
  const Strings sources = {"main.c", "extra.c", "library/work.c", "-o", "app"};
  const Outcome built = Succeed(Strings{Installed("bin/callspan-cc"), "-v"} + sources);
  EXPECT_FALSE(Contains(built.err, BuildPath("")));
  EXPECT_EQ(RunInstalled("./app").Calls("work"), 1);

  Succeed(Strings{Installed("bin/callspan-gcc")} + sources);
  EXPECT_EQ(RunInstalled("./app").Calls("work"), 1);

  const Outcome sampled = Succeed({Installed("bin/callspan"), "run", "--mode=sample", "true"});
  EXPECT_TRUE(Contains(sampled.err, "(sample mode"));
}

TEST_F(InstallationTest, HoldsTheSourcesOfGccsPlugin) { ExpectPluginIsRebuilt("gcc"); }

TEST_F(InstallationTest, HoldsTheSourcesOfClangsPlugin) { ExpectPluginIsRebuilt("clang-19"); }

TEST_F(InstallationTest, FindPackageNeedsNoOptionsUnderGcc) {
  InstallAt("my prefix");
  BuildWithCmake("gcc", "");
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"first", 1}, {"second", 1}, {"work", 1}}));
}

TEST_F(InstallationTest, FindPackageUnderClangFollowsASelectorFile) {
  InstallAt("my prefix");
  dir().Write("library/skip.txt", "first");
  BuildWithCmake("clang-19", "EXCLUDE @skip.txt \"get(int)\"");
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"second", 1}, {"work", 1}}));

  dir().Write("library/skip.txt", "second");
  Succeed({CALLSPAN_CMAKE, "--build", "build"});
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"first", 1}, {"work", 1}}));
}

TEST_F(InstallationTest, FindPackageFollowsASelectorFileThatAnotherNames) {
  InstallAt("prefix");
  dir().Write("library/skip.txt", "@more names.txt");
  dir().Write("library/more names.txt", "first, get(const char *)");
  BuildWithCmake("clang-19", "EXCLUDE @skip.txt");
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"second", 1}, {"work", 1}}));
  EXPECT_TRUE(Contains(Succeed({CALLSPAN_CMAKE, "--build", "build"}).out, "no work to do"));

  dir().Write("library/more names.txt", "second");
  Succeed({CALLSPAN_CMAKE, "--build", "build"});
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"first", 1}, {"work", 1}}));
}

// Nothing but the personality routine makes this program need the C++ library.
TEST_F(InstallationTest, CleanupsRunThoughTheLinkerDropsUnneededLibraries) {
  dir().Write("app.cc", R"(
    #include <pthread.h>
    int cleanups;
    struct Guard { ~Guard() { ++cleanups; } };
    [[gnu::noinline]] void* work(void*) { Guard guard; pthread_exit(nullptr); }
    int main() {
      pthread_t thread;
      pthread_create(&thread, nullptr, work, nullptr);
      pthread_join(thread, nullptr);
      return cleanups != 1;
    })");
  for (const char* compiler : {"g++", "clang++-19"}) {
    for (const char* link : {"-fuse-ld=bfd", "-fuse-ld=lld", "-static"}) {
      Succeed({"sh", "-ec", R"(flags() { "$0" flags --callspan-compiler="$@"; }
                  "$1" $(flags "$1") -O2 "$2" -c app.cc
                  "$1" $(flags "$1" --link) -O2 "$2" -Wl,--as-needed,--gc-sections app.o; ./a.out)",
               CallspanPath(), compiler, link});
    }
    Succeed({CallspanPath(), "c++", std::string("--callspan-compiler=") + compiler, "-O2", "-flto",
             "-Wl,--as-needed", "app.cc"});
    Succeed({"./a.out"});
  }
}

TEST_F(InstallationTest, LinksExceptionsThoughTheFlagsComeBeforeTheObjects) {
  InstallAt("my prefix");
  dir().Write("fail.cc", "void fail() { throw 1; }");
  dir().Write("run.cc", "void fail(); void run() { try { fail(); } catch (int) {} }");
  dir().Write("main.cc", "void run(); int main() { run(); }");
  dir().Write("CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(callspan REQUIRED)
add_executable(whole main.cc run.cc fail.cc)
add_library(archive STATIC run.cc fail.cc)
add_library(shared SHARED run.cc fail.cc)
foreach(library archive shared)
  add_executable(with_${library} main.cc)
  target_link_libraries(with_${library} ${library})
endforeach()
callspan_instrument(whole archive shared)
)");
  for (const std::string compiler : {"g++", "clang++-19"}) {
    Succeed({CALLSPAN_CMAKE, "-GNinja", "-B" + compiler, "-DCMAKE_CXX_COMPILER=" + compiler,
             "-DCMAKE_PREFIX_PATH=" + Installed("")});
    Succeed({CALLSPAN_CMAKE, "--build", compiler});
    for (const char* program : {"/whole", "/with_archive", "/with_shared"})
      EXPECT_EQ(RunInstalled(compiler + program).Calls("fail"), 1) << compiler << program;
  }
  Succeed({"clang++-19", "--config", Installed("lib/callspan/clang-19.cfg"), "main.cc", "run.cc",
           "fail.cc", "-o", "app"});
  EXPECT_EQ(RunInstalled("./app").Calls("fail"), 1);
}

TEST_F(InstallationTest, FindPackageMixesXrayWithThePass) {
  InstallAt("prefix");
  BuildWithCmake("clang-19", "FRONTEND xray");
  EXPECT_EQ(RunInstalled("build/app").CallsByName(),
            (CallCounts{{"extra", 1}, {"first", 1}, {"second", 1}, {"work", 1}}));
}

TEST_F(InstallationTest, PkgConfigAndTheClangConfigurationFileInstrument) {
  InstallAt("prefix");
  for (const std::string compiler :
       {"gcc $(pkg-config --cflags --libs callspan)",
        "gcc $(pkg-config --cflags --libs callspan-gcc-$(gcc -dumpversion))",
        "clang-19 $(pkg-config --cflags --libs callspan-clang-19)",
        "clang-19 --config prefix/lib/callspan/clang-19.cfg"}) {
    Succeed({"sh", "-ec", compiler + " -Werror main.c extra.c library/work.c -o app"},
            {"PKG_CONFIG_PATH=" + Installed("lib/pkgconfig")});
    EXPECT_EQ(RunInstalled("./app").Calls("work"), 1) << compiler;
  }
}

TEST_F(InstallationTest, TheManualPageHasCommandsOptionsAndVariables) {
  const Outcome page = Succeed({"man", "--warnings", "-l", BuildPath("share/man/man1/callspan.1")},
                               {"MANWIDTH=100"});
  EXPECT_EQ(page.err, "");
  for (const char* part :
       {"callspan report [OPTIONS]", "--callspan-frontend=NAME", "CALLSPAN_MIN_TIME=DURATION"}) {
    EXPECT_TRUE(Contains(page.out, part));
  }
}

}  // namespace

}  // namespace callspan::test
