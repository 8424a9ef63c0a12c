// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

// `report` reads the newest run, and `diff` counts the runs of a side. They must agree.
class RunsTest : public EndToEndTest {
 protected:
  struct Origin {
    uint64_t start_ns;
    uint32_t parent = 0;  // Zero for one of its own.
    int32_t rank = -1;
  };

  // A process that lasts 100 ns. Pids count up from 100.
  void Add(const Origin& origin) {
    RecordingBuilder recording(format::Mode::kTime, pid_);
    format::Process& process = recording.process();
    process.start_realtime_ns += origin.start_ns;
    process.parent_birth = process.parent_pid = origin.parent != 0 ? origin.parent : 1000 + pid_;
    process.rank = origin.rank;
    process.clocks[0] = {process.start.ticks + 100, process.start.monotonic_ns + 100};
    recording.AddThread().Call("f", 100);
    dir().Write(std::to_string(pid_++) + ".cspan", recording.Bytes());
  }

  void ExpectRuns(int64_t runs, int64_t processes_in_newest) {
    EXPECT_EQ(Query({"diff", "--base", ".", "--new", "."})["base_runs"].Int(), runs);
    EXPECT_EQ(Report({}).Calls("f"), processes_in_newest);
  }

 private:
  uint32_t pid_ = 100;
};

TEST_F(RunsTest, AParentAndItsChildrenAreOneRunButProgramsOfOneShellAreNot) {
  Add({0, 7});
  Add({1000, 7});
  Add({1010, 101});
  Add({1020, 102});
  ExpectRuns(2, 3);
}

TEST_F(RunsTest, RanksThatShareOnlyTheirDirectoryAreOneJob) {
  for (const int32_t rank : {0, 1, 2}) Add({uint64_t{1000} * rank, 0, rank});
  ExpectRuns(1, 3);
}

TEST_F(RunsTest, ARankThatComesAgainStartsTheNextJob) {
  uint64_t start_ns = 0;
  for (const int32_t rank : {0, 1, 1, 0}) Add({start_ns += 1000, 7, rank});
  ExpectRuns(2, 2);
}

TEST_F(RunsTest, ALargerJobLendsNoRankToAnEarlierOne) {
  for (const int32_t rank : {0, 1}) Add({0, 0, rank});
  for (const int32_t rank : {3, 2, 1, 0}) Add({uint64_t{1010} - rank, 0, rank});
  ExpectRuns(2, 4);
}

}  // namespace
}  // namespace callspan::test
