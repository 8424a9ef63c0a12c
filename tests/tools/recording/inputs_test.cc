// SPDX-License-Identifier: Apache-2.0
// Which files the views read, what they say about bad ones, and merge.
#include <fcntl.h>
#include <sys/stat.h>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

using format::Mode;

class InputsTest : public EndToEndTest {
 protected:
  // A process that calls one function, in a file that is newer than those before.
  void Save(const std::string& name, RecordingBuilder& recording, const std::string& function,
            uint64_t ns = 10) {
    recording.AddThread().Call(function, ns);
    const timespec times[] = {{++seconds_, 0}, {seconds_, 0}};
    utimensat(AT_FDCWD, dir().Write(name, recording.Bytes()).c_str(), times, 0);
  }

  void Save(const std::string& name, uint32_t pid, const std::string& function,
            Mode mode = Mode::kTime) {
    RecordingBuilder recording(mode, pid);
    Save(name, recording, function);
  }

  void ExpectRefusal(const Strings& arguments, const Strings& parts) {
    const Outcome outcome = Callspan(arguments);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    EXPECT_EQ(outcome.out, "");
    for (const std::string& part : parts) EXPECT_TRUE(Contains(outcome.err, part));
  }

  time_t seconds_ = 1'000'000;
};

TEST_F(InputsTest, BadFilesGetTheCauseAndTheRemedy) {
  ExpectRefusal({"report"}, {"no recording", "callspan run"});
  ExpectRefusal({"report", "absent.cspan"}, {"absent.cspan does not exist"});
  ExpectRefusal({"tree", dir().Write("empty", "")}, {"is empty"});
  ExpectRefusal({"info", dir().Write("foreign", "#!/bin/sh\n")}, {"not a callspan recording"});
  ExpectRefusal({"info", "/dev/null"}, {"not a regular file"});
  std::string newer = RecordingBuilder().Bytes();
  newer[offsetof(format::FileHeader, version)] = 9;
  ExpectRefusal({"graph", dir().Write("newer", newer)},
                {"version 9", "version " + std::to_string(format::kVersion), "newer callspan"});
}

TEST_F(InputsTest, UnknownChunksAreSkippedUnlessTheyMustBeUnderstood) {
  RecordingBuilder recording;
  recording.AddChunk(static_cast<format::ChunkKind>(40), "later");
  Save(kRecording, recording, "f");
  EXPECT_EQ(Report().Calls("f"), 1);
  recording.AddChunk(static_cast<format::ChunkKind>(41), "later", format::kMustUnderstand);
  Save(kRecording, recording, "f");
  ExpectRefusal({"report"}, {"kind 41", "newer callspan"});
}

TEST_F(InputsTest, DamageIsShownAndSurvivesMerging) {
  Save(kRecording, 1, "survivor");
  const std::string bytes = dir().Read(kRecording);
  dir().Write(kRecording, bytes.substr(0, bytes.size() - 1));
  EXPECT_EQ(Callspan({"merge", "-o", "merged.cspan", kRecording}).exit_code, 3);
  for (const char* name : {kRecording, "merged.cspan"}) {
    const Outcome outcome = Callspan({"report", name});
    EXPECT_EQ(outcome.exit_code, 3);
    EXPECT_TRUE(Contains(outcome.out, "survivor"));
    EXPECT_TRUE(Contains(outcome.err, "test.cspan is damaged"));
  }
}

TEST_F(InputsTest, ModesDoNotMixAndAFailedMergeKeepsTheOldFile) {
  Save("a.cspan", 1, "f");
  Save("b.cspan", 2, "f", Mode::kTrace);
  dir().Write("old", "good");
  ExpectRefusal({"report", "."}, {"a.cspan", "time mode", "b.cspan", "trace mode"});
  ExpectRefusal({"merge", "-o", "old", "."}, {"time mode"});
  ExpectRefusal({"merge", "-o", "absent/x.cspan", "a.cspan"}, {"cannot write absent/x.cspan"});
  EXPECT_EQ(dir().Read("old"), "good");
}

TEST_F(InputsTest, DefaultIsTheNewestRunWithAllItsProcesses) {
  Save("z.cspan", 10, "older_run_from_the_same_shell");
  Save("parent.cspan", 20, "parent");
  RecordingBuilder fork(Mode::kTime, 21);
  fork.process().run_id = 20;
  Save("fork.cspan", fork, "fork");
  RecordingBuilder grandchild(Mode::kTime, 22);
  grandchild.process().parent_pid = grandchild.process().parent_birth = 21;
  Save("grandchild.cspan", grandchild, "grandchild");
  const CallCounts run = {{"parent", 1}, {"fork", 1}, {"grandchild", 1}};
  EXPECT_EQ(Report({}).CallsByName(), run);
  Succeed({CallspanPath(), "merge", "-o", "all.cspan"});
  EXPECT_EQ(Report({}).CallsByName(), run);
  EXPECT_EQ(Report({".", "fork.cspan"}).Calls("fork"), 1);
  EXPECT_EQ(Report({"."}).warnings, CallCounts{});
}

TEST_F(InputsTest, ARunUnderWayIsReadFromItsParts) {
  Save("old.cspan", 1, "old");
  Save("new.cspan.parts/2.cspan", 2, "new");
  EXPECT_TRUE(Report({}).Has("new"));
  EXPECT_TRUE(Report({"new.cspan"}).Has("new"));
}

TEST_F(InputsTest, RanksShowImbalanceAlsoAfterMergingTwice) {
  for (uint32_t rank = 0; rank < 4; ++rank) {
    RecordingBuilder recording(Mode::kTime, 100 + rank);
    recording.process().rank = static_cast<int32_t>(rank);
    if (rank == 0) recording.AddThread().Call("write", 8);
    Save("host" + std::to_string(rank / 2) + "/" + std::to_string(rank) + ".cspan", recording,
         "solve", rank == 2 ? 500 : 100);
  }
  for (const std::string host : {"host0", "host1", "host1"})
    Succeed({CallspanPath(), "merge", "-o", host + "/all.cspan", host});
  Succeed({CallspanPath(), "merge", "-o", "job.cspan", "host0/all.cspan", "host1/all.cspan"});
  const std::vector<Json> functions = Query({"report", "--group-by=rank"})["functions"].Items();
  ASSERT_EQ(functions.size(), 2);
  const Json solve = functions[0]["spread"]["self_wall_ns"];
  EXPECT_EQ(functions[0]["calls"].Int(), 4);
  EXPECT_EQ(solve["min"].Int(), 100);
  EXPECT_EQ(solve["mean"].Int(), 200);
  EXPECT_EQ(solve["max"].Int(), 500);
  EXPECT_EQ(functions[1]["spread"]["self_wall_ns"]["min"].Int(), 0);
  EXPECT_TRUE(Contains(Callspan({"report", "--group-by=rank"}).out, "2.50x  rank 2  solve"));
  EXPECT_EQ(Report({"--rank=2"})["solve"].wall_ns, 500);
}

TEST_F(InputsTest, SelectorIsUnmatchedOnlyIfNoProgramOfTheRunHasIt) {
  for (const uint32_t pid : {1, 2}) {
    RecordingBuilder recording(Mode::kTime, pid);
    recording.process().run_id = 9;
    recording.AddRecord(format::WarningRecord{{}, 1}, {"unmatched_selector", "typo"});
    recording.AddRecord(format::WarningRecord{{}, pid - 1}, {"unmatched_selector", "elsewhere"});
    Save(std::to_string(pid) + ".cspan", recording, "f");
  }
  EXPECT_EQ(Callspan({"report"}).err, "callspan: warning: typo\n");
}

}  // namespace
}  // namespace callspan::test
