// SPDX-License-Identifier: Apache-2.0
#include "tools/page/thinning.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace callspan::page {
namespace {

class TrackBuilderTest : public testing::Test {
 protected:
  static constexpr uint64_t kRunNs = 100'000'000;

  void Call(uint32_t function, uint64_t self_ns, absl::FunctionRef<void()> body = [] {}) {
    Span span;
    span.function = FunctionId{function};
    span.depth = depth_++;
    span.start_ns = now_ns_;
    builder_.OnOpen(span);
    body();
    span.end_ns = now_ns_ += self_ns;
    builder_.OnClose(span);
    --depth_;
  }

  uint64_t now_ns_ = 0;
  uint32_t depth_ = 0;
  Thinning thinning_ = {.min_call_ns = 1000, .max_gap_ns = 500};
  PathTable<PathId> paths_;
  ThinnedSums sums_{0, kRunNs, 64};
  ThinnedCounts counts_;
  Track track_;
  TrackBuilder builder_{thinning_, paths_, sums_, counts_, track_};
};

TEST_F(TrackBuilderTest, ShortCallsBecomeABlockNamedForTheLongest) {
  Call(0, 2000, [&] {
    Call(1, 10);
    Call(2, 30, [&] { Call(3, 5); });
    Call(1, 10);
  });
  ASSERT_EQ(track_.levels[1].size(), 1);
  const Interval& block = track_.levels[1][0];
  EXPECT_EQ(block.end_ns - block.start_ns, 55);
  EXPECT_EQ(block.amount, 4);
  EXPECT_EQ(paths_.steps()[block.node].function, 2);
  EXPECT_TRUE(track_.levels[2].empty());
}

TEST_F(TrackBuilderTest, ABlockEndsAtAGapALongCallOrItsCallersEnd) {
  Call(0, 1, [&] {
    Call(1, 10);
    now_ns_ += 600;
    Call(1, 10);
    Call(2, 1000);
    Call(1, 10);
  });
  Call(0, 1000, [&] { Call(1, 10); });
  std::vector<uint64_t> merged;
  for (const Interval& row : track_.levels[1]) merged.push_back(row.amount);
  EXPECT_EQ(merged, (std::vector<uint64_t>{1, 1, 0, 1, 1}));
}

TEST_F(TrackBuilderTest, SumsStayExactAndBoundedAsSlicesWiden) {
  const uint64_t first_slice_ns = sums_.slice_ns();
  std::mt19937 random(1);
  std::map<uint32_t, std::pair<uint64_t, uint64_t>> expected;
  while (now_ns_ < kRunNs / 4) {
    const uint32_t function = random() % 5;
    const uint64_t ns = random() % 1000;
    Call(function, ns);
    ++expected[function].first;
    expected[function].second += ns;
  }
  std::map<uint32_t, std::pair<uint64_t, uint64_t>> summed;
  const std::vector<ThinnedSums::Row> rows = sums_.Rows(1)[0];
  for (const ThinnedSums::Row& row : rows) {
    summed[paths_.steps()[row.node].function].first += row.sums.calls;
    summed[paths_.steps()[row.node].function].second += row.sums.wall_ns;
  }
  EXPECT_EQ(summed, expected);
  EXPECT_LE(rows.size(), 64);
  EXPECT_GT(sums_.slice_ns(), first_slice_ns);
}

}  // namespace
}  // namespace callspan::page
