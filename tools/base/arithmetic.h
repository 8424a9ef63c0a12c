// SPDX-License-Identifier: Apache-2.0
// Unsigned arithmetic that neither wraps nor divides by zero.
#ifndef CALLSPAN_TOOLS_BASE_ARITHMETIC_H_
#define CALLSPAN_TOOLS_BASE_ARITHMETIC_H_

#include <algorithm>
#include <cstdint>

namespace callspan {

inline uint64_t Excess(uint64_t value, uint64_t limit) { return value - std::min(value, limit); }

// The share of `amount` that `part` is of `whole`.
inline uint64_t Prorated(uint64_t amount, uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<uint64_t>(__uint128_t{amount} * part / whole);
}

inline double Fraction(uint64_t part, uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1));
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_ARITHMETIC_H_
