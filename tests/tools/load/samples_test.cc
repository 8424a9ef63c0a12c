// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/samples.h"

#include <gtest/gtest.h>

#include <random>

#include "tests/support/sampled_run.h"
#include "tools/load/load.h"

namespace callspan::test {
namespace {

using format::Mode;
using format::SampleFrameKind;

TEST_F(SamplesTest, StacksBecomeTheTree) {
  RecordStacks();
  const Results report = Report({"--inline", kRecording});
  EXPECT_EQ(report["parse"].samples, 8);
  EXPECT_EQ(report["parse"].self_samples, 0);
  EXPECT_EQ(report["peek"].self_cpu_ns, 5 * kInterval);
  EXPECT_EQ(Report({"--no-inline", kRecording})["parse"].self_samples, 5);
  EXPECT_TRUE(Contains(Callspan({"report", kRecording}).out, "5±2"));
}

TEST_F(SamplesTest, AnInlinedCallIsPartOfItsCallerUnlessASelectorNamesIt) {
  RecordStacks();
  EXPECT_FALSE(Report().Has("peek"));
  EXPECT_EQ(Report().rows.at(0).name, "parse");
  for (const char* option : {"--function=peek", "--roots=peek", "--include=peek"}) {
    EXPECT_EQ(Report({option, kRecording})["peek"].self_samples, 5) << option;
  }
  EXPECT_FALSE(Report({"--roots=parse", kRecording}).Has("peek"));
}

TEST_F(SamplesTest, ARangeCutsThroughARunOfSamples) {
  RecordStacks();
  const Results report = Report({"--inline", "--from=3500ns", "--to=7500ns", kRecording});
  EXPECT_EQ(report["peek"].samples, 2);
  EXPECT_EQ(report["memcpy"].samples, 2);
  EXPECT_EQ(report["_start"].samples, 4);
}

TEST_F(SamplesTest, TheStreamAgreesWithTheTree) {
  RecordStacks();
  Profile profile =
      LoadProfile({.inputs = {dir().Path(kRecording)}}, {.paths = {"", "peek", "", "main"}})
          .value();
  std::vector<std::tuple<std::string, uint64_t, uint64_t>> seen;
  ASSERT_TRUE(StreamSamples(profile, 0, [&](const Sample& sample) {
                seen.emplace_back(profile.functions[profile.nodes[sample.node].function].name,
                                  sample.start_ns, sample.end_ns);
              }).ok());
  EXPECT_EQ(seen,
            (decltype(seen){{"parse", 0, 5000}, {"memcpy", 5000, 8000}, {"main", 8000, 10000}}));
}

TEST_F(SamplesTest, DamagedSamplesNeverCrashTheReader) {
  RecordStacks();
  const std::string sound = dir().Read(kRecording);
  std::mt19937 random(1);
  int loaded = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = sound;
    for (int i = 0; i < 4; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    absl::StatusOr<Profile> profile = LoadProfile({.inputs = {dir().Write("bad", bytes)}});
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

}  // namespace
}  // namespace callspan::test
