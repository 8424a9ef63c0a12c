// SPDX-License-Identifier: Apache-2.0
// The two-bit codes of runtime/format/packed_timeline.h. Under a coarse clock most deltas have one
// of three values, and these codes are nearly as short as Huffman's, and quicker to make.
#ifndef CALLSPAN_TOOLS_RECORDING_COMMON_DELTAS_H_
#define CALLSPAN_TOOLS_RECORDING_COMMON_DELTAS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace callspan {

using Bytes = std::span<const uint8_t>;

size_t SizeOfCodes(size_t events);

// If enough deltas are common, fills `codes`, and moves the others to the front of `deltas`.
// Otherwise it empties `codes`. Returns the deltas that have no code.
Bytes TakeCommonDeltas(std::span<uint8_t> deltas, std::vector<uint8_t>& codes);

size_t CountOtherDeltas(Bytes codes, size_t events);

// The sizes must be those that the functions above give for that of `deltas`.
void RestoreCommonDeltas(Bytes codes, Bytes others, std::span<uint8_t> deltas);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_COMMON_DELTAS_H_
