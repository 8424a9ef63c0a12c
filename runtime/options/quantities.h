// SPDX-License-Identifier: Apache-2.0
// Numbers with units as people type them: any letter case, stray spaces, a decimal point, an
// exponent. Each parser returns false for anything else, and for a value that does not fit in 63
// bits. The runtime's variables and the commands' options are all read here.
#ifndef CALLSPAN_RUNTIME_OPTIONS_QUANTITIES_H_
#define CALLSPAN_RUNTIME_OPTIONS_QUANTITIES_H_

#include <stdint.h>

#include "runtime/select/text.h"

namespace callspan::options {

// What ParseDuration accepts, to follow "expected" in a message.
inline constexpr char kDurationForm[] =
    "a duration with a unit (ns, us, ms, s, min, h), such as 1.5ms";

// "1.5ms", "1m30s" or "inf". Only zero may lack a unit.
bool ParseDuration(select::Text text, uint64_t* ns);

// K, KB and KiB all mean 1024 bytes.
bool ParseSize(select::Text text, uint64_t* bytes);

// "10%" or "10" is 100000 parts per million.
bool ParsePercent(select::Text text, uint64_t* ppm);

// "1000", "1,000" or "1e3".
bool ParseCount(select::Text text, uint64_t* count);

}  // namespace callspan::options

#endif  // CALLSPAN_RUNTIME_OPTIONS_QUANTITIES_H_
