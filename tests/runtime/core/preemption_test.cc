// SPDX-License-Identifier: Apache-2.0
// Time for which a thread was preempted must not show as blocked.
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

class PreemptionTest : public EndToEndTest {
 protected:
  void Play(const std::string& scenario, const std::string& mode) const {
    const std::string program = CompileFile(SourcePath("tests/runtime/core/programs/crowded.c"),
                                            {"-O1", "-pthread", "-I" + SourcePath("")});
    const Outcome outcome = Record({program, scenario}, {"CALLSPAN_MODE=" + mode});
    ASSERT_TRUE(outcome.ok()) << outcome;
  }

  // The margin is for what does block, such as a page fault.
  void ExpectMostlyPreempted(const std::string& function, const Strings& view = {}) const {
    const Json row =
        Query(Strings{"report", "--function", function, kRecording} + view)["functions"].Items().at(
            0);
    const int64_t wait_ns = row["wall_ns"].Int() - row["cpu_ns"].Int();
    EXPECT_GE(wait_ns, 10 * kMs);
    EXPECT_GE(row["preempted_ns"].Int(), 0.8 * wait_ns);
  }
};

TEST_F(PreemptionTest, IsNotTakenForAShortSleepBeforeIt) {
  for (const char* mode : {"auto", "time"}) {
    SCOPED_TRACE(mode);
    Play("short_sleeps", mode);
    ExpectMostlyPreempted("give_way");
  }
}

TEST_F(PreemptionTest, IsNotTakenForOneSleepAmongUntimedCalls) {
  Play("one_sleep", "auto");
  ExpectMostlyPreempted("hot_loop");
}

TEST_F(PreemptionTest, IsKnownOfAThreadThatIsBusyAtExit) {
  Play("busy_at_exit", "trace");
  ExpectMostlyPreempted("endless_work");
  ExpectMostlyPreempted("endless_work", {"--to=1000s"});  // From the timeline.
}

}  // namespace
}  // namespace callspan::test
