// SPDX-License-Identifier: Apache-2.0
// <callspan/callspan.h>.
#include <sys/stat.h>

#include <map>
#include <sstream>

#include "tests/runtime/support/sessions_fixture.h"

namespace callspan::test {
namespace {

class ApiTest : public SessionsFixture {
 protected:
  std::string BuildApi(const Strings& flags = {}) const {
    return Build("api/api.c",
                 Strings{"-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror"} + flags);
  }
};

TEST_F(ApiTest, IsHarmlessWhenNothingRecords) {
  EXPECT_EQ(Succeed({BuildApi(), "idle"}).err, "");
  EXPECT_FALSE(dir().Exists("callspan.1.cspan"));
  Succeed({"gcc", "-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-DCALLSPAN_DISABLE",
           "-I" + SourcePath("runtime/include"), "-pthread", "-o", "plain",
           SourcePath("tests/runtime/api/api.c")});
  Succeed({dir().Path("plain"), "idle"});
}

TEST_F(ApiTest, StartsStopsAndSaves) {
  EXPECT_TRUE(Contains(Succeed({BuildApi(), "steer"}).err, "CALLSPAN_MODE"));
  EXPECT_EQ(Report({"saved.cspan"}).Calls("tick"), 1010);
  EXPECT_EQ(Calls("tick", "saved.cspan").size(), 1010);
  EXPECT_EQ(Report().Calls("tick"), 11'010);
}

TEST_F(ApiTest, SavesThroughOnlyTheUsersOwnLinks) {
  const std::string program = Compile("save.c", R"(
    #include <callspan/callspan.h>
    int main(int argc, char** argv) { return callspan_save(argv[1]); })");
  dir().Write("real/keep.txt", "kept");
  ASSERT_EQ(symlink("real/copy.cspan", dir().Path("own").c_str()), 0);
  Run({program, "own"});
  EXPECT_EQ(Report({"real/copy.cspan"}).Calls("main"), 1);
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a link away";
  ASSERT_EQ(symlink("real", dir().Path("folder").c_str()), 0);
  ASSERT_EQ(lchown(dir().Path("folder").c_str(), 1, 1), 0);
  EXPECT_EQ(Record({program, "folder/keep.txt"}).exit_code, EACCES);
  EXPECT_EQ(dir().Read("real/keep.txt"), "kept");
}

TEST_F(ApiTest, DropForgetsEverythingAndCopiesStaySmall) {
  const std::string program = BuildApi();
  Run({program, "cycle"}, {"CALLSPAN_MODE=trace"});
  EXPECT_EQ(Report({"saved.cspan"}).Calls("tick"), 50'100);
  EXPECT_LT(SizeOf("saved.cspan"), SizeOf("first.cspan") * 3 / 2);
  EXPECT_EQ(Tree().CallsByPath()["main;cycle;ticks;tick"], 7);
  EXPECT_EQ(Calls("tick").size(), 7);
  for (const char* keep : {"CALLSPAN_KEEP=last:16K", "CALLSPAN_KEEP=slowest:4"}) {
    Run({program, "cycle"}, {keep, "CALLSPAN_ROOTS=ticks"});
    EXPECT_EQ(Calls("tick").size(), 7) << keep;
    EXPECT_EQ(SessionCount(), 1);
  }
}

TEST_F(ApiTest, AnyThreadMayBeTheFirstToStart) {
  Succeed({BuildApi(), "elsewhere"});
  EXPECT_EQ(Tree({"callspan.1.cspan"}).CallsByPath(), (CallCounts{{"jump", 3}}));
}

TEST_F(ApiTest, DropsGiveTheDiskSpaceBack) {
  Run({BuildApi(), "discard"}, {"CALLSPAN_MODE=trace"});
  struct stat status{};
  ASSERT_EQ(stat(dir().Path(kRecording).c_str(), &status), 0);
  EXPECT_LT(status.st_blocks * 512, 400'000);
  EXPECT_EQ(Calls("tick").size(), 7);
}

TEST_F(ApiTest, CallsThatStayOpenOverAPauseKeepTheirTimes) {
  const std::string program = BuildApi();
  double own_wall_ns = 0;
  double own_cpu_ns = 0;
  std::istringstream(Run({program, "restart"}).out) >> own_wall_ns >> own_cpu_ns;
  const Results report = Report();
  // It is paused for 150 ms, and then computes for 100 ms.
  const double error_ns = 0.02 * own_wall_ns;
  EXPECT_GE(report["restart"].self_cpu_ns, 100e6 - error_ns);
  EXPECT_LE(report["restart"].self_cpu_ns, own_cpu_ns + error_ns);
  EXPECT_LE(report["restart"].wall_ns, own_wall_ns - 150e6 + error_ns);
  EXPECT_GT(report["wait_twice"].wall_ns, 90'000'000);
  EXPECT_LT(report["wait_twice"].cpu_ns, 20'000'000);

  Run({program, "outwait"}, {"CALLSPAN_DURATION=700ms"});
  EXPECT_GT(Report()["wait_twice"].wall_ns, 10'000'000);
}

TEST_F(ApiTest, SpansNestLikeCallsAndCanBeRoots) {
  for (const std::string front_end : {"pass", "functions"}) {
    SCOPED_TRACE(front_end);
    Run({BuildApi({"--callspan-frontend=" + front_end}), "annotate"},
        {"CALLSPAN_MODE=trace", "CALLSPAN_ROOTS=request"});
    EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"request", 2},
                                                {"request;forget_to_end", 2},
                                                {"request;forget_to_end;forgotten", 2},
                                                {"request;forget_to_end;forgotten;tick", 2},
                                                {"request;ticks", 2},
                                                {"request;ticks;tick", 4}}));
    std::string labels;
    for (const Json& session : Sessions()) {
      if (!session["label"].IsNull()) labels += session["label"].String();
    }
    EXPECT_EQ(labels, "GET /\"a\"");
    EXPECT_EQ(Query({"show"})["markers"].Items().at(0)["text"].String(), "halfway");
  }
}

TEST_F(ApiTest, ASpanThatACalleeEndsStaysEnded) {
  const std::string program = BuildApi();
  for (const std::string mode : {"trace", "count"}) {
    Run({program, "delegate"}, {"CALLSPAN_MODE=" + mode});
    CallCounts calls = Tree().CallsByPath();
    EXPECT_EQ(calls["main;delegate;request;handle;end_span"], 3) << mode;
    EXPECT_EQ(calls["main;delegate;tick"], 1) << mode;
  }
}

TEST_F(ApiTest, TheProgramsOwnResultsAgreeWithTheReport) {
  std::istringstream lines(Run({BuildApi(), "visit"}).out);
  const Results report = Report();
  size_t count = 0;
  for (Row own; lines >> own.name >> own.calls >> own.wall_ns >> own.self_wall_ns; ++count) {
    const Row& row = report[own.name];
    EXPECT_EQ(own.calls, row.calls) << own.name;
    EXPECT_LE(std::abs(own.wall_ns - row.wall_ns), row.wall_ns / 50 + 10) << own.name;
    EXPECT_LE(std::abs(own.self_wall_ns - row.self_wall_ns), row.self_wall_ns / 50 + 10);
  }
  EXPECT_EQ(count, report.rows.size());
}

TEST_F(ApiTest, EstimatesTheTimesOfUntimedCallsAsTheReportDoes) {
  const std::string program = Compile("hot.c", R"(
    #include <callspan/callspan.h>
    #include <stdio.h>
    #define SPIN(count) for (int i = 0; i < count; i++) __asm__ volatile("" ::: "memory")
    __attribute__((noinline)) void inner(void) { SPIN(100); }
    __attribute__((noinline)) void outer(void) { inner(); inner(); SPIN(60); }
    __attribute__((noinline)) void phase(void) { for (int k = 0; k < 2000000; k++) outer(); }
    void print(const callspan_function* f, void* context) {
      printf("%s %lu %ld %ld %ld %u\n", f->name, f->calls, f->wall_ns, f->cpu_ns, f->self_cpu_ns,
             f->estimated);
    }
    int main(void) { phase(); return callspan_stop() || callspan_visit_functions(print, 0); })",
                                      {"-O2"});
  for (const std::string mode : {"auto", "count"}) {
    std::istringstream lines(Run({program}, {"CALLSPAN_MODE=" + mode}).out);
    const Results report = Report();
    std::map<std::string, int> estimated;
    for (Row own; lines >> own.name >> own.calls >> own.wall_ns >> own.cpu_ns >> own.self_cpu_ns;) {
      SCOPED_TRACE(mode + " " + own.name);
      lines >> estimated[own.name];
      const Row& row = report[own.name];
      const double error_ns = 0.01 * report["main"].wall_ns;
      EXPECT_EQ(own.calls, row.calls);
      EXPECT_NEAR(own.wall_ns, row.wall_ns, error_ns);
      EXPECT_NEAR(own.cpu_ns, row.cpu_ns, error_ns);
      EXPECT_NEAR(own.self_cpu_ns, row.self_cpu_ns, error_ns);
    }
    EXPECT_EQ(estimated,
              (std::map<std::string, int>{{"main", 0}, {"phase", 2}, {"outer", 3}, {"inner", 3}}));
  }
}

TEST_F(ApiTest, IsSafeWhileOtherThreadsRun) {
  const std::string program = BuildApi();
  for (const Strings& variables :
       {Strings{"CALLSPAN_MODE=trace"}, Strings{"CALLSPAN_MODE=count"},
        Strings{"CALLSPAN_KEEP=last:16K"},
        Strings{"CALLSPAN_KEEP=slowest:3", "CALLSPAN_ROOTS=request,recurse"}}) {
    SCOPED_TRACE(variables[0]);
    Run({program, "race"}, variables);
    EXPECT_EQ(Report().Calls("tick"), 100);
    EXPECT_EQ(Report({"saved.cspan"}).warnings.count("damaged"), 0);
    if (variables[0].ends_with("count")) continue;
    EXPECT_EQ(Calls("tick").size(), 100);
    Succeed({CallspanPath(), "calls", "saved.cspan"});
  }
}

TEST_F(ApiTest, AForkedChildSteersOnlyItsOwnRecording) {
  Run({BuildApi(), "split"});
  EXPECT_EQ(Report().Calls("tick"), 101);
  EXPECT_EQ(Report({"saved.cspan"}).Calls("tick"), 10);
}

TEST_F(ApiTest, SamplesOnePhaseAndPrintsIt) {
  const Results printed = Results::FromJson(Json::Parse(Succeed({BuildApi({"-g"}), "sample"}).out));
  EXPECT_EQ(printed.mode, "sample");
  EXPECT_TRUE(printed.Has("sampled"));
  EXPECT_FALSE(printed.Has("unsampled"));
}

TEST_F(ApiTest, WorksFromACxxLibraryInAnUntracedProgram) {
  const std::string library = Compile("library.cc", R"(
    #include <callspan/callspan.h>
    void Fail() { callspan::ScopedSpan span("failing"); throw 1; }
    void After() {}
    extern "C" int Phase() {
      if (callspan_start() != 0) return 1;
      try { Fail(); } catch (int) { callspan::ScopedSpan span("handling"); After(); }
      After();
      return callspan_stop();
    })",
                                      {"-std=c++98", "-shared", "-fPIC"}, "libphase.so");
  dir().Write("host.c", "int Phase(void); int main(void) { return Phase(); }");
  Succeed({"gcc", "host.c", library, "-o", "host"});
  Succeed({dir().Path("host")});
  EXPECT_EQ(
      Tree({"callspan.1.cspan"}).CallsByPath(),
      (CallCounts{
          {"Fail", 1}, {"Fail;failing", 1}, {"handling", 1}, {"handling;After", 1}, {"After", 1}}));
}

TEST_F(ApiTest, TheExamplePrintsItsHottestLines) {
  const std::string example = CompileFile(SourcePath("examples/sample_phase.c"), {"-O1", "-g"});
  const std::string out = Succeed({example}).out;
  EXPECT_TRUE(Contains(out, "count_primes"));
  EXPECT_FALSE(Contains(out, "make_numbers"));
}

}  // namespace
}  // namespace callspan::test
