// SPDX-License-Identifier: Apache-2.0
#include "runtime/options/quantities.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace callspan::options {
namespace {

void ExpectReading(bool (*parse)(select::Text, uint64_t*),
                   const std::vector<std::pair<std::string, uint64_t>>& good,
                   const std::vector<std::string>& bad) {
  for (const auto& [text, expected] : good) {
    uint64_t value = 7;
    EXPECT_TRUE(parse(text.c_str(), &value)) << text;
    EXPECT_EQ(value, expected) << text;
  }
  for (const std::string& text : bad) {
    uint64_t value = 7;
    EXPECT_FALSE(parse(text.c_str(), &value)) << text;
    EXPECT_EQ(value, 7) << text;
  }
}

TEST(Quantities, Durations) {
  ExpectReading(ParseDuration,
                {{" 1.5 MS\r\n", 1'500'000},
                 {"5µs", 5'000},
                 {"5μs", 5'000},
                 {"5 m s", 5'000'000},
                 {"+5sec", 5'000'000'000},
                 {".25min", 15'000'000'000},
                 {"1m30s", 90'000'000'000},
                 {"1 h 2 min 0.5 s", 3'720'500'000'000},
                 {"1 000 ns", 1'000},
                 {"1e-3s", 1'000'000},
                 {"2.s", 2'000'000'000},
                 {"0.0000000019999999999999999999s", 1},
                 {"0", 0},
                 {"0.0", 0},
                 {"Inf", INT64_MAX}},
                {"", "5", "0.5", "ms", ".s", "-1s", "1,5ms", "1,500ms", "1m30", "1m0", "1 2s",
                 "1.2.3s", "1s-", "5 parsecs", "infs", "9999999999h", "9223372036s1s",
                 "18446744073709551617ns", std::string(100, '1') + "ns"});
}

TEST(Quantities, Sizes) {
  ExpectReading(ParseSize,
                {{"65536", 65536},
                 {"65,536", 65536},
                 {"1.5 gib", 3 << 29},
                 {"64 K", 65536},
                 {"2 M B", 2 << 20},
                 {"1e6", 1'000'000},
                 {"1.5", 1},
                 {"0x1B", 27},
                 {"10 bytes", 10}},
                {"", "k", "nan", "0x", "1e30", "1e", "-1", "1,5G", "1G5", "8388608T"});
}

TEST(Quantities, Percentages) {
  ExpectReading(ParsePercent,
                {{"2.5 %", 25'000}, {"10", 100'000}, {"0.1", 1'000}, {"1e-2%", 100}, {"0", 0}},
                {"", "%", "5%%", "-5%", "2,5%", "5 ms"});
}

TEST(Quantities, Counts) {
  ExpectReading(ParseCount,
                {{" +12\n", 12},
                 {"1,000", 1'000},
                 {"12,345,678", 12'345'678},
                 {"1 000", 1'000},
                 {"1e6", 1'000'000},
                 {"2.5E3", 2'500},
                 {"007", 7}},
                {"", "1.000", "1.5", "1,2", "1 2", "0,100", "1000,000", "1,0000", "1,", "-1",
                 "1e-1", "ten", "9223372036854775808"});
}

}  // namespace
}  // namespace callspan::options
