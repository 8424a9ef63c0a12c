// SPDX-License-Identifier: Apache-2.0
#include <iterator>
#include <sstream>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

class CompletionTest : public EndToEndTest {
 protected:
  // What Bash offers for the last of the words.
  Strings Complete(const Strings& words) const {
    const Strings bash = {
        "bash", "-c",
        R"(. "$0"; COMP_WORDS=(callspan "$@"); COMP_CWORD=$#; _callspan; echo "${COMPREPLY[*]}")",
        BuildPath("share/bash-completion/completions/callspan")};
    std::istringstream offers(Succeed(bash + words).out);
    return {std::istream_iterator<std::string>(offers), {}};
  }
};

TEST_F(CompletionTest, OffersCommandsOptionsAndChoices) {
  EXPECT_EQ(Complete({"rep"}), (Strings{"report", "replay"}));
  EXPECT_EQ(Complete({"run", "--min"}), Strings{"--min-time="});
  EXPECT_EQ(Complete({"run", "--mode", "=", "t"}), (Strings{"time", "trace"}));
  EXPECT_EQ(Complete({"run", "--mode", "t"}), (Strings{"time", "trace"}));
  EXPECT_EQ(Complete({"run", "--", "app", "--min"}), Strings{});
}

TEST_F(CompletionTest, OffersAnOptionalValueOnlyAfterTheEqualsSign) {
  EXPECT_EQ(Complete({"flags", "--li"}), Strings{"--link"});
  EXPECT_EQ(Complete({"flags", "--link", "="}), (Strings{"executable", "shared"}));
  EXPECT_EQ(Complete({"flags", "--link", ""}), Strings{});
}

TEST_F(CompletionTest, OffersActionsAfterThePid) {
  EXPECT_EQ(Complete({"control", ""}), Strings{});
  EXPECT_EQ(Complete({"control", "4711", "st"}), (Strings{"start", "stop", "status"}));
}

TEST_F(CompletionTest, OffersTheValuesThatTheRuntimeExpects) {
  for (const std::string option : {"--sample-clock", "--cpu-time", "--clock"}) {
    Strings values = Complete({"run", option, "="});
    ASSERT_GE(values.size(), 2) << option;
    values.back().insert(0, "or ");
    std::string expected = "expected " + values[0];
    for (size_t i = 1; i < values.size(); ++i) expected += ", " + values[i];
    EXPECT_TRUE(Contains(Callspan({"run", option + "=wrong", "true"}).err, expected + "\n"));
  }
}

}  // namespace
}  // namespace callspan::test
