// SPDX-License-Identifier: Apache-2.0
// What all formats share: samples, refusals and failed writes.
#include <algorithm>

#include "tests/tools/export/export_fixture.h"

namespace callspan::test {
namespace {

TEST_F(ExportTest, SamplesBecomeATimelineAndTables) {
  const std::string app = Compile("app.c", R"(
    #include <time.h>
    __attribute__((noinline)) void spin(void) {
      for (volatile int i = 0; i < 100000; i++) {}
    }
    int main(void) {
      for (const clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) spin();
    })",
                                  {"-O1", "-g"});
  Succeed({CallspanPath(), "run", "--mode=sample", "-o", kRecording, "--", app});
  const Row spin = Report()["spin"];
  for (const std::vector<Slice>& slices :
       {ChromeSlices(ChromeEvents()),
        SpeedscopeSlices(Json::Parse(Export({"--format=speedscope"}).out))}) {
    int64_t spin_ns = 0;
    for (const Slice& slice : slices) spin_ns += slice.name == "spin" ? slice.wall_ns : 0;
    EXPECT_EQ(spin_ns, spin.cpu_ns);
  }
  Export({"-o", "out.sqlite"});
  EXPECT_EQ(std::stoll(Sql("select sum(samples) from samples where name = 'spin'")),
            spin.self_samples);
  EXPECT_EQ(std::stoll(Sql("select sum(self_samples) from lines where name = 'spin'")),
            spin.self_samples);
  Export({"-o", "out.callgrind", "--metric=samples"});
  const Strings lines = Split(Succeed({"callgrind_annotate", "out.callgrind"}).out);
  const auto loop = std::ranges::find_if(
      lines, [](const std::string& line) { return line.find("volatile") != std::string::npos; });
  ASSERT_NE(loop, lines.end());
  EXPECT_GT(NumberWithCommas(*loop), spin.self_samples / 2);
  ExpectRefusal({"--format=folded", "--metric=calls"}, "default mode");
}

TEST_F(ExportTest, RefusalsNameTheRemedyAndKeepTheOldFile) {
  WriteRecording(Mode::kTime);
  dir().Write("out.json", "old");
  ExpectRefusal({"-o", "out.json"}, "--mode=trace");
  ExpectRefusal({"-o", "out.csv", "--table=calls"}, "--mode=trace");
  ExpectRefusal({"-o", "out.csv", "--table=samples"}, "--mode=sample");
  ExpectRefusal({"-o", "out.unknown"}, "give --format");
  ExpectRefusal({"-o", "out.json", "--correct"}, "only to pprof");
  ExpectRefusal({"--format=sqlite"}, "name one with -o");
  ExpectRefusal({"--format=csv", "-o", kRecording}, "name of a recording");
  ExpectRefusal({"-o", "missing/out.csv"}, "cannot write missing/out.csv");
  EXPECT_EQ(dir().Read("out.json"), "old");
  EXPECT_EQ(dir().List(), (Strings{"out.json", kRecording}));
}

TEST_F(ExportTest, AFullStandardOutputIsNamed) {
  WriteBusyRecording();
  for (const char* format : {"perfetto", "pprof", "csv"}) {
    const Outcome outcome =
        Execute({"sh", "-c", R"("$0" export --format "$1" > /dev/full)", CallspanPath(), format});
    EXPECT_EQ(outcome.exit_code, 2) << format;
    EXPECT_TRUE(Contains(outcome.err, "cannot write standard output: No space left")) << format;
  }
}

TEST_F(ExportTest, FailedWriteKeepsTheOldFile) {
  WriteBusyRecording();
  dir().Write("out", "old");
  for (const char* format : {"perfetto", "chrome", "pprof", "speedscope", "callgrind", "folded",
                             "dot", "csv", "sqlite"}) {
    // The limit would hold for the files that take this test's streams, too.
    const Outcome outcome =
        Succeed({"sh", "-c",
                 R"((ulimit -f 0; "$0" export -o out --format "$1" 2>&1; echo "status $?") | cat)",
                 CallspanPath(), format});
    EXPECT_TRUE(Contains(outcome.out, "cannot write")) << format;
    EXPECT_TRUE(Contains(outcome.out, "status 2")) << format;
    EXPECT_EQ(dir().Read("out"), "old");
    EXPECT_EQ(dir().List(), (Strings{"out", kRecording}));
  }
}

}  // namespace
}  // namespace callspan::test
