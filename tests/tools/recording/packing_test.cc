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
  RandomEvents(uint32_t seed, uint32_t usual_deltas) {
    std::mt19937 random(seed);
    for (uint32_t left = random() % 900; left > 0; --left) {
      const uint32_t action = random() % 100;
      const uint32_t deltas[] = {0, 254, 255, format::kMaxDelta,
                                 static_cast<uint32_t>(random() % format::kMaxDelta)};
      const auto delta = static_cast<Unit>(random() % 20 == 0 ? deltas[random() % std::size(deltas)]
                                                              : random() % usual_deltas * 25);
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
  size_t with_codes = 0;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const RandomEvents events(seed, 1 + seed % 13);
    const auto split = splitter.Split(events.padded, RandomEvents::kStartDepth);
    if (!split) FAIL() << "refused";
    EXPECT_EQ(split->summary.calls, events.calls);
    EXPECT_EQ(split->summary.lowest_depth, events.lowest);
    EXPECT_EQ(split->summary.end_depth, events.depth);
    with_codes += split->streams.codes.empty() ? 0 : 1;
    std::string frames;
    ASSERT_TRUE(compressor.AppendEvents(split->streams, frames));
    std::vector<Unit> again(split->units);
    ASSERT_TRUE(DecompressEvents(frames, split->summary, again));
    ASSERT_EQ(again, events.units);
    EXPECT_FALSE(
        DecompressEvents(frames.substr(0, seed % frames.size() / 4), split->summary, again) &&
        !again.empty());
    again.push_back(0);
    EXPECT_FALSE(DecompressEvents(frames, split->summary, again));
    if (events.units.empty()) continue;
    again.resize(events.units.size() - 1);
    EXPECT_FALSE(DecompressEvents(frames, split->summary, again));
  }
  EXPECT_GT(with_codes, 100);
  EXPECT_LT(with_codes, 500);
}

// Stored recordings depend on this layout.
TEST(PackingTest, CodesLieAsTheFormatSays) {
  std::vector<uint8_t> deltas(4 * format::kDeltasInGroup + 2, 7);
  deltas[1] = deltas[17] = deltas[34] = 8;
  deltas[2] = deltas[63] = 9;
  deltas[3] = 103;
  deltas[8] = 108;
  deltas[16] = 116;
  deltas[48] = 148;
  deltas.back() = 200;
  const std::vector<uint8_t> original = deltas;
  std::vector<uint8_t> codes;
  const Bytes others = TakeCommonDeltas(deltas, codes);
  std::vector<uint8_t> expected = {7, 8, 9};
  expected.resize(3 + 4 * 16, 0b01'01'01'01);
  expected[3 + 0] = 0b00'01'00'01;
  expected[3 + 1] = 0b01'01'10'10;
  expected[3 + 2] = 0b01'10'01'11;
  expected[3 + 3] = expected[3 + 8] = 0b01'01'01'00;
  expected[3 + 15] = 0b11'01'01'01;
  EXPECT_EQ(codes, expected);
  EXPECT_TRUE(std::ranges::equal(others, std::vector{108, 116, 148, 103, 7, 200}));
  std::vector<uint8_t> again(original.size());
  RestoreCommonDeltas(codes, others, again);
  EXPECT_EQ(again, original);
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

TEST(PackingTest, ALoopWithTwoBitsOfNoiseAnEventTakesLittleOverHalfAByteACall) {
  constexpr size_t kCalls = 10'000;
  std::mt19937 random(1);
  std::vector<Unit> units;
  for (size_t call = 0; call < kCalls; ++call) {
    const auto delta = [&] { return static_cast<Unit>(26 * (1 + random() % 4)); };
    units.insert(units.end(), {static_cast<Unit>(delta() + 1), static_cast<Unit>(1 + call % 700),
                               static_cast<Unit>(format::kExitBit | delta())});
  }
  EventSplitter splitter;
  const auto split = splitter.Split(units, 0);
  if (!split) FAIL() << "refused";
  std::string frames;
  ASSERT_TRUE(Compressor().AppendEvents(split->streams, frames));
  const size_t first_round = 700 * 2 * sizeof(Unit);
  EXPECT_LT(frames.size() - first_round, kCalls * 0.6);
}

}  // namespace
}  // namespace callspan::test
