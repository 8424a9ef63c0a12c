// SPDX-License-Identifier: Apache-2.0
#include "tools/base/units.h"

#include <gtest/gtest.h>

namespace callspan {
namespace {

TEST(UnitsTest, KeepsThreeDigitsAcrossUnitBoundaries) {
  EXPECT_EQ(FormatDuration(999), "999 ns");
  EXPECT_EQ(FormatDuration(9'996), "10.0 us");
  EXPECT_EQ(FormatDuration(999'600), "1.00 ms");
  EXPECT_EQ(FormatDuration(7'200'000'000'000), "7200 s");
  EXPECT_EQ(FormatBytes(1536), "1.50 KiB");
  EXPECT_EQ(FormatCount(100'000), "100,000");
}

TEST(UnitsTest, ReadsValuesAsPeopleTypeThem) {
  EXPECT_EQ(ParseDuration(" 1.5 MS\r\n"), 1'500'000);
  EXPECT_EQ(ParseSize("1.5 GiB"), 3U << 29);
  EXPECT_EQ(ParsePercent("25 %"), 0.25);
  EXPECT_EQ(ParseCount("12,000"), 12'000);
  for (const char* text : {"", "-1s", "5", "fast"})
    EXPECT_EQ(ParseDuration(text), std::nullopt) << text;
  for (const char* text : {"", "k", "nan", "1e30"})
    EXPECT_EQ(ParseSize(text), std::nullopt) << text;
  for (const char* text : {"1,2", "-1", "1.5"}) EXPECT_EQ(ParseCount(text), std::nullopt) << text;
}

}  // namespace
}  // namespace callspan
