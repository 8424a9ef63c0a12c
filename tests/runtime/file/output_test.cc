// SPDX-License-Identifier: Apache-2.0
// What the runtime does with its variables, without `callspan run`.
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "tests/runtime/support/scenario_fixture.h"

namespace callspan::test {
namespace {

constexpr uid_t kNobody = 65534;

class OutputTest : public ScenarioTest {
 protected:
  Outcome RunWith(const Strings& variables, const Strings& arguments = {"leaves", "3"}) const {
    const Outcome outcome = Succeed(Strings{program()} + arguments, variables);
    EXPECT_TRUE(outcome.out.ends_with("done\n"));
    return outcome;
  }
};

TEST_F(OutputTest, NothingIsRecordedUnlessAskedFor) {
  EXPECT_EQ(RunWith({}).err, "");
  EXPECT_EQ(RunWith({"CALLSPAN_MODE=off", "CALLSPAN_INCLUDE=leaf"}).err, "");
  EXPECT_EQ(dir().List(".cspan"), Strings{});
}

TEST_F(OutputTest, TheDefaultNameTakesTheFirstFreeNumberAndIsReadByDefault) {
  dir().Write("callspan.2.cspan", "taken");
  RunWith({"CALLSPAN_MODE=time"});
  RunWith({"CALLSPAN_MODE=time"}, {"fork", "7"});
  EXPECT_TRUE(dir().Exists("callspan.1.cspan") && dir().Exists("callspan.3.cspan"));
  EXPECT_EQ(dir().Read("callspan.2.cspan"), "taken");
  EXPECT_EQ(Tree({}).CallsByPath(),
            (CallCounts{{"main", 1}, {"main;leaves", 1}, {"main;leaves;leaf", 7}}));
}

TEST_F(OutputTest, PatternsAndDirectories) {
  const int pid = RunWith({"CALLSPAN_OUT=p%p-r%r-%%.cspan", "OMPI_COMM_WORLD_RANK=5"}).pid;
  EXPECT_EQ(dir().List(".cspan"), Strings{"p" + std::to_string(pid) + "-r5-%.cspan"});
  RunWith({"CALLSPAN_OUT=new dir/deeper/"}, {"fork", "7"});
  EXPECT_EQ(dir().List(".cspan", "new dir/deeper").size(), 2);
}

TEST_F(OutputTest, AnOldFileIsReplacedButALiveOneIsNot) {
  dir().Write("out.cspan", "old");
  RunWith({"CALLSPAN_OUT=out.cspan"});
  RunWith({"CALLSPAN_OUT=out.cspan"}, {"leaves", "9"});
  EXPECT_EQ(Report({"out.cspan"}).Calls("leaf"), 10);
  const Subprocess live({{program(), "wait"}, {"CALLSPAN_OUT=out.cspan"}, dir().path()});
  ASSERT_TRUE(live.WaitForOutput("ready"));
  const int pid = RunWith({"CALLSPAN_OUT=out.cspan"}).pid;
  EXPECT_EQ(Report({"out.cspan"}).CallsByName(), (CallCounts{{"main", 1}}));
  EXPECT_EQ(Report({"out." + std::to_string(pid) + ".cspan"}).Calls("leaf"), 4);
}

TEST_F(OutputTest, EachMistakeGetsOneLineAndTheProgramRuns) {
  for (const auto& [variable, cause] :
       std::map<std::string, std::string>{{"CALLSPAN_MODE=fast", "CALLSPAN_MODE"},
                                          {"CALLSPAN_DEPTH=-1", "CALLSPAN_DEPTH"},
                                          {"CALLSPAN_INCLUDE=@missing.txt", "missing.txt"},
                                          {"CALLSPAN_MOED=trace", "CALLSPAN_MOED"},
                                          {"CALLSPAN_OUT=missing/out.cspan", "No such file"},
                                          {"CALLSPAN_OUT=/dev/null", "not a regular file"},
                                          {"CALLSPAN_OUT=.", "Is a directory"}}) {
    const Outcome outcome = RunWith({variable});
    EXPECT_TRUE(Contains(outcome.err, cause));
    EXPECT_EQ(LineCount(outcome.err), 1) << outcome;
    EXPECT_EQ(dir().List(".cspan"), Strings{}) << variable;
  }
}

TEST_F(OutputTest, FollowsOnlyTheUsersOwnLinks) {
  dir().Write("real/keep.txt", "kept");
  ASSERT_EQ(symlink("real/out.cspan", dir().Path("own").c_str()), 0);
  RunWith({"CALLSPAN_OUT=own"});
  EXPECT_EQ(Report({"real/out.cspan"}).Calls("leaf"), 4);
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a link away";
  for (const auto& [link, target] : {std::pair{"file", "real/keep.txt"}, {"folder", "real"}}) {
    ASSERT_EQ(symlink(target, dir().Path(link).c_str()), 0);
    ASSERT_EQ(lchown(dir().Path(link).c_str(), kNobody, kNobody), 0);
  }
  for (const char* variable : {"CALLSPAN_OUT=file", "CALLSPAN_OUT=folder/keep.txt"}) {
    EXPECT_TRUE(Contains(RunWith({variable}).err, "another user's"));
    EXPECT_EQ(dir().Read("real/keep.txt"), "kept");
  }
}

TEST_F(OutputTest, APrivilegedProgramIgnoresTheVariables) {
  struct statvfs disk{};
  statvfs(dir().path().c_str(), &disk);
  if (geteuid() != 0 || (disk.f_flag & ST_NOSUID) != 0) GTEST_SKIP() << "needs root and setgid";
  ASSERT_EQ(chown(program().c_str(), 0, kNobody), 0);
  ASSERT_EQ(chmod(program().c_str(), 02755), 0);
  EXPECT_EQ(RunWith({"CALLSPAN_MODE=trace", "CALLSPAN_UNKNOWN=1"}).err, "");
  EXPECT_EQ(dir().List(".cspan"), Strings{});
}

}  // namespace
}  // namespace callspan::test
