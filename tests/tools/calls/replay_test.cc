// SPDX-License-Identifier: Apache-2.0
// `replay`, on recordings with exact times.
#include <algorithm>
#include <random>
#include <sstream>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

class ReplayTest : public EndToEndTest {
 protected:
  void Save() { dir().Write(kRecording, recording_.Bytes()); }

  std::string Text(const Strings& options = {}, const Strings& variables = {}) {
    return Succeed(Strings{CallspanPath(), "replay"} + options, variables).out;
  }

  // "thread depth name start wall" of each call.
  Strings Calls(const Strings& options = {}) {
    Strings calls;
    for (const Json& call : Query(Strings{"replay"} + options)["calls"].Items()) {
      const auto number = [&](const char* key) { return std::to_string(call[key].Int()); };
      calls.push_back(number("thread") + " " + number("depth") + " " + call["name"].String() + " " +
                      number("start_ns") + " " + number("wall_ns"));
    }
    return calls;
  }

  // With so many threads, few rows may wait in each, so a short timeline has to be read in steps.
  void SaveLongCall() {
    for (int i = 0; i < 300; ++i) recording_.AddThread();
    main_.Enter("main").Enter("run");
    for (int i = 0; i < 3000; ++i) {
      main_.Enter("f" + std::to_string(i % 100)).Call("leaf", 10);
      if (i % 500 == 0) main_.Seal();
      main_.Exit();
    }
    main_.Exit().Call("last", 5).Exit();
    Save();
  }

  RecordingBuilder recording_{format::Mode::kTrace};
  ThreadBuilder& main_ = recording_.AddThread();
};

TEST_F(ReplayTest, FoldsRepeatsAndLoopsButNotCallsThatDiffer) {
  main_.Enter("main").Marker("go\x1b[2J");
  for (int i = 0; i < 3; ++i) {
    main_.Enter("read");
    for (int j = 0; j <= i; ++j) main_.Call("byte", 1000);
    main_.Exit().Call("parse", 2000);
  }
  main_.Enter("read").Wait(5000).Exit().Enter("parse").Unwind(1, format::UnwindReason::kThrown);
  main_.Exit();
  Save();
  EXPECT_EQ(Text(), R"(app: trace mode, 17.0 us, 1 thread, 15 calls

   seconds     wall  blocked  function
  0.000000  17.0 us  5.00 us    main
  0.000000                        * go\x1b[2J
  0.000000  6.00 us             ┌ read x3
  0.000000  6.00 us             │   byte x6
  0.000001  6.00 us             └ parse x3
  0.000012  5.00 us  5.00 us      read
  0.000017     0 ns               parse [thrown]
xN is the sum of N like calls; those in a bracket took turns. --no-fold lists each.
)");
  EXPECT_EQ(std::ranges::count(Text({"--no-fold"}), '\n'), 3 + 16);
  EXPECT_EQ(Query({"replay"})["markers"].Items().at(0)["text"].String(), "go\x1b[2J");
}

TEST_F(ReplayTest, EveryBracketClosesAndNoCallIsLostInFolding) {
  std::mt19937 random(1);
  for (int i = 0; i < 2000; ++i)
    main_.Call(std::string(1, static_cast<char>('a' + random() % 3)), 1);
  Save();
  std::istringstream lines(Text());
  bool open = false;
  int calls = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  0.")) continue;
    const auto has = [&](const char* sign) { return line.find(sign) != std::string::npos; };
    ASSERT_EQ(open, has("├") || has("└")) << line;
    open = has("┌") || has("├");
    calls += has("x") ? std::stoi(line.substr(line.find('x') + 1)) : 1;
  }
  EXPECT_FALSE(open);
  EXPECT_EQ(calls, 2000);
}

TEST_F(ReplayTest, InterleavesThreadsAndNarrows) {
  main_.Enter("main").Call("a", 100).Seal().Work(100).Call("c", 5).Exit();
  recording_.AddThread("worker").Work(50).Enter("work").Work(100).Call("b", 100).Exit();
  Save();
  EXPECT_EQ(Calls(), (Strings{"100 0 main 0 205", "100 1 a 0 100", "101 0 work 50 200",
                              "101 1 b 150 100", "100 1 c 200 5"}));
  EXPECT_EQ(Calls({"--thread=worker", "--exclude=work"}), Strings{"101 0 b 150 100"});
  EXPECT_EQ(Calls({"--min-time=101ns"}), (Strings{"100 0 main 0 205", "101 0 work 50 200"}));
  EXPECT_EQ(Calls({"--from=210ns", "--to=230ns"}),
            (Strings{"101 0 work 210 20", "101 1 b 210 20"}));
  EXPECT_EQ(Calls({"--limit=2"}).size(), 2);
  EXPECT_TRUE(Contains(Text({"--limit=2"}), "More rows follow"));
  EXPECT_TRUE(Contains(Text({"--min-time=1s"}), "No call"));
  EXPECT_TRUE(Contains(Callspan({"replay", "--from=1s"}).err, "the recording ends at"));
}

TEST_F(ReplayTest, ACallThatOutlastsTheReadingAheadHasItsTimeAtItsEnd) {
  SaveLongCall();
  const std::string text = Text();
  EXPECT_TRUE(Contains(text, " run {\n"));
  EXPECT_TRUE(Contains(text, "30.0 us               100      } run\n"));
  EXPECT_EQ(std::ranges::count(text, '{'), 2);
  const Strings calls = Calls();
  ASSERT_EQ(calls.size(), 6003);
  EXPECT_EQ(calls[0], "100 0 main 0 30005");
  EXPECT_EQ(calls[1], "100 1 run 0 30000");
  for (int i = 0; i < 3000; ++i) {
    ASSERT_EQ(calls[2 + 2 * i],
              "100 2 f" + std::to_string(i % 100) + " " + std::to_string(10 * i) + " 10");
  }
}

TEST_F(ReplayTest, AClosedPipeEndsItQuietly) {
  SaveLongCall();
  for (const std::string start : {"", "trap '' PIPE; "}) {
    for (const std::string option : {"--no-fold", "--json"}) {
      const Outcome outcome =
          Succeed({"sh", "-c", start + "\"$0\" replay " + option + " | head -c 9", CallspanPath()});
      EXPECT_EQ(outcome.out.size(), 9);
      EXPECT_EQ(outcome.err, "");
    }
  }
}

TEST_F(ReplayTest, NeedsATimeline) {
  recording_.process().mode = format::Mode::kTime;
  main_.Call("main", 1);
  Save();
  const Outcome outcome = Callspan({"replay"});
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(Contains(outcome.err, "--mode=trace"));
}

}  // namespace
}  // namespace callspan::test
