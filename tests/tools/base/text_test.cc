// SPDX-License-Identifier: Apache-2.0
#include "tools/base/text.h"

#include <gtest/gtest.h>

#include <string>

namespace callspan {
namespace {

TEST(TextTest, RepairsOnlyWhatIsNotUtf8) {
  EXPECT_EQ(ValidUtf8("größe 😀"), "größe 😀");
  EXPECT_EQ(ValidUtf8("a\xe2\x82"), "a\ufffd\ufffd");
  EXPECT_EQ(ValidUtf8("\xed\xa0\x80"), "\ufffd\ufffd\ufffd");
  EXPECT_EQ(ShortenMiddle("ääääääöööööö", 9), "ää...öööö");
}

TEST(TextTest, EscapesWhatWouldSteerTheTerminalOrReorderTheLine) {
  EXPECT_EQ(Printable("a\x1b[31m\u009b"), R"(a\x1b[31m\x9b)");
  EXPECT_EQ(Printable("a\u202eb\u202c\u2067c\u2069\u200f\u061c\u2028"),
            R"(a\u202eb\u202c\u2067c\u2069\u200f\u061c\u2028)");
  const std::string ordinary = "\u05e9\u05dd \U0001f469\u200d\U0001f4bb 1\u202f000";
  EXPECT_EQ(Printable(ordinary), ordinary);
}

TEST(TextTest, ParametersGoBeforeTheName) {
  EXPECT_EQ(ShortenName("Canonical(char*, long*) !", 25), "Canonical(char*, long*) !");
  EXPECT_EQ(ShortenName("Canonical(char*, long*) !", 21), "Canonical(char*...) !");
  EXPECT_EQ(ShortenName("Less::operator()(int (*)(), long)", 24), "Less::operator()(int...)");
  EXPECT_EQ(ShortenName("db::storage::Table::get(char*, long*)", 20), "db::s...le::get(...)");
  EXPECT_EQ(ShortenName("db::Table::get (unclosed)", 24), "db::Tab...get (unclosed)");
}

TEST(TextTest, WidthIsInTerminalColumns) {
  EXPECT_EQ(DisplayWidth("größe"), 5);
  EXPECT_EQ(DisplayWidth("計算::実行"), 10);
  EXPECT_EQ(DisplayWidth("😀"), 2);
  EXPECT_EQ(DisplayWidth("cafe\u0301"), 4);
  EXPECT_EQ(DisplayWidth("├─ "), 3);
}

TEST(TextTest, ShorteningKeepsCharactersWholeAndWithinTheWidth) {
  EXPECT_EQ(ShortenEnd("計算計算計算", 8), "計算...");
  EXPECT_EQ(ShortenMiddle("計算計算計算実行", 10), "計...実行");
  EXPECT_EQ(ShortenMiddle("e\u0301bcde\u0301fg", 6), "e\u0301...fg");
  const std::string mixed = "a計e\u0301😀算(実行, e\u0301, 😀)";
  for (size_t width = 4; width < DisplayWidth(mixed); ++width) {
    for (const auto shorten : {ShortenEnd, ShortenMiddle, ShortenName}) {
      const std::string shortened = shorten(mixed, width);
      EXPECT_LE(DisplayWidth(shortened), width) << shortened;
      EXPECT_EQ(ValidUtf8(shortened), shortened);
    }
  }
}

}  // namespace
}  // namespace callspan
