// SPDX-License-Identifier: Apache-2.0
#include <map>
#include <regex>
#include <utility>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using Counts = std::pair<int64_t, int64_t>;  // Allocations and bytes.
using CountsByName = std::map<std::string, Counts>;

const Strings kAllModes = {"auto", "time", "trace", "count", "sample"};

std::string ProgramSource(const std::string& name) {
  return SourcePath("tests/runtime/allocations/programs/" + name);
}

class AllocationsTest : public EndToEndTest {
 protected:
  std::string WithProbes(const Strings& flags = {}) const {
    return CompileFile(ProgramSource("allocating.cc"), Strings{"-O2", "-DWITH_PROBES"} + flags,
                       "probed");
  }

  std::string Plain(const Strings& flags = {}) const {
    Succeed(Strings{"g++", "-O2", ProgramSource("allocating.cc"), "-o", "plain"} + flags);
    return "./plain";
  }

  void BuildPlugin(const std::string& name, int frame_bytes) const {
    Succeed({"gcc", "-O2", "-shared", "-fPIC", "-DNAME=in_" + name,
             "-DFRAME_BYTES=" + std::to_string(frame_bytes), ProgramSource("plugin.c"), "-o",
             name + ".so"});
  }

  Outcome Run(const Strings& arguments, const Strings& variables = {},
              const std::string& output = kRecording) const {
    return Succeed(Strings{CallspanPath(), "run", "--allocations", "-o", output} + arguments,
                   variables);
  }

  // In or under each function.
  CountsByName Totals(const Strings& options = {}) const {
    CountsByName totals;
    for (const Json& row : Query(Strings{"report", kRecording} + options)["functions"].Items())
      totals[row["name"].String()] = {row["allocations"].Int(), row["allocated_bytes"].Int()};
    return totals;
  }

  // In each path from `main`, if it has any of its own.
  CountsByName Paths() const {
    CountsByName own;
    Strings paths;
    for (const Json& node : Query({"tree", kRecording, "--function=main"})["nodes"].Items()) {
      const std::string above = node["parent"].IsNull() ? "" : paths[node["parent"].Int()] + ";";
      paths.push_back(above + node["name"].String());
      if (const int64_t count = node["self_allocations"].Int(); count != 0)
        own[paths.back()] = {count, node["self_allocated_bytes"].Int()};
    }
    return own;
  }

  void ExpectEachKindOnce() const {
    CountsByName totals = Totals();
    EXPECT_EQ(totals["use_c"], Counts(9, 1024));
    EXPECT_EQ(totals["use_new"], Counts(8, 444));
    EXPECT_EQ(totals["use_pointers"], Counts(2, 30));
    EXPECT_EQ(totals["fail"], Counts(0, 0));
  }
};

TEST_F(AllocationsTest, EachKindCountsOnceInEveryMode) {
  for (const std::string& program : {WithProbes(), Plain()}) {
    for (const std::string& mode : kAllModes) {
      SCOPED_TRACE(program + " " + mode);
      Run({"--mode=" + mode, program, "kinds"});
      ExpectEachKindOnce();
    }
  }
}

TEST_F(AllocationsTest, EachKindCountsOnceUnderOtherAllocators) {
  for (const std::string library : {"libjemalloc.so.2", "libtcmalloc_minimal.so.4"}) {
    SCOPED_TRACE(library);
    Run({Plain({"-l:" + library}), "kinds"});
    ExpectEachKindOnce();
    const Outcome outcome =
        Record({WithProbes(), "kinds"}, {"CALLSPAN_ALLOCATIONS=on", "LD_PRELOAD=" + library});
    ASSERT_TRUE(outcome.ok()) << outcome;
    ExpectEachKindOnce();
  }
}

TEST_F(AllocationsTest, EachKindCountsOnceWithOtherFrontEndsAndLinks) {
  for (const char* front_end : {"functions", "xray"}) {
    SCOPED_TRACE(front_end);
    Run({WithProbes({std::string("--callspan-frontend=") + front_end}), "kinds"});
    ExpectEachKindOnce();
  }
  for (const char* flag : {"-fno-plt", "-static-libstdc++"}) {
    SCOPED_TRACE(flag);
    Run({Plain({flag}), "kinds"});
    ExpectEachKindOnce();
  }
}

TEST_F(AllocationsTest, LibraryCallsAndLocksChangeNoCount) {
  for (const std::string& program : {WithProbes(), Plain()}) {
    SCOPED_TRACE(program);
    Run({"--libcalls=*", "--locks", program, "kinds"});
    ExpectEachKindOnce();
    Run({"--libcalls=malloc", program, "churn", "100000"});
    EXPECT_EQ(Totals()["left"], Counts(100'000, 800'000));
    EXPECT_EQ(Totals()["right"], Counts(100, 10'000));
  }
}

#ifdef CALLSPAN_AARCH64_RUNTIME
TEST_F(AllocationsTest, EachKindCountsOnceOnAArch64) {
  const std::string program = WithProbes({"--callspan-compiler=aarch64-linux-gnu-g++",
                                          "--callspan-runtime=" CALLSPAN_AARCH64_RUNTIME});
  for (const std::string mode : {"auto", "sample"}) {
    SCOPED_TRACE(mode);
    const auto play = [&](const Strings& arguments) {
      const Outcome outcome =
          Record(Strings{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program} + arguments,
                 {"CALLSPAN_ALLOCATIONS=on", "CALLSPAN_MODE=" + mode});
      EXPECT_TRUE(outcome.ok()) << outcome;
    };
    play({"kinds"});
    ExpectEachKindOnce();
    play({"churn", "5000"});
    EXPECT_EQ(Totals()["right"], Counts(5, 500));
  }
}
#endif

TEST_F(AllocationsTest, HotFunctionsKeepTheirPathsThroughTailCalls) {
  const CountsByName expected = {{"main;churn;left;take", {1'000'000, 8'000'000}},
                                 {"main;churn;right;take", {1000, 100'000}}};
  for (const char* compiler : {"clang++-19", "g++"}) {
    Run({WithProbes({std::string("--callspan-compiler=") + compiler}), "churn", "1000000"});
    EXPECT_EQ(Paths(), expected) << compiler;
    EXPECT_EQ(Report()["take"].timing, "mixed");
  }
}

// Periodic work checks the cursor against the stack, in a call that makes no other.
TEST_F(AllocationsTest, ALongCallThatAllocatesStaysOneCall) {
  Run({"--mode=trace", WithProbes(), "change", "3000000"});
  EXPECT_EQ(Paths()["main;changing"].first, 3'000'000);
  EXPECT_EQ(Query({"calls", kRecording, "--function=changing"})["calls"].Items().size(), 1);
}

TEST_F(AllocationsTest, AProgramWithoutProbesHasItsStacksAndNoOtherFigure) {
  Run({Plain(), "churn", "5000"});
  EXPECT_EQ(Paths(),
            (CountsByName{{"main;churn;left", {5000, 40'000}}, {"main;churn;right", {5, 500}}}));
  EXPECT_EQ(Report()["left"].calls, kNull);
  EXPECT_EQ(Report()["left"].wall_ns, kNull);
  EXPECT_TRUE(Report().warnings.empty());
  // `run` has embedded the names.
  Succeed({"rm", "plain"});
  Succeed({CallspanPath(), "merge", kRecording, "-o", "merged.cspan"});
  EXPECT_EQ(Report({"merged.cspan"}).rows.at(0).name, "left");
}

TEST_F(AllocationsTest, TheWholeEqualsHeaptracks) {
  BuildPlugin("first", 200);
  const std::string program = Plain({"-Wl,--no-as-needed", "./first.so"});
  const Outcome peer = Succeed({"heaptrack", "-o", "peer", program, "churn", "3000"});
  std::smatch count;
  const std::string said = peer.out + peer.err;
  ASSERT_TRUE(std::regex_search(said, count, std::regex(R"(\tallocations:\s+(\d+))"))) << peer;
  Run({program, "churn", "3000"});
  EXPECT_EQ(Query({"info", kRecording})["allocations"].Int(), std::stoll(count[1]));
  EXPECT_EQ(Totals()["start_plugin"], Counts(1, 7));
}

TEST_F(AllocationsTest, ALibraryIsNotTakenForTheOneThatHadItsAddress) {
  BuildPlugin("first", 200);
  BuildPlugin("other", 600);
  Run({Plain(), "plugins"});
  CountsByName totals = Totals({"--roots=use_plugin"});
  EXPECT_EQ(totals["in_first"], Counts(30, 6000));
  EXPECT_EQ(totals["in_other"], Counts(30, 18'000));
  EXPECT_GT(totals["dlopen"].first, 6) << "the loader allocates too";
}

TEST_F(AllocationsTest, ThreadsForksAndKillsLoseNothing) {
  for (const std::string& program : {WithProbes(), Plain()}) {
    for (const std::string mode : {"--mode=auto", "--mode=sample"}) {
      SCOPED_TRACE(program + " " + mode);
      Run({mode, program, "threads", "1100"});
      EXPECT_EQ(Totals()["work"].first, 1100 * 1001);
      Run({mode, program, "fork"});
      EXPECT_EQ(Totals()["churn"].first, 3 * 1001);
      EXPECT_FALSE(Callspan({"run", "--allocations", "-o", kRecording, mode, program, "die"}).ok());
      EXPECT_EQ(Totals()["churn"].first, 1001);
    }
  }
}

TEST_F(AllocationsTest, DropsPausesAndSelectorsApply) {
  const std::string program = WithProbes();
  for (const std::string mode : {"--mode=auto", "--mode=sample"}) {
    SCOPED_TRACE(mode);
    Run({mode, program, "steer"});
    EXPECT_EQ(Totals()["churn"].first, 10'010);
    Run({mode, "--roots=right", program, "churn", "3000"});
    EXPECT_EQ(Query({"info", kRecording})["allocations"].Int(), 3);
    Run({mode, "--exclude-subtree=left", program, "churn", "3000"});
    EXPECT_EQ(Paths()["main;churn"], Counts(3000, 24'000));
  }
}

TEST_F(AllocationsTest, CountsStayExactPastTheLimits) {
  const std::string program = Plain();
  Run({"--max-paths=200", program, "branch", "14"});
  EXPECT_EQ(Totals()["branch"].first, 1 << 14);
  EXPECT_TRUE(Report().warnings.contains("paths_folded"));
  EXPECT_LT(SizeOf(), 200'000);
  Run({program, "descend", "5000"});
  EXPECT_EQ(Totals()["descend"].first, 1);
  EXPECT_TRUE(Report().Has("[truncated]"));
}

TEST_F(AllocationsTest, AnAllocatorInTheProgramGetsAWarning) {
  const std::string program =
      CompileFile(SourcePath("tests/programs/own_malloc.c"), {"-O2", "-pthread", "-fno-builtin"});
  EXPECT_TRUE(Contains(Run({program}).err, "link the allocator"));
  EXPECT_TRUE(Report().warnings.contains("own_allocator"));
  EXPECT_EQ(Callspan({"diff", kRecording, kRecording, "--metric=allocations", "--fail-over=0%"})
                .exit_code,
            4);
}

TEST_F(AllocationsTest, TheGateSeesOneMoreAllocation) {
  for (const std::string& program : {WithProbes(), Plain()}) {
    SCOPED_TRACE(program);
    for (const std::string count : {"0", "500", "501"})
      Run({program, "change", count}, {}, count + ".cspan");
    Run({program, "change", "500"});
    for (const std::string metric :
         {"allocations", "allocated_bytes", "self_allocations", "Self-Allocated-Bytes"}) {
      const auto gate = [&](const std::string& base, const std::string& now) {
        return Callspan({"diff", base, now, "--metric", metric, "--fail-over=0%"});
      };
      const Outcome same = gate("500.cspan", kRecording);
      EXPECT_TRUE(same.ok() && same.err.empty()) << same;
      EXPECT_TRUE(gate("501.cspan", kRecording).ok());
      for (const char* base : {"0.cspan", "500.cspan"}) {
        const Outcome more = gate(base, "501.cspan");
        EXPECT_EQ(more.exit_code, 1) << more;
        EXPECT_TRUE(Contains(more.out, "Where changes start:\n  ")) << metric;
      }
      EXPECT_TRUE(Contains(gate("500.cspan", "501.cspan").out, "start:\n  changing ")) << metric;
    }
  }
}

TEST_F(AllocationsTest, ViewsAndExportsHaveThem) {
  Run({"--mode=trace", WithProbes(), "churn", "2000"});
  const auto output = [&](const Strings& words) {
    return Succeed(Strings{CallspanPath()} + words + Strings{kRecording}).out;
  };
  EXPECT_EQ(Report({kRecording, "--sort=self_allocations"}).rows.at(0).name, "take");
  for (const char* view : {"report", "tree", "graph"})
    EXPECT_TRUE(Contains(output({view, "--sort=allocated-bytes"}), "15.8 KiB"));
  EXPECT_TRUE(Contains(output({"export", "--format=folded", "--metric=allocated_bytes"}),
                       "main;churn;right;take 200\n"));
  EXPECT_TRUE(Contains(output({"export", "--format=csv"}), ",2002,2002,16200,16200"));
  EXPECT_TRUE(Contains(output({"export", "--format=callgrind"}), " allocations allocated_bytes\n"));
  output({"export", "--metric=allocated_bytes", "-o", "heap.pb.gz"});
  EXPECT_TRUE(Contains(Succeed({"zcat", "heap.pb.gz"}).out,
                       "allocated_bytes\x32\x05"
                       "bytes"));

  EXPECT_TRUE(Query({"report", kRecording, "--from=1ns"})["functions"]
                  .Items()
                  .at(0)["allocations"]
                  .IsNull());
  EXPECT_TRUE(Contains(Callspan({"tree", kRecording, "--from=1ns", "--sort=allocations"}).err,
                       "leave out the time range"));
  Record({"./probed", "churn", "1"});
  EXPECT_TRUE(Query({"info", kRecording})["allocations"].IsNull());
  EXPECT_TRUE(Contains(Callspan({"tree", kRecording, "--sort=allocations"}).err, "--allocations"));
}

}  // namespace
}  // namespace callspan::test
