// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/parse_arguments.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace callspan::cli {
namespace {

using Words = std::vector<std::string>;

enum class Color { kRed, kBlue };

const auto kBase = TextOption({"base", "FILE..."});
const auto kOut = TextOption({"out", "FILE", "", {}, 'o'});
const auto kWait = DurationOption({"wait", "DURATION"});
const auto kQuiet = Flag("quiet", "");
const auto kColor = ChoiceOption(
    {"color", "COLOR"}, std::vector<Named<Color>>{{"blue", Color::kBlue}, {"red", Color::kRed}});

Arguments Parse(const Words& words, Operands operands = Operands::kWords) {
  const Command command = {.name = "try",
                           .summary = "",
                           .operands = operands,
                           .options = {kBase, kOut, kWait, kQuiet, kColor}};
  return ParseArguments(command, words).value();
}

TEST(ParseArgumentsTest, ValuesHaveTheirTypesInEverySpelling) {
  const Arguments arguments =
      Parse({"a", "--wait", "2ms", "-ox", "b", "-o", "-", "--out=--z", "--color= RED "});
  EXPECT_EQ(arguments.Get(kWait), 2'000'000);
  EXPECT_EQ(arguments.Get(kColor), Color::kRed);
  EXPECT_EQ(arguments.GetAll(kOut), (Words{"x", "-", "--z"}));
  EXPECT_EQ(arguments.Get(kOut), "--z");
  EXPECT_EQ(arguments.operands, (Words{"a", "b"}));
  EXPECT_FALSE(arguments.Has(kQuiet));
}

TEST(ParseArgumentsTest, SeveralWordsEndAtTheNextOption) {
  const Arguments arguments =
      Parse({"a", "--base", "b", "c", "--quiet", "d", "--base=e", "f", "--", "--g"});
  EXPECT_EQ(arguments.GetAll(kBase), (Words{"b", "c", "e", "f"}));
  EXPECT_EQ(arguments.operands, (Words{"a", "d", "--g"}));
}

TEST(ParseArgumentsTest, AProgramKeepsItsOwnOptions) {
  const Arguments arguments = Parse({"-o", "x", "app", "--quiet", "--", "-h"}, Operands::kProgram);
  EXPECT_EQ(arguments.operands, (Words{"app", "--quiet", "--", "-h"}));
  EXPECT_FALSE(arguments.Has(kQuiet) || arguments.asks_for_help);
}

TEST(ParseArgumentsTest, HelpOverridesMistakes) {
  EXPECT_TRUE(Parse({"--wait=soon", "--unknown", "-h"}).asks_for_help);
}

}  // namespace
}  // namespace callspan::cli
