// SPDX-License-Identifier: Apache-2.0
// The formats that hold a timeline.
#include <algorithm>

#include "tests/tools/export/export_fixture.h"

namespace callspan::test {
namespace {

TEST_F(ExportTest, ChromeHasTheCallsOfTheReport) {
  WriteRecording();
  for (const Strings& view : {Strings{}, {"--exclude=pong"}, {"--thread=worker"}, {"--depth=1"}}) {
    ExpectSameAsReport(ChromeSlices(ChromeEvents(view)), view);
  }
}

TEST_F(ExportTest, ChromeHasLabelsWaitsMarkersAndCounters) {
  WriteRecording();
  const std::vector<Json> events = ChromeEvents();
  EXPECT_EQ(Named(events, "main", "E")["args"]["label"].String(), "GET /");
  EXPECT_EQ(Named(events, "nap", "X")["args"]["wait_ns"].Int(), 16'000);
  EXPECT_EQ(Named(events, "half \"way\"\ufffd", "i")["ts"].Number(), 7.5);
  EXPECT_EQ(Named(events, "CPU", "C")["args"]["cores"].Number(), 0.5);
}

TEST_F(ExportTest, TimeRangeCutsCalls) {
  WriteRecording();
  const std::vector<Slice> slices = ChromeSlices(ChromeEvents({"--from=8us", "--to=9us"}));
  ASSERT_EQ(slices.size(), 3);
  for (const Slice& slice : slices) {
    EXPECT_EQ(std::pair(slice.start_ns, slice.wall_ns), (std::pair<int64_t, int64_t>(8000, 1000)));
  }
}

TEST_F(ExportTest, EqualPidsOfTwoHostsStayApart) {
  RecordingBuilder other(Mode::kTrace);
  other.process().host[0] = 'b';
  other.process().start_realtime_ns += 5000;
  other.AddThread().Call("remote", 10);
  dir().Write("other.cspan", other.Bytes());
  WriteRecording();
  const std::vector<Json> events = ChromeEvents({"other.cspan"});
  const Json remote = Named(events, "remote", "X");
  EXPECT_NE(remote["pid"].Int(), Named(events, "nap", "X")["pid"].Int());
  EXPECT_EQ(remote["pid"].Int(), remote["tid"].Int());
  EXPECT_EQ(remote["ts"].Number(), 5);
}

TEST_F(ExportTest, PerfettoHasTheCallsOfTheReport) {
  WriteRecording();
  Export({"-o", "out.pftrace"});
  Strings names = {""};
  std::vector<Slice> slices;
  std::vector<Slice> open;
  int64_t now = 0;
  std::map<std::string, int> events_by_type;
  for (const auto& [field, value] : Protobuf("cat out.pftrace")) {
    if (field == "1.12.2.2")
      names.push_back(value[1] == '=' ? kOddName : Between(value, "\"", "\""));
    if (field == "1.8") now = std::stoll(value);
    if (field == "1.11.10") open.push_back({names.at(std::stoi(value)), now, 0});
    if (field == "1.11.9") ++events_by_type[value];
    if (field != "1.11.9" || value != "2") continue;
    slices.push_back({open.back().name, open.back().start_ns, now - open.back().start_ns});
    open.pop_back();
  }
  ExpectSameAsReport(slices);
  EXPECT_EQ(events_by_type, (std::map<std::string, int>{{"1", 8}, {"2", 8}, {"3", 1}, {"4", 3}}));
}

TEST_F(ExportTest, SpeedscopeIsATimelineOrTotals) {
  WriteRecording();
  ExpectSameAsReport(SpeedscopeSlices(Json::Parse(Export({"--format=speedscope"}).out)));
  WriteRecording(Mode::kTime);
  Figures cpu_ns;
  const Strings arguments = {"--format=speedscope", "--metric=cpu", "--fold-recursion=full"};
  for (const Slice& slice : SpeedscopeSlices(Json::Parse(Export(arguments).out))) {
    cpu_ns[slice.name] += slice.wall_ns;
  }
  EXPECT_EQ(cpu_ns["main"], Report()["main"].cpu_ns);
  EXPECT_EQ(cpu_ns[kOddName], 8000);
  EXPECT_EQ(cpu_ns["nap"], 0);
}

TEST_F(ExportTest, TimelinesFitTheirBudgetAndSaySo) {
  WriteBusyRecording();
  for (const std::string format : {"chrome", "perfetto", "speedscope"}) {
    const Outcome whole = Export({"--format=" + format, "--max-size=none"});
    EXPECT_EQ(whole.err, "");
    const Outcome cut =
        Export({"--format", format, "--max-size", std::to_string(whole.out.size() - 1)});
    EXPECT_LT(cut.out.size(), whole.out.size() / 10);
    EXPECT_TRUE(Contains(cut.err, "10,000 of 10,101 calls were left out"));
    const std::string roomy = std::to_string(whole.out.size() * 5 / 4);
    EXPECT_EQ(Export({"--format", format, "--max-size", roomy}).out, whole.out);
  }
  EXPECT_EQ(ChromeSlices(ChromeEvents({"--max-size=100K"})).size(), 101);
  EXPECT_EQ(ChromeSlices(ChromeEvents({"--min-time=1us"})).size(), 101);
  ExpectRefusal({"--format=chrome", "--max-size=10"}, "raise --max-size");
}

TEST_F(ExportTest, MarkersCannotBreakTheBudget) {
  RecordingBuilder recording(Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread().Enter("main");
  for (int i = 0; i < 1000; ++i) thread.Work(5).Marker("tick");
  thread.Exit();
  dir().Write(kRecording, recording.Bytes());
  const Outcome outcome = Export({"--format=chrome", "--max-size=10000"});
  EXPECT_LE(outcome.out.size(), 10'000);
  EXPECT_TRUE(Contains(outcome.out, "main"));
  EXPECT_TRUE(Contains(outcome.err, "markers had to go"));
}

TEST_F(ExportTest, CallsTooDeepForPerfettoAreLeftOutAndCounted) {
  RecordingBuilder recording(Mode::kTrace);
  ThreadBuilder& thread = recording.AddThread();
  for (int depth = 0; depth < 600; ++depth) thread.Enter(depth < 511 ? "upper" : "lower").Work(1);
  for (int depth = 0; depth < 600; ++depth) thread.Exit();
  thread.Call("later", 5);
  dir().Write(kRecording, recording.Bytes());
  for (const char* file : {"out.pftrace", "out.json"}) {
    EXPECT_TRUE(Contains(Export({"-o", file}).err, "lacks 89 deeper calls"));
  }
  EXPECT_FALSE(Contains(dir().Read("out.json"), "lower"));
  EXPECT_TRUE(Contains(dir().Read("out.json"), "later"));
  EXPECT_FALSE(Contains(Export({"-o", "out.speedscope"}).err, "warning"));
}

}  // namespace
}  // namespace callspan::test
