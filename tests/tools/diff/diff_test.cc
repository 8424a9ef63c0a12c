// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <functional>
#include <random>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"
#include "tools/diff/diff_causes.h"
#include "tools/diff/significance.h"

namespace callspan::test {
namespace {

// main calls serve, which calls parse and render, which both call mix.
struct Program {
  uint64_t parse_mix_ns = 10 * kMs;
  uint64_t render_mix_ns = 30 * kMs;
  uint64_t parse_own_ns = 5 * kMs;
  uint64_t tiny_ns = 1000;
  uint64_t wait_ns = 10 * kMs;
  int parses = 2;
  std::string render = "render";
};

class DiffTest : public EndToEndTest {
 protected:
  using Body = std::function<void(RecordingBuilder&)>;

  void WriteRun(const std::string& side, const Body& body,
                format::Mode mode = format::Mode::kTime) {
    RecordingBuilder recording(mode, ++pid_);
    recording.process().start_realtime_ns += pid_;
    recording.AddModule("/" + side + "/app", side);
    body(recording);
    dir().Write(side + "/" + std::to_string(pid_) + ".cspan", recording.Bytes());
  }

  // All times of a run are off by one factor, within `noise`.
  void WriteRuns(const std::string& side, const Program& program, int runs = 5,
                 double noise = 0.02) {
    for (int run = 0; run < runs; ++run) {
      const double factor = 1 + noise * (static_cast<double>(random_() % 2001) / 1000 - 1);
      const auto noisy = [&](uint64_t ns) {
        return static_cast<uint64_t>(static_cast<double>(ns) * factor);
      };
      WriteRun(side, [&](RecordingBuilder& recording) {
        ThreadBuilder& thread = recording.AddThread().Enter("main").Enter("serve");
        for (int i = 0; i < program.parses; ++i) {
          thread.Enter("parse").Work(noisy(program.parse_own_ns));
          thread.Call("mix", noisy(program.parse_mix_ns)).Exit();
        }
        thread.Enter(program.render).Call("mix", noisy(program.render_mix_ns)).Exit();
        thread.Enter("nap").Wait(noisy(program.wait_ns)).Exit();
        thread.Exit().Call("tiny", program.tiny_ns).Exit();
      });
    }
  }

  void WriteChange(const Program& changed) {
    WriteRuns("base", {});
    WriteRuns("new", changed);
  }

  Outcome Diff(const Strings& arguments = {}) const {
    return Callspan(Strings{"diff", "--base", "base", "--new", "new"} + arguments);
  }

  Json Result(const Strings& arguments = {}) const {
    return Json::Parse(Diff(arguments + Strings{"--json"}).out);
  }

  // "name cause", in the order of the rows.
  Strings Origins(const Strings& arguments = {}) const {
    Strings origins;
    for (const Json& row : Result(arguments)["functions"].Items()) {
      if (row["origin"].Bool())
        origins.push_back(row["name"].String() + " " + row["cause"].String());
    }
    return origins;
  }

  Json RowOf(const std::string& name, const Strings& arguments = {}) const {
    for (const Json& row : Result(arguments)["functions"].Items()) {
      if (row["name"].String() == name) return row;
    }
    throw std::runtime_error("no row for " + name);
  }

 private:
  uint32_t pid_ = 100;
  std::mt19937 random_{7};
};

TEST(SignificanceTest, StudentTailMatchesTheTables) {
  EXPECT_NEAR(StudentTail(12.706, 1), 0.05, 1e-5);
  EXPECT_NEAR(StudentTail(4.303, 2), 0.05, 1e-4);
  EXPECT_NEAR(StudentTail(-4.032, 5), 0.01, 1e-5);
  EXPECT_NEAR(StudentTail(5.041, 8), 0.001, 1e-6);
  EXPECT_NEAR(StudentTail(1.984, 100), 0.05, 1e-4);
}

TEST(SignificanceTest, FalseAlarmsAreAsRareAsPromised) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> time(15, 0.1);
  int alarms = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::vector<uint64_t> sides[2];
    for (int run = 0; run < 10; ++run)
      sides[run % 2].push_back(static_cast<uint64_t>(time(random)));
    alarms += TestForChange(sides[0], sides[1], 0).value_or(NoiseTest{}).p_value < 0.01 ? 1 : 0;
  }
  EXPECT_LE(alarms, 75);
}

TEST_F(DiffTest, AChangeShowsThroughAMachineWhoseSpeedVaries) {
  for (const uint64_t slowness : {80, 90, 100, 112, 125}) {
    for (const uint64_t work : {10, 14}) {
      WriteRun(work == 10 ? "base" : "new", [&](RecordingBuilder& recording) {
        ThreadBuilder& thread = recording.AddThread().Enter("main");
        thread.Call("render", work * slowness * kMs).Call("parse", 5 * slowness * kMs).Exit();
      });
    }
  }
  EXPECT_EQ(Origins(), Strings{"render own_code"});
}

TEST_F(DiffTest, ACalleeIsNotBlamedWhenItsCostlyCallerRunsMoreOften) {
  for (const int runs : {1, 2}) {
    WriteRun(runs == 1 ? "base" : "new", [&](RecordingBuilder& recording) {
      ThreadBuilder& thread = recording.AddThread().Enter("main").Enter("small");
      for (int i = 0; i < 100; ++i) thread.Call("spin", 1000);
      thread.Exit();
      for (int i = 0; i < runs; ++i) thread.Enter("big").Call("spin", 50 * kMs).Exit();
      thread.Exit();
    });
  }
  EXPECT_EQ(Origins(), Strings{"main call_count"});
}

TEST_F(DiffTest, NoiseIsNoChange) {
  WriteChange({});
  const Outcome outcome = Diff({"--fail-over=5%"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_TRUE(Contains(outcome.out, "medians of 5 base and 5 new runs"));
  EXPECT_FALSE(RowOf("main")["significant"].Bool());
  EXPECT_EQ(Origins(), Strings{});
}

TEST_F(DiffTest, SlowerCodeIsNamedAndItsCallersAreNot) {
  WriteChange({.parse_own_ns = 15 * kMs});
  EXPECT_EQ(Origins(), Strings{"parse own_code"});
  EXPECT_NEAR(RowOf("parse")["change"].Number(), 2.0 / 3, 0.07);
  EXPECT_TRUE(RowOf("main")["significant"].Bool());
  EXPECT_EQ(Diff().exit_code, 0);
  EXPECT_EQ(Diff({"--fail-over=10%"}).exit_code, 1);
  EXPECT_EQ(Diff({"--fail-over=80%"}).exit_code, 0);
  EXPECT_EQ(Diff({"--fail-over=10%", "--exclude-subtree=main"}).exit_code, 2);
}

TEST_F(DiffTest, CalleeThatIsSlowerForAllIsNamed) {
  WriteChange({.parse_mix_ns = 14 * kMs, .render_mix_ns = 42 * kMs});
  EXPECT_EQ(Origins(), Strings{"mix own_code"});
}

TEST_F(DiffTest, CalleeWithAnExtraCostForEachCallIsNamed) {
  WriteChange({.parse_mix_ns = 20 * kMs, .render_mix_ns = 40 * kMs});
  EXPECT_EQ(Origins(), Strings{"mix own_code"});
}

TEST_F(DiffTest, CallerThatAloneMakesDearerCallsIsNamed) {
  WriteChange({.render_mix_ns = 42 * kMs});
  EXPECT_EQ(Origins(), Strings{"render call_cost"});
  EXPECT_TRUE(Contains(Diff().out, "its calls of mix take longer"));
}

TEST_F(DiffTest, CallerThatCallsMoreOftenIsNamed) {
  WriteChange({.parses = 4});
  EXPECT_EQ(Origins(), Strings{"serve call_count"});
  EXPECT_EQ(RowOf("parse")["changes"]["calls"].Number(), 1);
  EXPECT_NEAR(RowOf("parse")["changes"]["cpu_per_call"].Number(), 0, 0.04);
  // serve itself stays under this limit.
  EXPECT_EQ(Origins({"--fail-over=70%"}).at(0), "parse caller_count");
  EXPECT_EQ(Origins({"--metric=calls"}), Strings{"parse caller_count"});
}

TEST_F(DiffTest, ImprovementIsNamedAndPasses) {
  WriteChange({.parse_own_ns = 0});
  EXPECT_EQ(Origins(), Strings{"parse own_code"});
  EXPECT_LT(RowOf("parse")["change"].Number(), 0);
  EXPECT_EQ(Diff({"--fail-over=1%"}).exit_code, 0);
}

TEST_F(DiffTest, SmallFunctionsAndWaitingPassByDefault) {
  WriteChange({.tiny_ns = 9000, .wait_ns = 30 * kMs});
  EXPECT_EQ(Diff({"--fail-over=10%"}).exit_code, 0);
  EXPECT_EQ(Diff({"--fail-over=10%", "--min-percent=0", "--min-time=0"}).exit_code, 1);
  EXPECT_EQ(Diff({"--fail-over=10%", "--metric=wall"}).exit_code, 1);
  EXPECT_EQ(Diff({"--fail-over=0%", "--metric=calls"}).exit_code, 0);
}

TEST_F(DiffTest, RiseWithinTheNoiseIsNoVerdict) {
  for (const uint64_t ms : {1, 8, 20}) {
    WriteRuns("base", {.parse_own_ns = ms * kMs}, 1);
    WriteRuns("new", {.parse_own_ns = 2 * ms * kMs}, 1);
  }
  const Outcome outcome = Diff({"--fail-over=5%"});
  EXPECT_EQ(outcome.exit_code, 4) << outcome;
  EXPECT_TRUE(Contains(outcome.err, "more runs"));
}

TEST_F(DiffTest, EqualMediansProveNothingIfTheRunsAreNoisy) {
  for (const uint64_t ms : {20, 30, 45}) {
    for (const char* side : {"base", "new"}) WriteRuns(side, {.render_mix_ns = ms * kMs}, 1, 0);
  }
  const Outcome outcome = Diff({"--fail-over=10%"});
  EXPECT_EQ(outcome.exit_code, 4) << outcome;
  EXPECT_TRUE(Contains(outcome.out, "No verdict: the runs are too noisy."));
  EXPECT_TRUE(RowOf("render", {"--fail-over=10%"})["undecided"].Bool());
  EXPECT_EQ(Diff({"--fail-over=200%"}).exit_code, 0);
}

TEST_F(DiffTest, SingleRunsNameOnlyWhatStandsOut) {
  const std::vector<uint64_t> base = {301, 27, 52, 11, 7};
  // The first was changed. The rest vary, and then the machine is also half again as slow.
  const std::vector<uint64_t> sides[] = {base, {142, 31, 55, 13, 10}, {213, 46, 82, 19, 12}};
  for (size_t side = 0; side < std::size(sides); ++side) {
    WriteRun(std::to_string(side), [&](RecordingBuilder& recording) {
      ThreadBuilder& thread = recording.AddThread().Enter("main");
      for (size_t i = 0; i < base.size(); ++i) {
        thread.Call("f" + std::to_string(i), sides[side][i] * kMs);
      }
      thread.Exit();
    });
  }
  for (const char* side : {"1", "2"}) {
    for (const Json& row : Query({"diff", "0", side})["functions"].Items()) {
      EXPECT_EQ(row["origin"].Bool(), row["name"].String() == "f0") << row["name"].String();
    }
  }
  EXPECT_EQ(Callspan({"diff", "0", "1", "--fail-over=10%"}).exit_code, 4);
}

TEST_F(DiffTest, SamplesSayNothingOfSingleCalls) {
  dir().Write("app.c", R"(
#include <stdlib.h>
#include <time.h>
void spin(void) { for (clock_t end = clock() + 10000; clock() < end;) for (volatile int i = 0; i < 99999; ++i) {} }
void steady(void) { for (int i = 0; i < 20; ++i) spin(); }
void often(int calls) { while (calls--) spin(); }
int main(int argc, char** argv) { steady(); often(atoi(argv[1])); }
)");
  Succeed({"gcc", "app.c", "-o", "app"});
  Succeed({CallspanPath(), "run", "--mode=sample", "-o", "base/", "./app", "5"});
  Succeed({CallspanPath(), "run", "--mode=sample", "-o", "new/", "./app", "40"});
  EXPECT_EQ(RowOf("often")["cause"].String(), "time_in_callee");
  EXPECT_TRUE(Contains(Diff().out, "it spends more time in spin"));
}

// One of two callers of `mix` spends 300 more in it, in as many calls as before.
TEST(DiffCausesTest, CountsThatSamplesSharedOutSayNothingOfSingleCalls) {
  const FunctionId caller{0};
  const FunctionId other{1};
  const FunctionId mix{2};
  const auto row = [](FunctionId function, uint64_t calls, uint64_t base_ns, uint64_t new_ns) {
    return DiffRow{
        .function = function,
        .costs = {Costs{calls, {}, {.cpu_ns = base_ns}}, Costs{calls, {}, {.cpu_ns = new_ns}}},
        .present = {true, true}};
  };
  const auto cause = [&](bool estimated) {
    callspan::Diff diff;
    diff.has = {.calls = true, .cpu = true};
    diff.rows = {row(caller, 1, 100, 400), row(other, 1, 100, 100), row(mix, 100, 200, 500)};
    FindDiffCauses({{caller, mix, {50, 50}, {100, 400}, estimated},
                    {other, mix, {50, 50}, {100, 100}, estimated}},
                   diff);
    return diff.rows[caller].cause;
  };
  EXPECT_EQ(cause(false), DiffCause::kCallCost);
  EXPECT_EQ(cause(true), DiffCause::kTimeInCallee);
}

TEST_F(DiffTest, MarksTheTimesThatSamplesGave) {
  const std::string recording = SourcePath("tests/golden/v2/auto.cspan");
  const std::string text = Callspan({"diff", recording, recording}).out;
  EXPECT_TRUE(Contains(text, "~ estimated from samples"));
  EXPECT_GE(std::ranges::count(text, '~'), 3);
  WriteChange({});
  EXPECT_EQ(Diff().out.find('~'), std::string::npos);
}

TEST_F(DiffTest, OneDisturbedRunHidesNoRegression) {
  WriteRuns("base", {}, 4);
  WriteRuns("base", {.parse_mix_ns = 20 * kMs, .render_mix_ns = 60 * kMs}, 1);
  WriteRuns("new", {.render_mix_ns = 42 * kMs});
  EXPECT_EQ(Origins({"--fail-over=10%"}), Strings{"render call_cost"});
}

TEST_F(DiffTest, SingleRunsAreComparedWithoutATest) {
  WriteRuns("base", {}, 1, 0);
  WriteRuns("new", {.render_mix_ns = 45 * kMs}, 1, 0);
  const Json row = RowOf("render");
  EXPECT_EQ(row["base"].Int(), 30 * kMs);
  EXPECT_EQ(row["new"].Int(), 45 * kMs);
  EXPECT_EQ(row["change"].Number(), 0.5);
  EXPECT_TRUE(row["significant"].IsNull());
  const Outcome outcome = Callspan({"diff", "base", "new", "--fail-over", "10"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(Contains(outcome.err, "one run a side"));
}

TEST_F(DiffTest, RenamedFunctionIsGoneAndNewButNoRegression) {
  WriteChange({.render = "draw"});
  EXPECT_TRUE(RowOf("render")["new"].IsNull());
  EXPECT_TRUE(RowOf("draw")["base"].IsNull());
  EXPECT_TRUE(RowOf("draw")["change"].IsNull());
  EXPECT_EQ(Diff({"--fail-over=10%"}).exit_code, 0);
}

TEST_F(DiffTest, FunctionsMatchAcrossRebuilds) {
  using Functions = std::vector<std::pair<std::string, std::string>>;
  const auto write = [&](const std::string& side, const Functions& functions, bool backwards) {
    WriteRun(side, [&](RecordingBuilder& recording) {
      ThreadBuilder& thread = recording.AddThread();
      for (size_t n = 0; n < functions.size(); ++n) {
        const size_t i = backwards ? functions.size() - 1 - n : n;
        const auto& [symbol, file] = functions[i];
        thread.Enter(recording.AddFunction(symbol, "/" + side + file)).Work((i + 1) * kMs).Exit();
      }
    });
  };
  write("base",
        {{"init", "/a/u.c"},
         {"init", "/b/u.c"},
         {"_Z3geti", "/c.cc"},
         {"_Z3getd", "/c.cc"},
         {"sum.isra.0", "/d.c"},
         {"moved", "/e.c"}},
        false);
  write("new",
        {{"init", "/a/u.c"},
         {"init", "/b/u.c"},
         {"_Z3getl", "/c.cc"},
         {"_Z3getd", "/c.cc"},
         {"sum.constprop.1", "/d.c"},
         {"moved", "/f.c"}},
        true);
  const std::vector<Json> rows = Result()["functions"].Items();
  EXPECT_EQ(rows.size(), 6);
  for (const Json& row : rows) EXPECT_EQ(row["change"].Number(), 0) << row["name"].String();
}

TEST_F(DiffTest, OverloadsOfOneBuildStayApart) {
  for (const char* symbol : {"_Z3geti", "_Z3getl"}) {
    WriteRun("base", [&](RecordingBuilder& recording) { recording.AddThread().Call(symbol, kMs); });
  }
  const Json result = Query({"diff", "base/101.cspan", "base/102.cspan"});
  EXPECT_EQ(result["functions"].Items().size(), 2);
}

TEST_F(DiffTest, RanksAndForksAreOneRun) {
  for (const int rank : {0, 1, 2, 1, 0, 2}) {
    WriteRun("base", [&](RecordingBuilder& recording) {
      recording.process().rank = rank;
      recording.AddThread().Call("main", kMs);
    });
    WriteRun("new", [&](RecordingBuilder& recording) {
      recording.process().run_id = 1;
      recording.AddThread().Call("main", kMs);
    });
  }
  const Json result = Result();
  EXPECT_EQ(result["base_runs"].Int(), 2);
  EXPECT_EQ(result["new_runs"].Int(), 1);
  EXPECT_EQ(result["whole"]["change"].Number(), 1);
}

TEST_F(DiffTest, MarkdownKeepsNamesAsText) {
  WriteRuns("base", {.render = "a|`b`"});
  WriteRuns("new", {.render_mix_ns = 60 * kMs, .render = "a|`b`"});
  const Outcome outcome = Diff({"--markdown", "--fail-over=10%"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(outcome.out.starts_with("**Regression: a rise of over 10% in CPU time.**"));
  EXPECT_TRUE(Contains(outcome.out, "\n- `` a|`b` `` "));
  EXPECT_TRUE(Contains(outcome.out, "\n| ! | `` a\\|`b` `` | "));
}

TEST_F(DiffTest, RunsThatWereRecordedDifferentlyGetAWarning) {
  for (const std::string side : {"base", "new"}) {
    WriteRun(side, [&](RecordingBuilder& recording) {
      recording.AddSetting("CALLSPAN_OUT", side);
      recording.AddSetting("CALLSPAN_DEPTH", "5");
      if (side == "new") recording.AddSetting("CALLSPAN_BUDGET", "30%");
      recording.AddThread().Call("main", 5);
    });
  }
  const std::vector<Json> warnings = Result()["warnings"].Items();
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_TRUE(Contains(warnings[0]["message"].String(), "differ in CALLSPAN_BUDGET"));
}

TEST_F(DiffTest, BadInputIsNoVerdict) {
  WriteRuns("base", {}, 1);
  WriteRun(
      "new", [](RecordingBuilder& recording) { recording.AddThread().Call("main", 5); },
      format::Mode::kTrace);
  for (const auto& [outcome, remedy] :
       {std::pair(Diff(), "same mode"), std::pair(Callspan({"diff", "base"}), "--base old/"),
        std::pair(Callspan({"diff", "base", "absent"}), "absent"),
        std::pair(Diff({"--fail-over=much"}), "--fail-over")}) {
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_TRUE(Contains(outcome.err, remedy));
  }
}

}  // namespace
}  // namespace callspan::test
