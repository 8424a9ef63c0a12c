// SPDX-License-Identifier: Apache-2.0
#include "runtime/options/options.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "runtime/select/select_hosted.h"

namespace callspan::options {
namespace {

using Strings = std::vector<std::string>;

struct Parsed {
  explicit Parsed(std::vector<const char*> environment) {
    environment.push_back(nullptr);
    const auto report = [](void* context, Problem problem, const char* message) {
      auto& parsed = *static_cast<Parsed*>(context);
      (problem == Problem::kError ? parsed.errors : parsed.warnings).emplace_back(message);
    };
    valid = ParseOptions(environment.data(), select::SystemHost(), report, this, &options);
  }
  ~Parsed() { options.Release(select::SystemHost()); }

  Options options;
  bool valid;
  Strings errors;
  Strings warnings;
};

TEST(Options, BlankAndForeignVariablesStartNothing) {
  const Parsed parsed(
      {"PATH=/bin", "CALLSPAN_MODE= ", "CALLSPAN_RUNTIME=/x.so", "CALLSPAN_BUILD_LINES=*"});
  EXPECT_TRUE(parsed.valid);
  EXPECT_FALSE(parsed.options.any_set);
  EXPECT_EQ(parsed.warnings, Strings{});
}

TEST(Options, TheWallClockNeedsSampleModeAndImpliesIt) {
  const Parsed alone({"CALLSPAN_SAMPLE_CLOCK=WALL"});
  EXPECT_EQ(alone.options.sample_clock, format::SampleClock::kWall);
  EXPECT_EQ(alone.options.mode, format::Mode::kSample);
  for (const char* other : {"CALLSPAN_MODE=auto", "CALLSPAN_MODE=count", "CALLSPAN_KEEP=last:1M"}) {
    EXPECT_FALSE(Parsed({"CALLSPAN_SAMPLE_CLOCK=wall", other}).valid) << other;
  }
  EXPECT_TRUE(Parsed({"CALLSPAN_SAMPLE_CLOCK=cpu", "CALLSPAN_MODE=auto"}).valid);
}

TEST(Options, ReadsEachVariable) {
  Parsed parsed({"CALLSPAN_OUT= a%%%p/\r", "CALLSPAN_ROOTS=serve", "CALLSPAN_KEEP=Over : 2ms",
                 "CALLSPAN_DEPTH=3", "CALLSPAN_MIN_TIME=5us", "CALLSPAN_BUDGET=10%",
                 "CALLSPAN_SAMPLE_INTERVAL=100us", "CALLSPAN_CPU_TIME=exact", "CALLSPAN_START=2s",
                 "CALLSPAN_DURATION=1s", "CALLSPAN_MAX_SIZE=64k", "CALLSPAN_MAX_PATHS=9",
                 "CALLSPAN_CLOCK=monotonic", "CALLSPAN_RUN_ID=18446744073709551615"});
  ASSERT_EQ(parsed.errors, Strings{});
  Options& options = parsed.options;
  EXPECT_TRUE(options.any_set);
  EXPECT_TRUE(options.value(format::Variable::kOut) == "a%%%p/");
  select::Candidate serve("serve");
  EXPECT_TRUE(options.roots.Matches(serve));
  EXPECT_FALSE(options.include.is_set());
  EXPECT_EQ(options.mode, format::Mode::kTrace);
  EXPECT_EQ(options.keep, format::Keep::kOver);
  EXPECT_EQ(options.keep_amount, 2'000'000);
  EXPECT_EQ(options.depth, 3);
  EXPECT_EQ(options.min_time_ns, 5'000);
  EXPECT_EQ(options.budget_ppm, 100'000);
  EXPECT_EQ(options.sample_interval_ns, 100'000);
  EXPECT_EQ(options.cpu_time, format::CpuTime::kExact);
  EXPECT_EQ(options.start_delay_ns, 2'000'000'000);
  EXPECT_EQ(options.duration_ns, 1'000'000'000);
  EXPECT_EQ(options.max_size, 65536);
  EXPECT_EQ(options.max_paths, 9);
  EXPECT_EQ(options.clock, Clock::kMonotonic);
  EXPECT_EQ(options.run_id, UINT64_MAX);
}

TEST(Options, EachBadValueGetsOneLineThatNamesIt) {
  EXPECT_EQ(
      Parsed({"CALLSPAN_MODE=fast"}).errors,
      Strings{"CALLSPAN_MODE='fast': expected off, time, trace, count, sample, lines, or auto"});
  for (const std::string bad :
       {"OUT=a%", "OUT=%d", "INCLUDE=f(", "EXCLUDE=@", "KEEP=5", "KEEP=slowest:0", "KEEP=slowest:3",
        "KEEP=over:1ms", "KEEP=last:", "DEPTH=0", "DEPTH=4294967297", "MIN_TIME=5", "BUDGET=10ms",
        "SAMPLE_INTERVAL=99us", "START=later", "DURATION=0", "MAX_SIZE=63K", "RUN_ID=x"}) {
    const std::string entry = "CALLSPAN_" + bad;
    const Parsed parsed({entry.c_str()});
    EXPECT_FALSE(parsed.valid) << bad;
    ASSERT_EQ(parsed.errors.size(), 1) << bad;
    const size_t equals = entry.find('=') + 1;
    EXPECT_TRUE(
        parsed.errors[0].starts_with(entry.substr(0, equals) + "'" + entry.substr(equals) + "': "))
        << parsed.errors[0];
  }
}

TEST(Options, ChecksCombinationsUnlessOff) {
  EXPECT_FALSE(Parsed({"CALLSPAN_MODE=count", "CALLSPAN_KEEP=last:1M"}).valid);
  EXPECT_FALSE(Parsed({"CALLSPAN_MODE=sample", "CALLSPAN_BUDGET=5%"}).valid);
  const Parsed off({"CALLSPAN_MODE=off", "CALLSPAN_KEEP=slowest:1"});
  EXPECT_TRUE(off.valid);
  EXPECT_EQ(off.options.mode, format::Mode::kOff);
}

TEST(Options, UnknownVariablesAreWarningsWithASuggestion) {
  const Parsed parsed({"CALLSPAN_INCLDUE=x", "CALLSPAN_OUTPUT=x", "CALLSPAN_ZEBRA=1"});
  EXPECT_TRUE(parsed.valid);
  ASSERT_EQ(parsed.warnings.size(), 3);
  EXPECT_EQ(parsed.warnings[0],
            "CALLSPAN_INCLDUE is not a variable of callspan, and is ignored; did you mean "
            "CALLSPAN_INCLUDE?");
  EXPECT_TRUE(parsed.warnings[1].ends_with("CALLSPAN_OUT?"));
  EXPECT_TRUE(parsed.warnings[2].ends_with("lists them"));
}

}  // namespace
}  // namespace callspan::options
