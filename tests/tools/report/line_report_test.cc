// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <map>

#include "tests/support/sampled_run.h"

namespace callspan::test {
namespace {

using format::Mode;

using LineCounts = std::map<int64_t, int64_t>;

TEST_F(SamplesTest, ASampleGoesToTheNearestLineWithSource) {
  RecordStacks();
  EXPECT_EQ(Lines(), (LineCounts{{0, 1}, {1, 2}, {3, 3}, {4, 5}}));
  EXPECT_EQ(Lines({"--call-sites"}), (LineCounts{{0, 3}, {2, 5}, {3, 3}}));
  EXPECT_EQ(Lines({"--per-thread"}), Lines());
  EXPECT_EQ(Lines({"--per-thread", "--call-sites"}), Lines({"--call-sites"}));
  EXPECT_EQ(Lines({"--exclude=peek"}), (LineCounts{{0, 1}, {1, 2}, {2, 5}, {3, 3}}));
  EXPECT_EQ(Lines({"--function=parse"}), (LineCounts{{2, 0}, {3, 3}}));
}

TEST_F(SamplesTest, SaysThatASourceIsMissingAndFindsItByAMap) {
  RecordStacks();
  EXPECT_TRUE(Contains(Callspan({"lines", kRecording}).out, "return *p;"));
  dir().Write("moved/app.c", dir().Read("app.c"));
  Succeed({"rm", "app.c"});
  const Outcome missing = Callspan({"lines", "--function=parse", kRecording});
  EXPECT_TRUE(Contains(missing.out, "(source missing)"));
  EXPECT_TRUE(Contains(missing.err, "--source-map"));
  const Outcome mapped =
      Callspan({"lines", "--function=parse", "--source-map", dir().path() + "=moved", kRecording});
  EXPECT_TRUE(Contains(mapped.out, "memcpy();"));
  EXPECT_EQ(mapped.err, "");
}

TEST_F(SamplesTest, ALineHasTheMostHitsOfItsProbesAndAllTheirTime) {
  Begin(Mode::kLines);
  thread_->Enter("main");
  const auto probe = [&] {
    return recording_->AddFunction("main", "app.c", 7, format::FunctionKind::kLine);
  };
  const uint32_t start = probe();
  const uint32_t step = probe();
  thread_->Enter(start, format::kNodeLine).Work(10).Exit();
  for (int i = 0; i < 3; ++i) thread_->Enter(step, format::kNodeLine).Work(1).Call("f", 100).Exit();
  Write();
  const std::vector<Json> lines = Query({"lines", kRecording})["lines"].Items();
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0]["hits"].Int(), 3);
  EXPECT_EQ(lines[0]["self_wall_ns"].Int(), 13);
  EXPECT_EQ(lines[0]["wall_ns"].Int(), 313);
  EXPECT_TRUE(lines[0]["self_samples"].IsNull());
}

TEST_F(SamplesTest, PerThreadKeepsEachThreadsHits) {
  Begin(Mode::kLines);
  ThreadBuilder& worker = recording_->AddThread("worker");
  thread_->Enter("main");
  worker.Enter("main");
  const uint32_t line = recording_->AddFunction("main", "app.c", 7, format::FunctionKind::kLine);
  thread_->Enter(line, format::kNodeLine).Work(10).Exit();
  for (int i = 0; i < 3; ++i) worker.Enter(line, format::kNodeLine).Work(1).Exit();
  Write();
  const std::vector<Json> lines = Query({"lines", "--per-thread"})["lines"].Items();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["self_wall_ns"].Int(), 10);
  EXPECT_EQ(lines[1]["hits"].Int(), 3);
  EXPECT_EQ(lines[1]["thread_name"].String(), "worker");
  EXPECT_TRUE(Contains(Callspan({"lines", "--per-thread"}).out, "\nworker 101\n"));
  EXPECT_TRUE(Contains(Callspan({"lines", "--per-thread", "-f", "main"}).out, "thread worker 101"));
}

TEST_F(SamplesTest, LinesShortensEachLongColumnToFit) {
  Begin(Mode::kLines);
  const std::string name(60, 'f');
  const std::string file = dir().Write(name + ".c", std::string(90, 's'));
  thread_->Enter(name);
  const uint32_t line = recording_->AddFunction(name, file, 1, format::FunctionKind::kLine);
  thread_->Enter(line, format::kNodeLine).Work(10).Exit();
  Write();
  const std::string text = Callspan({"lines"}, {"COLUMNS=80"}).out;
  ASSERT_TRUE(text.ends_with("sss...\n")) << text;
  EXPECT_EQ(text.size() - text.rfind('\n', text.size() - 2) - 2, 80) << text;
}

TEST_F(SamplesTest, LinesSaysHowToSeePastSystemHeaders) {
  Begin(Mode::kLines);
  const auto line = [&](const std::string& function, const std::string& file) {
    recording_->AddFunction(function, file, 1);
    thread_->Enter(function);
    thread_
        ->Enter(recording_->AddFunction(function, file, 2, format::FunctionKind::kLine),
                format::kNodeLine)
        .Work(10);
  };
  line("main", "app.c");
  line("swap", "/usr/include/swap.h");
  Write();
  EXPECT_TRUE(Contains(Callspan({"lines"}).out, "--exclude='file:/usr/*'"));
  EXPECT_FALSE(Contains(Callspan({"lines", "--exclude=file:/usr/*"}).out, "--exclude"));
}

TEST_F(SamplesTest, LinesNamesTheRemedyForOtherRecordings) {
  for (const Mode mode : {Mode::kTime, Mode::kLines}) {
    Begin(mode);
    thread_->Call("main", 1);
    Write();
    const Outcome outcome = Callspan({"lines", kRecording});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(Contains(outcome.err, "--callspan-lines"));
  }
}

TEST_F(SamplesTest, AnnotatesExactHitsUntilTheSourceChanges) {
  const std::string source = R"(int main(void) {
  volatile int sum = 0;
  for (int i = 0; i < 1234; i++)
    sum += i;
})";
  const std::string app = Compile("loop.c", source, {"-O2", "--callspan-lines"});
  Succeed({CallspanPath(), "run", "--mode=lines", "-o", kRecording, "--", app});
  const Outcome annotated = Callspan({"lines", "--function=main", kRecording});
  EXPECT_TRUE(Contains(annotated.out, "1,234"));
  EXPECT_TRUE(Contains(annotated.out, "sum += i;"));
  dir().Write("loop.c", "\n" + source);
  const Outcome changed = Callspan({"lines", "--function=main", kRecording});
  EXPECT_TRUE(Contains(changed.out, "(source changed)"));
  EXPECT_TRUE(Contains(changed.err, "has changed"));
}

}  // namespace
}  // namespace callspan::test
