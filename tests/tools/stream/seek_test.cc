// SPDX-License-Identifier: Apache-2.0
// A late time range gives the same from a packed timeline, most of which is never unpacked.
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "tests/support/random_run.h"
#include "tests/support/recording_builder.h"
#include "tools/load/merge_files.h"
#include "tools/recording/event_streams.h"
#include "tools/recording/timeline.h"
#include "tools/recording/timeline_seek.h"
#include "tools/stream/recording_files.h"

namespace callspan::test {
namespace {

class SpanTranscript : public SpanVisitor {
 public:
  explicit SpanTranscript(Profile& profile, uint64_t min_ns) {
    EXPECT_TRUE(StreamSpans(profile, 0, *this, min_ns).ok());
  }

  void OnOpen(const Span& span) override { lines.push_back(span.id.ToString()); }
  void OnClose(const Span& span) override {
    lines.push_back(absl::StrJoin(
        std::tuple(span.id.ToString(), span.function, span.depth, int{span.flags}, span.start_ns,
                   span.end_ns, span.self_wall_ns, span.wait_ns, span.calls_under, span.label),
        " "));
  }

  std::vector<std::string> lines;
};

// Deep calls in many short chunks, with labels and lost chunks if the seed says so.
std::string ManyChunks(uint32_t seed) {
  std::mt19937 random(seed);
  RecordingBuilder recording(format::Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread();
  uint32_t depth = 0;
  for (int step = 0; step < 1500; ++step) {
    const uint32_t action = random() % 200;
    thread.Work(random() % 50);
    if (depth == 0 || action < 90) {
      thread.Enter(std::string(1, static_cast<char>('a' + random() % 4)));
      ++depth;
    } else if (action < 175) {
      thread.Exit();
      --depth;
    } else if (action < 195) {
      thread.Seal();
    } else if (action == 195) {
      thread.Unwind(depth = random() % depth, format::UnwindReason::kThrown);
    } else if (action == 196 && seed % 2 == 0) {
      thread.Label(std::to_string(step));
    } else if (action == 197 && seed % 3 == 0) {
      thread.Discard();
    } else {
      thread.Wait(100);
    }
  }
  return recording.Bytes();
}

TEST_F(PropertyTest, APackedTimelineGivesTheSameFromAnyPoint) {
  for (uint32_t seed = 1; seed <= 12; ++seed) {
    const std::string unpacked = dir_.Write("run.cspan", ManyChunks(seed));
    const std::string packed = dir_.Path("packed.cspan");
    ASSERT_TRUE(MergeFiles({{unpacked}, packed}).ok());
    for (uint64_t from_ns = 1000; from_ns < 30'000; from_ns += 1777) {
      const auto lines = [&](const std::string& path) {
        path_ = path;
        Profile profile =
            Load({.paths = {.roots = seed % 4 < 2 ? "b" : ""}, .range = {from_ns, from_ns + 3000}});
        return SpanTranscript(profile, from_ns % 2 * 200).lines;
      };
      ASSERT_EQ(lines(packed), lines(unpacked)) << seed << " from " << from_ns;
    }
  }
}

TEST_F(PropertyTest, SeekingUnpacksOnlyTheChunksWhereOpenCallsBegan) {
  RecordingBuilder recording(format::Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread().Enter("main");
  for (int chunk = 0; chunk < 100; ++chunk) {
    if (chunk == 40) thread.Enter("phase");
    thread.Enter("across").Work(500).Seal().Work(500).Exit();
  }
  path_ = dir_.Write("run.cspan", recording.Bytes());
  ASSERT_TRUE(MergeFiles({{path_}, path_}).ok());
  Profile profile = Load();
  const ProcessReader reader = OpenProcess(profile, 0).value();
  TimelineCursor chunks(reader, profile.threads[0].tree);
  chunks.SeekTo(98'000, profile.files->processes[0].clock);
  std::vector<int> unpacked;
  for (int chunk = 0; chunks.Next(); ++chunk) {
    if (chunks.passed_over() == nullptr) unpacked.push_back(chunk);
  }
  EXPECT_EQ(unpacked, (std::vector{0, 40, 96, 97, 98, 99, 100}));
}

TEST(SeekTest, ArgumentsThatRanIntoTheNextChunkAreNotPassedOver) {
  using format::Unit;
  const std::vector<Unit> arguments = {format::kEscape, Unit(format::EventKind::kArguments),
                                       format::kLastBit};
  const std::vector<Unit> events[] = {{1, 1}, arguments, {1, 2}, arguments, {format::kExitBit}};
  std::vector<Chunk> chunks;
  uint32_t depth = 0;
  for (const std::vector<Unit>& units : events) {
    const auto split = EventSplitter().Split(units, depth);
    if (!split) FAIL() << "refused";
    chunks.emplace_back().summary = split->summary;
    depth = split->summary.end_depth;
  }
  std::vector<const Chunk*> in_order(chunks.size());
  std::iota(in_order.begin(), in_order.end(), chunks.data());
  // The second call has ended, so its arguments are of no use.
  EXPECT_EQ(ChunksToPassOver(in_order), (std::vector{false, false, true, true, true}));
}

}  // namespace
}  // namespace callspan::test
