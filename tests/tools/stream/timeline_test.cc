// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "tests/support/recording_builder.h"
#include "tests/support/temp_dir.h"
#include "tools/load/load.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/spans.h"

namespace callspan::test {
namespace {

using format::UnwindReason;

class TimelineTest : public testing::Test, public SpanVisitor {
 protected:
  void AddChunk(uint64_t sequence, uint32_t flags, const std::vector<format::Unit>& units) {
    const format::TimelineHeader header = {sequence, recording_.process().start.ticks, 0, 100,
                                           flags};
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof(header));
    bytes.append(reinterpret_cast<const char*>(units.data()), units.size() * sizeof(format::Unit));
    recording_.AddChunk(format::ChunkKind::kTimeline, bytes, 0, thread_.record().tree);
  }

  // The stream as text: "main[0 f[10 30] 40]", with flags and labels before each "]".
  std::string Stream(const ViewOptions& view = {}, LoadOptions options = {}) {
    options.inputs.push_back(dir_.Write("a.cspan", recording_.Bytes()));
    profile_ = LoadProfile(options, view).value();
    text_.clear();
    EXPECT_TRUE(StreamSpans(profile_, 0, *this).ok());
    return text_.empty() ? "" : text_.substr(1);
  }

  void OnOpen(const Span& span) override {
    absl::StrAppend(&text_, " ", profile_.functions[span.function].name, "[", span.start_ns);
  }

  void OnClose(const Span& span) override {
    constexpr const char* kFlagNames[] = {" resumed",   " unclosed", " thrown",
                                          " abandoned", " <",        " >"};
    absl::StrAppend(&text_, " ", span.end_ns);
    for (size_t bit = 0; bit < std::size(kFlagNames); ++bit)
      text_ += (span.flags >> bit & 1) != 0 ? kFlagNames[bit] : "";
    absl::StrAppend(&text_, span.label.empty() ? "" : " ", span.label, "]");
  }

  void OnWait(const Wait& wait) override {
    absl::StrAppend(&text_, " wait(", wait.start_ns, "-", wait.end_ns, " ", wait.wait_ns, " ",
                    wait.preempted_ns, ")");
  }

  void OnMarker(const Marker& marker) override {
    absl::StrAppend(&text_, " ", marker.text, "@", marker.time_ns);
  }

  TempDir dir_;
  RecordingBuilder recording_{format::Mode::kTrace};
  ThreadBuilder& thread_ = recording_.AddThread();
  Profile profile_;
  std::string text_;
};

TEST_F(TimelineTest, MarksHowCallsEnded) {
  thread_.Resume("main").Enter("a").Enter("b").Work(5).Unwind(1, UnwindReason::kThrown);
  thread_.Enter("c").Work(5).Unwind(1, UnwindReason::kAbandoned).Call("d", 5);
  EXPECT_EQ(Stream(),
            "main[0 a[0 b[0 5 thrown] 5 thrown] c[5 10 abandoned] d[10 15] 15 resumed unclosed]");
}

TEST_F(TimelineTest, GivesWaitsMarkersAndTheLabelOfEachOutermostCall) {
  thread_.Enter("a")
      .Work(5)
      .Enter("b")
      .Label("/url")
      .Wait(100, 40)
      .Exit()
      .Marker("mark")
      .Exit()
      .Call("a", 1);
  EXPECT_EQ(Stream(), "a[0 b[5 wait(5-105 100 40) 105] mark@105 105 /url] a[105 106]");
}

TEST_F(TimelineTest, ClipsSpansAndWaitsToTheRange) {
  thread_.Enter("a")
      .Call("early", 10)
      .Enter("b")
      .Wait(100, 40)
      .Exit()
      .Marker("late")
      .Call("c", 1)
      .Exit();
  EXPECT_EQ(Stream({.range = {20, 70}}), "a[20 b[20 wait(20-70 50 20) 70 < >] 70 < >]");
}

TEST_F(TimelineTest, AfterAHoleOpenCallsComeFromTheTree) {
  thread_.Enter("main")
      .Enter("a")
      .Work(5)
      .Seal()
      .Exit()
      .Enter("quick", format::kNodeCounted)
      .Enter("b")
      .Work(5)
      .Discard();
  thread_.Work(5).Exit().Exit().Work(5).Exit();
  EXPECT_EQ(Stream(), "main[0 a[0 5 unclosed] 5 unclosed] main[10 b[10 15 resumed] 20 resumed]");
}

TEST_F(TimelineTest, DropsCallsUnderTheRecordedMinimumTime) {
  recording_.process().min_time_ns = 10;
  thread_.Enter("main").Call("a", 9).Call("b", 10).Exit();
  EXPECT_EQ(Stream(), "main[0 b[9 19] 19]");
}

TEST_F(TimelineTest, IgnoresABufferThatWasAlreadySealed) {
  thread_.Call("a", 5).Seal();
  AddChunk(0, format::kTimelineOpen, {1, 1});
  EXPECT_EQ(Stream(), "a[0 5]");
}

TEST_F(TimelineTest, ABufferEndsAtAHoleButNotAtPadding) {
  thread_.Call("a", 5).Seal();
  AddChunk(7, format::kTimelineOpen, {1, 1, 0, format::kExitBit | 2, 0, 0, 0, 0, 1, 1});
  EXPECT_EQ(Stream(), "a[0 5] a[5 7]");
}

TEST_F(TimelineTest, APartOfAKeptSessionDoesNotContinueItsOwnBuffer) {
  recording_.process().keep = format::Keep::kSlowest;
  thread_.Call("a", 5).Seal();
  AddChunk(7, format::kTimelineOpen, {1, 1, format::kExitBit | 2});
  AddChunk(8, format::kTimelineContinues, {1, 1, format::kExitBit | 2});
  EXPECT_EQ(Stream(), "a[0 5] a[5 7]");
}

TEST_F(TimelineTest, ScalesTicksAndAlignsHostsByWallClock) {
  RecordingBuilder earlier(format::Mode::kTrace, 200);
  earlier.process().start_realtime_ns -= 1000;
  format::Process& process = recording_.process();
  process.flags &= ~format::kMonotonicClock;
  process.clocks[1] = {process.start.ticks + 4000, process.start.monotonic_ns + 1000};
  process.latest_clock = 1;
  thread_.Work(40).Call("a", 400);
  EXPECT_EQ(Stream({}, {.inputs = {dir_.Write("b.cspan", earlier.Bytes())}}), "a[1010 1110]");
  EXPECT_EQ(profile_.nodes[0].costs.total.wall_ns, 100);
  EXPECT_EQ(profile_.end_ns, 2000);
}

TEST_F(TimelineTest, FunctionIdsMayExceedOneUnit) {
  recording_.AddRecord(format::FunctionRecord{{}, 4'000'000'000, {}, {}, 1, 0, 0}, {"wide", ""});
  thread_.Enter(4'000'000'000U).Work(3).Exit();
  EXPECT_EQ(Stream(), "wide[0 3]");
}

TEST_F(TimelineTest, ResourceSamplesAreInOrderAndInRange) {
  thread_.Call("a", 100);
  for (const uint64_t ns : {30, 10, 90})
    recording_.AddRecord(
        format::ResourceSampleRecord{{}, 0, 0, recording_.process().start.ticks + ns, {}});
  Stream({.range = {0, 50}});
  const std::vector<ResourceSample> samples = ReadResourceSamples(profile_, 0).value();
  ASSERT_EQ(samples.size(), 2);
  EXPECT_EQ(samples[0].time_ns, 10);
  EXPECT_EQ(samples[1].time_ns, 30);
}

TEST_F(TimelineTest, StatementsLeaveTheTreeAndCountRecursionOnce) {
  recording_.AddFunction("f", "f.c", 1);
  const uint32_t line = recording_.AddFunction("f", "f.c", 2, format::FunctionKind::kLine);
  thread_.Enter("f")
      .Enter(line, format::kNodeLine)
      .Work(5)
      .Enter("f")
      .Enter(line, format::kNodeLine)
      .Work(7);
  thread_.Call("g", 100).Exit().Exit().Exit().Exit();
  EXPECT_EQ(Stream(), "f[0 f[5 g[12 112] 112] 112]");
  ASSERT_EQ(profile_.nodes.size(), 3);
  EXPECT_EQ(profile_.nodes[1].costs.self.wall_ns, 7);
  ASSERT_EQ(profile_.statements.size(), 1);
  EXPECT_EQ(profile_.statements[0].costs.calls, 2);
  EXPECT_EQ(profile_.statements[0].costs.self.wall_ns, 12);
  EXPECT_EQ(profile_.statements[0].costs.total.wall_ns, 112);
}

}  // namespace
}  // namespace callspan::test
