// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/common_deltas.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "runtime/format/packed_timeline.h"

namespace callspan {
namespace {

using format::kCommonDeltas;
using format::kDeltasInGroup;

// A group's codes are one row, and its deltas are four.
using Row = uint8_t __attribute__((vector_size(16)));
constexpr size_t kRows = kDeltasInGroup / sizeof(Row);

using Common = std::array<uint8_t, kCommonDeltas>;

template <typename Value>
Value Load(const uint8_t* from) {
  Value value;
  std::memcpy(&value, from, sizeof(value));
  return value;
}

// The value in the lanes where a comparison holds, and zero in the others.
Row Where(auto holds, uint8_t value) { return std::bit_cast<Row>(holds) & value; }

// Judges by a sample. A wrong choice only costs space.
std::optional<Common> FindCommon(Bytes deltas) {
  constexpr size_t kRuns = 8;
  constexpr size_t kRunLength = 32;
  if (deltas.size() < kRuns * kRunLength) return std::nullopt;
  std::array<int16_t, UINT8_MAX + 1> counts = {};
  for (size_t run = 0; run < kRuns; ++run) {
    for (const uint8_t delta : deltas.subspan(deltas.size() / kRuns * run, kRunLength))
      ++counts[delta];
  }
  Common common;
  size_t covered = 0;
  for (uint8_t& delta : common) {
    delta = std::ranges::find(counts, std::ranges::max(counts)) - counts.begin();
    covered += counts[delta];
    counts[delta] = -1;  // No value may have two codes.
  }
  return 3 * covered >= 2 * kRuns * kRunLength ? std::optional(common) : std::nullopt;
}

// A bit for each zero among a group's codes.
uint64_t OthersIn(const uint8_t* codes) {
  const auto zeros = [](uint64_t word) { return ~(word | word >> 1) & 0x5555'5555'5555'5555; };
  return zeros(Load<uint64_t>(codes)) | zeros(Load<uint64_t>(codes + 8)) << 1;
}

// The place in its group of the delta that the lowest of those bits stands for.
size_t PlaceOf(uint64_t others) {
  static constexpr auto kPlaces = [] {
    std::array<uint8_t, kDeltasInGroup> places = {};
    for (size_t bit = 0; bit < places.size(); ++bit)
      places[bit] = bit / 8 + bit % 2 * 8 + bit % 8 / 2 * sizeof(Row);
    return places;
  }();
  return kPlaces[std::countr_zero(others)];
}

}  // namespace

size_t SizeOfCodes(size_t events) { return kCommonDeltas + events / kDeltasInGroup * sizeof(Row); }

Bytes TakeCommonDeltas(std::span<uint8_t> deltas, std::vector<uint8_t>& codes) {
  const std::optional<Common> common = FindCommon(deltas);
  codes.resize(common ? SizeOfCodes(deltas.size()) : 0);
  if (!common) return deltas;
  const auto [first, second, third] = *common;
  uint8_t* code = std::ranges::copy(*common, codes.data()).out;
  uint8_t* other = deltas.data();
  std::span<uint8_t> left = deltas;
  for (; left.size() >= kDeltasInGroup; left = left.subspan(kDeltasInGroup), code += sizeof(Row)) {
    // A copy, since the others may overwrite it.
    const auto group = Load<std::array<uint8_t, kDeltasInGroup>>(left.data());
    Row packed = {};
#pragma GCC unroll 4
    for (size_t row = kRows; row-- > 0;) {
      const Row values = Load<Row>(&group[row * sizeof(Row)]);
      packed = packed << 2 | Where(values == first, 1) | Where(values == second, 2) |
               Where(values == third, 3);
    }
    std::memcpy(code, &packed, sizeof(packed));
    for (uint64_t bits = OthersIn(code); bits != 0; bits &= bits - 1)
      *other++ = group[PlaceOf(bits)];
  }
  std::memmove(other, left.data(), left.size());
  return {deltas.data(), other + left.size()};
}

size_t CountOtherDeltas(Bytes codes, size_t events) {
  size_t count = events % kDeltasInGroup;
  for (size_t at = kCommonDeltas; at < codes.size(); at += sizeof(Row))
    count += std::popcount(OthersIn(&codes[at]));
  return count;
}

void RestoreCommonDeltas(Bytes codes, Bytes others, std::span<uint8_t> deltas) {
  const auto [first, second, third] = Load<Common>(codes.data());
  const uint8_t* other = others.data();
  uint8_t* group = deltas.data();
  for (size_t at = kCommonDeltas; at < codes.size(); at += sizeof(Row), group += kDeltasInGroup) {
    Row packed = Load<Row>(&codes[at]);
    for (size_t row = 0; row < kRows; ++row, packed >>= 2) {
      const Row code = packed & 3;
      const Row values =
          Where(code == 1, first) | Where(code == 2, second) | Where(code == 3, third);
      std::memcpy(group + row * sizeof(Row), &values, sizeof(values));
    }
    for (uint64_t bits = OthersIn(&codes[at]); bits != 0; bits &= bits - 1)
      group[PlaceOf(bits)] = *other++;
  }
  std::copy(other, others.data() + others.size(), group);
}

}  // namespace callspan
