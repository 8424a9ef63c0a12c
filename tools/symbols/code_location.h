// SPDX-License-Identifier: Apache-2.0
// What is known about one code address.
#ifndef CALLSPAN_TOOLS_SYMBOLS_CODE_LOCATION_H_
#define CALLSPAN_TOOLS_SYMBOLS_CODE_LOCATION_H_

#include <cstdint>
#include <string>
#include <vector>

namespace callspan {

struct SourcePlace {
  std::string file;  // Empty if unknown.
  uint32_t line = 0;

  bool operator==(const SourcePlace&) const = default;
};

struct SourceFrame {
  // Mangled where the compiler recorded that, else a plain qualified name. A function with no name
  // is "MODULE+0xSTART".
  std::string symbol;
  SourcePlace definition;
  // The line that is running: in all but the innermost frame, that of the inlined call.
  SourcePlace place;

  bool operator==(const SourceFrame&) const = default;
};

// The function that holds the address, then those inlined into it, outermost first. Never empty.
using CodeLocation = std::vector<SourceFrame>;

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_CODE_LOCATION_H_
