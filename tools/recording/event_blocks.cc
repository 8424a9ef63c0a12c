// SPDX-License-Identifier: Apache-2.0
// Event by event, splitting costs as much as a sixth of recording the call. Here the top bits of
// eight units choose a row of a table, which says which of them begin an event.
#include "tools/recording/event_blocks.h"

#ifdef __x86_64__

#include <tmmintrin.h>

#include <algorithm>
#include <array>

#include "runtime/format/packed_timeline.h"

namespace callspan {
namespace {

using format::Unit;

constexpr uint32_t kMasks = 1 << kBlockUnits;

// Moves some units of a block to its front, and clears the others.
struct Gather {
  constexpr Gather() { bytes.fill(0x80); }
  constexpr void Add(size_t lane) {
    bytes[2 * size_t{count}] = 2 * lane;
    bytes[2 * size_t{count++} + 1] = 2 * lane + 1;
  }

  std::array<uint8_t, 2 * kBlockUnits> bytes = {};
  uint8_t count = 0;
};

struct alignas(32) Block {
  Gather first_units;
  int8_t lowest_depth = 0;
  int8_t end_depth = 0;
  uint16_t next_row = 0;  // kMasks if the last event's function is in the next block.
};

// By the mask of units with kExitBit, plus kMasks if the first unit is a function.
constexpr auto kBlocks = [] {
  std::array<Block, size_t{2} * kMasks> blocks;
  for (uint32_t row = 0; row < blocks.size(); ++row) {
    Block& block = blocks[row];
    size_t lane = row / kMasks;
    while (lane < kBlockUnits) {
      const bool exits = (row >> lane & 1) != 0;
      block.first_units.Add(lane);
      exits ? --block.end_depth : ++block.end_depth;
      block.lowest_depth = std::min(block.lowest_depth, block.end_depth);
      lane += exits ? 1 : 2;
    }
    block.next_row = (lane - kBlockUnits) * kMasks;
  }
  return blocks;
}();

constexpr auto kGathers = [] {
  std::array<Gather, kMasks> gathers;
  for (uint32_t mask = 0; mask < kMasks; ++mask) {
    for (size_t lane = 0; lane < kBlockUnits; ++lane) {
      if ((mask >> lane & 1) != 0) gathers[mask].Add(lane);
    }
  }
  return gathers;
}();

// NOLINTBEGIN(portability-simd-intrinsics): the caller has a portable way.
__m128i Load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
void Store(__m128i units, Unit* to) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), units); }
uint32_t TopBits(__m128i units) { return _mm_movemask_epi8(_mm_packs_epi16(units, __m128i{})); }

[[gnu::target("ssse3")]] ShortEvents SplitWithSsse3(const Unit* const start, const Unit* end,
                                                    StreamEnds& ends) {
  if (*start == 0) return {};
  const __m128i see_rest = _mm_set1_epi8(static_cast<char>(format::kSeeRest));
  const __m128i escape = _mm_set1_epi16(format::kEscape);
  const __m128i zero = {};
  StreamEnds to = ends;
  ShortEvents events;
  size_t row = 0;
  const Unit* in = start;
  for (; static_cast<size_t>(end - in) > kBlockUnits; in += kBlockUnits) {
    const __m128i units = Load(in);
    const __m128i following = Load(in + 1);
    if (_mm_movemask_epi8(_mm_cmpeq_epi16(units, escape) | _mm_cmpeq_epi16(following, zero)) != 0) {
      break;
    }
    const Block& block = kBlocks[row + TopBits(units)];
    const __m128i order = Load(&block.first_units.bytes);
    const __m128i firsts = _mm_shuffle_epi8(units, order);
    const __m128i enters = _mm_cmpgt_epi16(firsts, zero);  // Minus one for an entry.
    const __m128i ticks = _mm_add_epi16(firsts & _mm_set1_epi16(format::kExitBit - 1), enters);
    const __m128i deltas = _mm_packus_epi16(ticks, zero);  // It saturates at kSeeRest.
    if (const uint32_t large = _mm_movemask_epi8(_mm_cmpeq_epi8(deltas, see_rest))) {
      Store(_mm_shuffle_epi8(firsts, Load(&kGathers[large].bytes)), to.rest);
      to.rest += kGathers[large].count;
    }
    Store(_mm_shuffle_epi8(following, order) & enters, to.shape);
    _mm_storel_epi64(reinterpret_cast<__m128i*>(to.deltas), deltas);
    to.shape += block.first_units.count;
    to.deltas += block.first_units.count;
    events.lowest_depth = std::min(events.lowest_depth, events.end_depth + block.lowest_depth);
    events.end_depth += block.end_depth;
    row = block.next_row;
  }
  events.units = in - start + row / kMasks;
  events.calls = events.units - (to.deltas - ends.deltas);
  ends = to;
  return events;
}
// NOLINTEND(portability-simd-intrinsics)

}  // namespace

ShortEvents SplitBlocks(const Unit* in, const Unit* end, StreamEnds& ends) {
  return __builtin_cpu_supports("ssse3") ? SplitWithSsse3(in, end, ends) : ShortEvents();
}

}  // namespace callspan

#else

callspan::ShortEvents callspan::SplitBlocks(const format::Unit*, const format::Unit*, StreamEnds&) {
  return {};
}

#endif
