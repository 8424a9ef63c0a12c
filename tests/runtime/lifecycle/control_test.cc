// SPDX-License-Identifier: Apache-2.0
// CALLSPAN_START, CALLSPAN_DURATION and `callspan control`.
#include <unistd.h>

#include <memory>

#include "tests/runtime/support/sessions_fixture.h"

namespace callspan::test {
namespace {

class ControlTest : public SessionsFixture {
 protected:
  void Launch(const Strings& arguments, const Strings& variables) {
    for (const char* stage : {"1", "2", "3", "4"}) unlink(dir().Path(stage).c_str());
    stage_ = 1;
    process_ = std::make_unique<Subprocess>(
        Command{.arguments = arguments, .variables = variables, .directory = dir().path()});
    ASSERT_TRUE(process_->WaitForOutput("at 1"));
  }

  void Launch(const Strings& variables) {
    Launch({program_}, Strings{std::string("CALLSPAN_OUT=") + kRecording} + variables);
  }

  // Lets the program make the calls of one stage.
  void Step() {
    dir().Write(std::to_string(stage_++), "");
    ASSERT_TRUE(stage_ > 4 ? process_->Wait().ok()
                           : process_->WaitForOutput("at " + std::to_string(stage_)));
  }

  void Finish() {
    while (stage_ <= 4) Step();
  }

  std::string Control(const Strings& words) const {
    return Succeed(Strings{CallspanPath(), "control", std::to_string(process_->pid()), "--wait=0"} +
                   words)
        .out;
  }

  const std::string program_ = Build("lifecycle/steered.c");
  std::unique_ptr<Subprocess> process_;
  int stage_ = 1;
};

TEST_F(ControlTest, StoppingAndStartingInTheMiddleOfCallsGivesASoundTree) {
  for (const std::string mode : {"time", "trace"}) {
    SCOPED_TRACE(mode);
    Launch({"CALLSPAN_MODE=" + mode});
    Step();
    EXPECT_TRUE(Contains(Control({"stop"}), "has not stopped yet"));
    Step();
    EXPECT_TRUE(Contains(Control({"status"}), "is paused"));
    EXPECT_TRUE(Contains(Control({"START"}), "has not started yet"));
    Finish();
    const Results tree = Tree();
    EXPECT_EQ(tree.Calls("tick"), 1101);
    EXPECT_EQ(tree.CallsByPath()["main;run_stage;tick"], 1101);
    for (const Row& row : tree.rows) EXPECT_GE(row.wall_ns, row.self_wall_ns);
  }
  EXPECT_EQ(Calls("tick").size(), 1101);
  EXPECT_EQ(CountFlagged(Calls("idle"), "unclosed"), 1);
}

TEST_F(ControlTest, ThePidOfRunStandsForItsProgram) {
  Launch({CallspanPath(), "run", "--start=paused", "-o", kRecording, "--", program_}, {});
  Step();
  Control({"start"});
  Step();
  EXPECT_EQ(Report().Calls("tick"), 10);
  Control({"save", "-o", "saved.cspan"});
  Step();
  Control({"stop"});
  Finish();
  unlink(program_.c_str());
  EXPECT_EQ(Report({"saved.cspan"}).Calls("tick"), 10);
  EXPECT_EQ(Report().Calls("tick"), 110);
}

TEST_F(ControlTest, ADelayAndADurationBoundTheRecording) {
  Launch({"CALLSPAN_START=1h"});
  Finish();
  EXPECT_EQ(Report().Calls("tick"), 0);

  // The runtime has started when Launch returns, so each sleep ends after the deadline.
  Launch({"CALLSPAN_START=20ms"});
  usleep(40'000);
  Finish();
  EXPECT_EQ(Report().Calls("tick"), 1111);

  Launch({"CALLSPAN_DURATION=20ms"});
  usleep(100'000);
  Finish();
  const Results report = Report();
  EXPECT_EQ(report.Calls("tick"), 0);
  // Open calls end at the deadline, however late the runtime notices it.
  for (const Row& row : report.rows) EXPECT_LE(row.wall_ns, 21'000'000) << row.name;
}

TEST_F(ControlTest, ACopyOfABusyProgramHasOnlyWholeCalls) {
  for (const char* keep : {"CALLSPAN_KEEP=last:128K", "CALLSPAN_KEEP=slowest:10"}) {
    SCOPED_TRACE(keep);
    Launch({program_, "busy"}, {"CALLSPAN_OUT=live.cspan", "CALLSPAN_ROOTS=serve", keep});
    ASSERT_TRUE(process_->WaitForOutput("serving"));
    Control({"save", "saved.cspan"});
    const std::vector<Json> live = Sessions("live.cspan");
    const Outcome onto_itself =
        Callspan({"control", std::to_string(process_->pid()), "save", "live.cspan"});
    EXPECT_TRUE(Contains(onto_itself.err, "still running"));
    Finish();
    for (const std::vector<Json>& sessions : {live, Sessions("saved.cspan")}) {
      int whole = 0;
      for (const Json& session : sessions) {
        EXPECT_EQ(session["name"].String(), "serve");
        if (session["unclosed"].Bool() || session["resumed"].Bool()) continue;
        EXPECT_EQ(session["calls_under"].Int() % 500, 0);
        ++whole;
      }
      EXPECT_GT(whole, 0);
    }
  }
}

TEST_F(ControlTest, BadRequestsGetTheRemedy) {
  Launch({program_}, {});
  const std::string pid = std::to_string(process_->pid());
  const auto expect_refusal = [&](const Strings& words, const char* message) {
    const Outcome outcome = Callspan(Strings{"control"} + words);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(Contains(outcome.err, message));
  };
  expect_refusal({pid, "start"}, "--start=paused");
  expect_refusal({pid, "pause"}, "start, stop, save");
  expect_refusal({"stop"}, "give a pid");
  Finish();
  expect_refusal({"4194305", "status"}, "no process");
}

}  // namespace
}  // namespace callspan::test
