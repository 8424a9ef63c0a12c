// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tests/support/random_run.h"
#include "tools/recording/compression.h"

namespace callspan::test {
namespace {

using format::Unit;

// Random events, and what they do to the depth.
struct RandomEvents {
  RandomEvents(uint32_t seed, uint32_t step) {
    std::mt19937 random(seed);
    for (uint32_t left = random() % 600; left > 0; --left) {
      const uint32_t action = random() % 100;
      const uint32_t deltas[] = {0, 254 * step, 255 * step, format::kMaxDelta,
                                 static_cast<uint32_t>(random() % format::kMaxDelta)};
      const auto delta = static_cast<Unit>(random() % 20 == 0 ? deltas[random() % std::size(deltas)]
                                                              : random() % 9 * step);
      const Unit functions[] = {1, 2, 300, format::kEscape, format::kExitBit, 0xffff};
      if (action < 48) {
        Add({static_cast<Unit>(delta + 1), functions[random() % std::size(functions)]});
        ++calls;
        ++depth;
      } else if (action < 97) {
        Add({static_cast<Unit>(format::kExitBit | delta)});
        depth -= depth > 0 ? 1 : 0;
      } else if (action == 97) {
        Add({format::kEscape, Unit(format::EventKind::kUnwind), format::kLastBit | 7,
             format::kLastBit});
        depth = std::min(depth, 7U);
      } else if (action == 98) {
        Add({format::kEscape, Unit(format::EventKind::kEnter), 0x8001, 0x4009});
        ++calls;
        ++depth;
      } else {
        padded.push_back(0);
      }
      lowest = std::min(lowest, depth);
    }
  }

  void Add(std::initializer_list<Unit> event) {
    units.insert(units.end(), event);
    padded.insert(padded.end(), event);
  }

  static constexpr uint32_t kStartDepth = 12;
  std::vector<Unit> units;
  std::vector<Unit> padded;
  uint32_t calls = 0;
  uint32_t depth = kStartDepth;
  uint32_t lowest = kStartDepth;
};

TEST_F(PropertyTest, PackedEventsComeBackAsTheyWere) {
  EventSplitter splitter;
  Compressor compressor;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const RandomEvents events(seed, 1 + seed % 40);
    const auto split = splitter.Split(events.padded, RandomEvents::kStartDepth);
    if (!split) FAIL() << "refused";
    EXPECT_EQ(split->summary.calls, events.calls);
    EXPECT_EQ(split->summary.lowest_depth, events.lowest);
    EXPECT_EQ(split->summary.end_depth, events.depth);
    std::string frames;
    ASSERT_TRUE(compressor.AppendEvents(split->streams, frames));
    std::vector<Unit> again(split->units);
    ASSERT_TRUE(DecompressEvents(frames, split->summary, again));
    ASSERT_EQ(again, events.units);
    again.push_back(0);
    EXPECT_FALSE(DecompressEvents(frames, split->summary, again));
    if (events.units.empty()) continue;
    again.resize(events.units.size() - 1);
    EXPECT_FALSE(DecompressEvents(frames, split->summary, again));
  }
}

TEST(PackingTest, AMalformedEventIsRefusedWhereverItLies) {
  for (size_t exits = 0; exits < 20; ++exits) {
    std::vector<Unit> units(exits, format::kExitBit);
    units.push_back(1);
    EXPECT_FALSE(EventSplitter().Split(units, 0)) << "an entry is cut after " << exits;
    units.push_back(0);
    units.resize(40, format::kExitBit);
    EXPECT_FALSE(EventSplitter().Split(units, 0)) << "an entry has no function after " << exits;
  }
}

TEST(PackingTest, ALoopWithTwoBitsOfNoiseAnEventTakesHalfAByteACall) {
  constexpr size_t kCalls = 10'000;
  std::mt19937 random(1);
  std::vector<Unit> units;
  for (size_t call = 0; call < kCalls; ++call) {
    const auto delta = [&] { return static_cast<Unit>(26 * (8 + random() % 4)); };
    units.insert(units.end(), {static_cast<Unit>(delta() + 1), static_cast<Unit>(1 + call % 700),
                               static_cast<Unit>(format::kExitBit | delta())});
  }
  EventSplitter splitter;
  const auto split = splitter.Split(units, 0);
  if (!split) FAIL() << "refused";
  std::string frames;
  ASSERT_TRUE(Compressor().AppendEvents(split->streams, frames));
  const size_t first_round = 700 * 2 * sizeof(Unit);
  EXPECT_LT(frames.size() - first_round, kCalls * 0.55);
}

}  // namespace
}  // namespace callspan::test
