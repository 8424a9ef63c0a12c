// SPDX-License-Identifier: Apache-2.0
// Long text goes through the pager on a terminal.
#include "tests/tools/tui/terminal_fixture.h"

namespace callspan::test {
namespace {

class PagerTest : public TerminalTest {
 protected:
  PagerTest() {
    for (int i = 0; i < 5000; ++i) main_.Call("f" + std::to_string(i), 9000 - i);
    Save();
  }
};

TEST_F(PagerTest, OnlyLongTextIsPaged) {
  Start(
      "export PAGER='sed -n 1s/^/paged:/p'; callspan report -n1; callspan report -n30; callspan "
      "replay");
  EXPECT_TRUE(Shows({"  f0\n", "\npaged:", "calls\npaged:", "exit=0"}, {"f1"}));
}

TEST_F(PagerTest, LeavingThePagerEarlyIsNoError) {
  Start("PAGER='head -n 5' callspan replay");
  EXPECT_TRUE(Shows({"f1\nexit=0"}));
}

TEST_F(PagerTest, TextIsPrintedIfThePagerIsDeclinedOrMissing) {
  Start(
      "PAGER=false callspan report -n30 --no-pager; read line; PAGER=no-such-pager callspan report "
      "-n60");
  ASSERT_TRUE(Shows({"f29"}));
  Press({"Enter"});
  EXPECT_TRUE(Shows({"f59", "exit=0"}));
}

}  // namespace
}  // namespace callspan::test
