// SPDX-License-Identifier: Apache-2.0
// Quantities as people read and type them.
#ifndef CALLSPAN_TOOLS_BASE_UNITS_H_
#define CALLSPAN_TOOLS_BASE_UNITS_H_

#include <cstdint>
#include <optional>
#include <string>

namespace callspan {

// Three significant digits: "870 ns", "12.3 us", "1.50 s".
std::string FormatDuration(uint64_t ns);
// "512 B", "1.50 KiB".
std::string FormatBytes(uint64_t bytes);
// "1,234,567".
std::string FormatCount(uint64_t count);
// "1 call", "2,000 calls".
std::string FormatCount(uint64_t count, const std::string& singular,
                        const std::string& plural = "");
// 0.123 is "12.3%".
std::string FormatPercent(double fraction);

// These ignore spaces and letter case, and give nothing for a malformed or negative value.

// "5us", "1.5 s", "1m30s", "0"; in nanoseconds.
std::optional<uint64_t> ParseDuration(const std::string& text);
// "4096", "64K", "1.5GiB"; in bytes.
std::optional<uint64_t> ParseSize(const std::string& text);
// "10%" or "10" is 0.1.
std::optional<double> ParsePercent(const std::string& text);
// "1000" or "1,000".
std::optional<uint64_t> ParseCount(const std::string& text);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_UNITS_H_
