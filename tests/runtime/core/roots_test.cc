// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_ROOTS: where sessions begin and end.
#include "tests/runtime/support/sessions_fixture.h"

namespace callspan::test {
namespace {

constexpr char kAllRoots[] = "CALLSPAN_ROOTS=outer,inner,recurse,jumper,thrower";

using RootsTest = SessionsFixture;

TEST_F(RootsTest, EachOutermostRunIsOneSessionHoweverItEnds) {
  for (const std::string front_end : {"pass", "functions"}) {
    const std::string program =
        Build("core/programs/roots.cc", {"--callspan-frontend=" + front_end});
    for (const std::string mode : {"count", "time", "trace"}) {
      SCOPED_TRACE(front_end + " " + mode);
      Run({program}, {kAllRoots, "CALLSPAN_MODE=" + mode});
      EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"outer", 3},
                                                  {"outer;inner", 3},
                                                  {"outer;inner;leaf", 3},
                                                  {"inner", 3},
                                                  {"inner;leaf", 3},
                                                  {"recurse", 3},
                                                  {"recurse;recurse", 3},
                                                  {"recurse;recurse;recurse", 3},
                                                  {"recurse;recurse;recurse;leaf", 3},
                                                  {"jumper", 3},
                                                  {"jumper;jump", 3},
                                                  {"thrower", 3},
                                                  {"thrower;fail", 3}}));
      if (mode == "count") continue;
      EXPECT_EQ(SessionCount(), 15);
    }
    const std::vector<Json> sessions = Sessions();
    EXPECT_EQ(sessions.size(), 15);
    if (front_end != "pass") continue;
    EXPECT_EQ(CountFlagged(sessions, "thrown"), 3);
    EXPECT_EQ(CountFlagged(sessions, "abandoned"), 3);
  }
}

TEST_F(RootsTest, ARootThatIsExcludedOrNeverRanGetsTheRemedy) {
  const std::string program = Build("core/programs/roots.cc");
  for (const Strings& variables : {Strings{"CALLSPAN_ROOTS=unused"},
                                   Strings{"CALLSPAN_ROOTS=outer", "CALLSPAN_EXCLUDE=outer"}}) {
    Run({program}, variables);
    const Outcome outcome = Callspan({"sessions"});
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(Contains(outcome.err, "no root ran"));
  }
  Run({program}, {"CALLSPAN_ROOTS=outer", "CALLSPAN_EXCLUDE=inner"});
  EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"outer", 3}, {"outer;leaf", 3}}));
}

}  // namespace
}  // namespace callspan::test
