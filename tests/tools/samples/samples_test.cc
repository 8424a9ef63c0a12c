// SPDX-License-Identifier: Apache-2.0
#include "tools/load/samples.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"
#include "tools/load/load.h"
#include "tools/recording/symbols.h"

namespace callspan::test {
namespace {

using format::Mode;
using format::SampleFrameKind;

constexpr uint64_t kInterval = 1000;

// A function, and the line of app.c that runs in it; zero if it has no source.
using Frame = std::pair<std::string, uint32_t>;

class SamplesTest : public EndToEndTest {
 protected:
  void Begin(Mode mode) {
    recording_.emplace(mode);
    recording_->process().sample_interval_ns = kInterval;
    recording_->process().start_realtime_ns = uint64_t{1} << 62;  // After any source was written.
    thread_ = &recording_->AddThread();
    frames_ = {{1, 0, SampleFrameKind::kThread, thread_->record().tree, 0, {}}};
  }

  uint32_t AddFrame(uint32_t parent, SampleFrameKind kind, uint64_t address) {
    const auto id = static_cast<uint32_t>(frames_.size() + 1);
    frames_.push_back({id, parent, kind, 1, address, {}});
    return id;
  }

  // A new address, at which each of the frames is inlined into the one before.
  uint32_t AddCode(uint32_t parent, const std::vector<Frame>& inlined,
                   SampleFrameKind kind = SampleFrameKind::kCode) {
    const uint64_t address = frames_.size();
    for (const auto& [symbol, line] : inlined) {
      const uint32_t file = symbols_.AddText(line != 0 ? dir().Path("app.c") : "");
      symbols_.frames.push_back({address, 1, symbols_.AddText(symbol), file, 0, file, line});
    }
    return AddFrame(parent, kind, address);
  }

  uint32_t AddCursor() { return AddFrame(1, SampleFrameKind::kNode, thread_->CursorAddress()); }

  void AddSamples(uint32_t frame, uint32_t count, format::SampleState state = format::kRunning) {
    frames_[frame - 1].samples[state] += count;
    if (state == format::kRunning) frames_[0].samples[state] += count;
    now_ += count * kInterval;
    log_.push_back({recording_->process().start.ticks + now_, frame,
                    count << format::TimedSample::kStateBits | state});
  }

  // Line 1 of main calls parse, whose line 2 has peek inlined, and whose line 3 calls memcpy.
  void RecordStacks() {
    Begin(Mode::kSample);
    dir().Write("app.c", "parse();\n\tpeek();\nmemcpy();\nreturn *p;\n");
    const uint32_t start = AddCode(1, {{"_start", 0}});
    const uint32_t main = AddCode(start, {{"main", 1}});
    AddSamples(AddCode(main, {{"parse", 2}, {"peek", 4}}), 5);
    AddSamples(AddCode(AddCode(main, {{"parse", 3}}), {{"memcpy", 0}}), 3);
    AddSamples(main, 2);
    AddSamples(start, 1);
    thread_->record().end_ticks += now_;
    Write();
  }

  template <typename Entry>
  static std::string BytesOf(const std::vector<Entry>& entries) {
    return {reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(Entry)};
  }

  void Write() {
    recording_->AddChunk(format::ChunkKind::kSampleFrames, BytesOf(frames_));
    recording_->AddChunk(format::ChunkKind::kSamples, BytesOf(log_));
    recording_->AddChunk(format::ChunkKind::kSymbols, symbols_.Payload());
    dir().Write(kRecording, recording_->Bytes());
  }

  // Self samples by line; zero stands for the thread's row.
  std::map<int64_t, int64_t> Lines(const Strings& options = {}) {
    std::map<int64_t, int64_t> lines;
    for (const Json& row : Query(Strings{"lines", kRecording} + options)["lines"].Items()) {
      lines[row["line"].IsNull() ? 0 : row["line"].Int()] += row["self_samples"].Int();
    }
    return lines;
  }

  std::optional<RecordingBuilder> recording_;
  ThreadBuilder* thread_ = nullptr;

 private:
  std::vector<format::SampleFrame> frames_;
  std::vector<format::TimedSample> log_;
  EmbeddedSymbols symbols_;
  uint64_t now_ = 0;
};

using LineCounts = std::map<int64_t, int64_t>;

TEST_F(SamplesTest, StacksBecomeTheTree) {
  RecordStacks();
  const Results report = Report();
  EXPECT_EQ(report["parse"].samples, 8);
  EXPECT_EQ(report["parse"].self_samples, 0);
  EXPECT_EQ(report["peek"].self_cpu_ns, 5 * kInterval);
  EXPECT_EQ(Report({"--no-inline", kRecording})["parse"].self_samples, 5);
  EXPECT_TRUE(Contains(Callspan({"report", kRecording}).out, "5±2"));
}

TEST_F(SamplesTest, ARangeCutsThroughARunOfSamples) {
  RecordStacks();
  const Results report = Report({"--from=3500ns", "--to=7500ns", kRecording});
  EXPECT_EQ(report["peek"].samples, 2);
  EXPECT_EQ(report["memcpy"].samples, 2);
  EXPECT_EQ(report["_start"].samples, 4);
}

TEST_F(SamplesTest, TheStreamAgreesWithTheTree) {
  RecordStacks();
  const Profile profile =
      LoadProfile({.inputs = {dir().Path(kRecording)}, .paths = {"", "peek", "", "main"}}).value();
  std::vector<std::tuple<std::string, uint64_t, uint64_t>> seen;
  ASSERT_TRUE(StreamSamples(profile, 0, [&](const Sample& sample) {
                seen.emplace_back(profile.functions[profile.nodes[sample.node].function].name,
                                  sample.start_ns, sample.end_ns);
              }).ok());
  EXPECT_EQ(seen,
            (decltype(seen){{"parse", 0, 5000}, {"memcpy", 5000, 8000}, {"main", 8000, 10000}}));
}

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

TEST_F(SamplesTest, DamagedSamplesNeverCrashTheReader) {
  RecordStacks();
  const std::string sound = dir().Read(kRecording);
  std::mt19937 random(1);
  int loaded = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = sound;
    for (int i = 0; i < 4; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    const absl::StatusOr<Profile> profile = LoadProfile({.inputs = {dir().Write("bad", bytes)}});
    if (profile.ok() && StreamSamples(*profile, 0, [](const Sample&) {}).ok()) ++loaded;
  }
  EXPECT_GT(loaded, 100);
}

TEST_F(SamplesTest, InCountModeTheAddressCorrectsTheNode) {
  Begin(Mode::kCount);
  thread_->Enter("main", format::kNodeCounted).Enter("_ZN1AC2Ev", format::kNodeCounted).Exit();
  const uint32_t in_main = AddCursor();
  AddSamples(AddCode(in_main, {{"main", 1}}), 1);
  AddSamples(AddCode(in_main, {{"memcpy", 0}}), 2);
  AddSamples(AddCode(in_main, {{"_ZN1AC1Ev", 0}}), 4);
  AddSamples(in_main, 16, format::kBlocked);
  Write();
  const Results report = Report();
  EXPECT_EQ(report["A::A"].self_cpu_ns, 4 * kInterval);
  EXPECT_EQ(report["main"].self_samples, 3);
  EXPECT_EQ(report["main"].self_wall_ns, 19 * kInterval);
}

TEST_F(SamplesTest, InCountModeSamplesInProbesAreTheOverhead) {
  Begin(Mode::kCount);
  recording_->process().probe_cost.counted_ps = 1;
  thread_->Enter("main", format::kNodeCounted).Enter("hot", format::kNodeCounted).Exit();
  const uint32_t in_main = AddCursor();
  AddSamples(AddCode(in_main, {{"main", 1}}), 10);
  AddSamples(AddCode(in_main, {{"callspan_hook_enter", 0}}), 1);
  AddSamples(AddCode(in_main, {{"hot", 1}}), 2);
  AddSamples(AddCode(in_main, {{"hot", 1}}, SampleFrameKind::kProbe), 5);
  Write();
  EXPECT_EQ(Report()["main"].self_cpu_ns, 11 * kInterval);
  EXPECT_EQ(Report()["hot"].self_cpu_ns, 7 * kInterval);
  const Results corrected = Report({"--correct", kRecording});
  EXPECT_EQ(corrected["main"].self_cpu_ns, 10 * kInterval);
  EXPECT_EQ(corrected["hot"].self_cpu_ns, 2 * kInterval);
  EXPECT_DOUBLE_EQ(Query({"report", kRecording})["estimated_slowdown"].Number(), 1.5);
  EXPECT_DOUBLE_EQ(Query({"advise", kRecording})["current_slowdown"].Number(), 1.5);
}

TEST_F(SamplesTest, PastHalfOfTheTimeTheCalibrationLimitsTheOverhead) {
  for (const auto& [calibrated_samples, slowdown] : {std::pair{1, 2.0}, {6, 2.5}, {20, 10.0}}) {
    Begin(Mode::kCount);
    recording_->process().probe_cost.counted_ps = calibrated_samples * kInterval * 1000;
    thread_->Enter("main", format::kNodeCounted);
    AddSamples(AddCode(AddCursor(), {{"main", 1}}), 1);
    AddSamples(AddCode(AddCursor(), {{"main", 1}}, SampleFrameKind::kProbe), 9);
    Write();
    EXPECT_DOUBLE_EQ(Query({"report", kRecording})["estimated_slowdown"].Number(), slowdown);
  }
}

TEST_F(SamplesTest, UnderABudgetSamplesShareOutTheMeasuredTime) {
  Begin(Mode::kTime);
  thread_->Enter("main").Work(8000).Wait(50000);
  AddSamples(AddCode(AddCursor(), {{"main", 1}}), 1);
  AddSamples(AddCode(AddCursor(), {{"callspan_hook_exit", 0}}), 4);
  thread_->Enter("hot", format::kNodeCounted);
  AddSamples(AddCode(AddCursor(), {{"hot", 1}}), 3);
  thread_->Exit().Enter("lock", format::kNodeCounted);
  AddSamples(AddCursor(), 7, format::kBlocked);
  thread_->Exit().Enter("timed").Work(500);
  AddSamples(AddCode(AddCursor(), {{"timed", 1}}), 2);
  thread_->Exit().Exit();
  Write();
  const Results report = Report();
  EXPECT_EQ(report["main"].wall_ns, 58500);
  EXPECT_EQ(report["main"].self_wall_ns, 2000);
  EXPECT_EQ(report["hot"].wall_ns, 6000);
  EXPECT_EQ(report["hot"].timing, "sampled");
  EXPECT_EQ(report["lock"].wall_ns, 50000);
  EXPECT_EQ(report["lock"].cpu_ns, 0);
  EXPECT_EQ(report["timed"].wall_ns, 500);
}

TEST_F(SamplesTest, UnderABudgetTheProbesDoNotSwellAFrequentFunctionsShare) {
  Begin(Mode::kTime);
  // The samples saw the timed probes too, so their cost is not added to what was seen.
  recording_->process().probe_cost.timed_inside_ps = 1'000'000;
  thread_->Enter("main").Work(8000);
  AddSamples(AddCode(AddCursor(), {{"main", 1}}), 2);
  thread_->Enter("hot", format::kNodeCounted);
  AddSamples(AddCode(AddCursor(), {{"hot", 1}}), 2);
  AddSamples(AddCode(AddCursor(), {{"hot", 1}}, SampleFrameKind::kProbe), 4);
  thread_->Exit().Exit();
  Write();
  const Results measured = Report();
  EXPECT_EQ(measured["main"].wall_ns, 8000);
  EXPECT_EQ(measured["hot"].wall_ns, 4000);
  const Results corrected = Report({"--correct", kRecording});
  EXPECT_EQ(corrected["main"].wall_ns, 4000);
  EXPECT_EQ(corrected["hot"].wall_ns, 2500);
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
