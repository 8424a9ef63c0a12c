// SPDX-License-Identifier: Apache-2.0
// A project that builds without callspan builds with it, and behaves the same.
#include <string>
#include <utility>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

constexpr char kLeaf[] = "volatile int sink; __attribute__((noinline)) void leaf(void) { ++sink; }";
constexpr char kProjectMain[] = "void leaf(void); int main(void) { leaf(); leaf(); return 0; }";

class ProjectTest : public EndToEndTest {
 protected:
  ProjectTest() {
    dir().Write("leaf.c", kLeaf);
    dir().Write("main.c", kProjectMain);
  }

  // Runs a script with the wrappers on its PATH.
  Outcome Shell(const std::string& script, const std::string& compiler = "") const {
    return Succeed(
        {"bash", "-ec", "PATH=$0:$PATH; cc=callspan-$1; " + script, BuildPath("bin"), compiler});
  }

  CallCounts CallsOf(const std::string& program) const {
    EXPECT_TRUE(Record({program}).ok());
    return Report().CallsByName();
  }

  const CallCounts once_each_ = {{"leaf", 2}, {"main", 1}};
};

// The parameter is TOOL in callspan-TOOL.
class EachWrapperTest : public ProjectTest, public testing::WithParamInterface<std::string> {
 protected:
  Outcome Shell(const std::string& script) const { return ProjectTest::Shell(script, GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(, EachWrapperTest, testing::Values("clang", "gcc"),
                         [](const auto& info) { return info.param; });

TEST_P(EachWrapperTest, CmakeFindsItsAssemblerAndItsArchiverForLto) {
  dir().Write("pre.h", "#include <stdio.h>\n");
  dir().Write("empty.S", ".section .note.GNU-stack,\"\",%progbits\n");
  dir().Write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.20)
    project(user C ASM)
    set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
    add_compile_options(-Wall -Werror)
    add_library(leaf STATIC leaf.c)
    add_executable(app main.c empty.S)
    target_precompile_headers(app PRIVATE pre.h)
    target_link_libraries(app leaf))");
  Shell("CC=$cc " CALLSPAN_CMAKE " -GNinja -Bbuild; ninja -C build");
  EXPECT_EQ(CallsOf("build/app"), once_each_);
}

TEST_P(EachWrapperTest, PartialLinksGetNoRuntime) {
  dir().Write("linker.rsp", "--relocatable");
  Shell("$cc -c leaf.c main.c");
  for (const std::string flag :
       {"-r", "-Wl,-i", "-Wl,--reloc", "-Xlinker -Ur", "-Wl,@linker.rsp"}) {
    Shell("$cc -no-pie -nostdlib " + flag + " leaf.o -o part.o; $cc part.o main.o -o app");
    EXPECT_EQ(CallsOf("./app"), once_each_) << flag;
  }
}

TEST_P(EachWrapperTest, ReadsResponseFilesFromPipes) {
  dir().Write("outer.rsp", "-c @/dev/stdin");
  Shell("$cc -Werror @<(echo -c leaf.c); echo main.c | $cc -Werror @outer.rsp; $cc *.o -o app");
  EXPECT_EQ(CallsOf("./app"), once_each_);
}

TEST_P(EachWrapperTest, CompilesInAnEmptyEnvironment) {
  Shell("env -i \"$(command -v $cc)\" -c leaf.c main.c; $cc *.o -o app");
  EXPECT_EQ(CallsOf("./app"), once_each_);
}

TEST_P(EachWrapperTest, FlagsOfOtherToolsLeaveTheCountsExact) {
  Strings flags = {"-finstrument-functions",
                   "-finstrument-functions -fuse-ld=mold",
                   "-finstrument-functions -flto",
                   "-pg",
                   "-pg --callspan-frontend=functions",
                   "--coverage",
                   "-fprofile-generate",
                   "-fpatchable-function-entry=5"};
  if (GetParam() == "gcc") {
    flags.push_back("-fno-instrument-functions");
  } else {
    flags =
        flags + Strings{"-finstrument-functions-after-inlining",
                        "-finstrument-functions --callspan-frontend=functions",
                        "-finstrument-functions --callspan-frontend=xray",
                        "-fxray-instrument",
                        "-fxray-instrument -fxray-instruction-threshold=1 --callspan-frontend=pass",
                        "-fxray-instrument -fxray-instruction-threshold=1 -finstrument-functions"};
  }
  for (const std::string& flag : flags) {
    Shell("$cc -O2 " + flag + " leaf.c main.c -o app");
    CallCounts calls = CallsOf("./app");
    EXPECT_EQ(calls["leaf"], 2) << flag;
    EXPECT_EQ(calls["main"], 1) << flag;
  }
}

TEST_P(EachWrapperTest, HooksInTheProjectsOwnLibraryStillRun) {
  dir().Write("hooks.c", R"(#include <unistd.h>
    void __cyg_profile_func_enter(void* function, void* site) { write(1, ">", 1); }
    void __cyg_profile_func_exit(void* function, void* site) { write(1, "<", 1); })");
  EXPECT_EQ(Shell("gcc -w -c hooks.c; ar rc libhooks.a hooks.o;"
                  "$cc -finstrument-functions leaf.c main.c libhooks.a -o app; ./app")
                .out,
            ">><><<");
  EXPECT_EQ(CallsOf("./app"), once_each_);
}

TEST_P(EachWrapperTest, ALibrarySearchesWhereItDidWithoutProbes) {
  dir().Write("lib/opener.c", R"(#include <dlfcn.h>
    #include <stdio.h>
    void leaf(void) { puts(dlopen("libplugin.so", RTLD_NOW) ? "found" : "missing"); })");
  Shell("gcc -shared -fPIC leaf.c -o lib/libplugin.so");
  // The program's DT_RPATH serves a library unless that has a DT_RUNPATH.
  for (const std::string link :
       {"$cc", "$cc -Wl,--enable-new-dtags", "$cc -fuse-ld=gold", "$cc -fuse-ld=mold",
        "$cc -Wl,-rpath,/none", "LD_RUN_PATH=/none $cc", "LD_RUN_PATH=$PWD/lib $cc"}) {
    const std::string script =
        link +
        " -shared -fPIC lib/opener.c -o lib/libopener.so;"
        "gcc main.c -Llib -lopener -Wl,--disable-new-dtags,-rpath,$PWD/lib -o app; ./app";
    const std::string plain = Shell("cc=gcc;" + script).out;
    EXPECT_EQ(Shell(script).out, plain) << link;
    EXPECT_EQ(CallsOf("./app"), (CallCounts{{"leaf", 2}})) << link;
  }
}

TEST_P(EachWrapperTest, ALibraryLinkedByPlainFlagsFindsTheRuntime) {
  for (const std::string linker : {"bfd", "gold", "lld", "mold"}) {
    Shell("$cc -c -fPIC leaf.c; gcc -shared -fuse-ld=" + linker +
          " leaf.o $(callspan flags --callspan-compiler=gcc --link=shared) -o libleaf.so;"
          "gcc main.c ./libleaf.so -o app");
    EXPECT_EQ(CallsOf("./app"), (CallCounts{{"leaf", 2}})) << linker;
  }
}

TEST_F(ProjectTest, EachNameRunsItsTool) {
  for (const auto& [tool, answer] : {std::pair{"gcc", "gcc ("},
                                     {"g++", "g++ ("},
                                     {"clang", "clang version 19"},
                                     {"clang++-19", "clang version 19"},
                                     {"gcc-ar", "GNU ar"},
                                     {"llvm-ranlib", "LLVM version 19"}}) {
    EXPECT_TRUE(Contains(Shell("$cc --version", tool).out, answer));
  }
  const std::string gcc = "gcc-" + std::to_string(std::stoi(Succeed({"gcc", "-dumpversion"}).out));
  EXPECT_TRUE(Contains(Shell("ln -s $0/callspan $cc; ./$cc --version", gcc).out, gcc + " ("));
}

// CMake 3.28 and later run it so on every C++20 source.
TEST_F(ProjectTest, TheScannerFindsTheApisHeader) {
  dir().Write("app.cc", "#include <callspan/callspan.h>\nimport shapes;\n");
  const Outcome scanned = Shell(
      "callspan-clang-scan-deps -format=p1689 -- $0/callspan-c++ --callspan-exclude=f "
      "-std=c++20 -x c++ app.cc -c -o app.o");
  EXPECT_TRUE(Contains(scanned.out, "\"logical-name\": \"shapes\""));
}

TEST_F(ProjectTest, FortranProceduresHaveTheirNames) {
  dir().Write("app.f90", R"(
    module solver
    contains
      subroutine step()
      end subroutine
    end module
    program app
      use solver
      call step()
      call step()
    end program)");
  EXPECT_EQ(Shell("callspan-gfortran -Werror app.f90 -o app").err, "");
  CallCounts calls = CallsOf("./app");
  EXPECT_EQ(calls["solver::step"], 2);
  EXPECT_EQ(calls["MAIN"], 1);
}

}  // namespace
}  // namespace callspan::test
