// SPDX-License-Identifier: Apache-2.0
#include <signal.h>

#include <algorithm>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

class EmptiedFileTest : public EndToEndTest {
 protected:
  const std::string program_ =
      CompileFile(SourcePath("tests/runtime/file/emptied.c"), {"-O2", "-pthread"});
};

TEST_F(EmptiedFileTest, TheProgramGoesOnInEveryModeAndIsToldOnce) {
  const std::vector<Strings> settings = {{"CALLSPAN_MODE=auto"},
                                         {"CALLSPAN_MODE=time"},
                                         {"CALLSPAN_MODE=count"},
                                         {"CALLSPAN_MODE=trace"},
                                         {"CALLSPAN_MODE=sample"},
                                         {"CALLSPAN_KEEP=last:64K"},
                                         {"CALLSPAN_KEEP=slowest:3", "CALLSPAN_ROOTS=request"}};
  for (const Strings& variables : settings) {
    for (const char* requests_before : {"1", "300", "20000"}) {
      const Outcome outcome = Record({program_, requests_before, "exit"}, variables);
      ASSERT_TRUE(outcome.ok()) << variables[0] << outcome;
      EXPECT_EQ(outcome.out, "done\n");
      EXPECT_TRUE(Contains(outcome.err, "test.cspan was emptied"));
      EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome;
    }
  }
}

TEST_F(EmptiedFileTest, TheProgramsOwnBusErrorsStillEndIt) {
  for (const char* way : {"fault", "raise"}) {
    const Outcome outcome = Record({program_, "1", way});
    EXPECT_EQ(outcome.out, "done\n");
    EXPECT_EQ(outcome.signal, SIGBUS) << way;
  }
}

}  // namespace
}  // namespace callspan::test
