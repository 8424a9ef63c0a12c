// SPDX-License-Identifier: Apache-2.0
// A fixture that reads each export back with another's program. tests/trials/viewers.sh has the
// heavy ones.
#ifndef CALLSPAN_TESTS_TOOLS_EXPORT_EXPORT_FIXTURE_H_
#define CALLSPAN_TESTS_TOOLS_EXPORT_EXPORT_FIXTURE_H_

#include <cmath>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {

using format::Mode;
using Figures = std::map<std::string, int64_t>;

inline constexpr char kOddName[] = R"(=a<b>;"c",'d'\n &amp; 7)";

inline Strings Split(const std::string& text, char separator = '\n') {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

inline std::string Between(const std::string& text, const std::string& before,
                           const std::string& after) {
  const size_t start = text.find(before) + before.size();
  return text.substr(start, text.find(after, start) - start);
}

inline int64_t NumberWithCommas(std::string text) {
  std::erase(text, ',');
  return std::stoll(text);
}

struct Slice {
  std::string name;
  int64_t start_ns;
  int64_t wall_ns;
};

class ExportTest : public EndToEndTest {
 protected:
  // Two threads, with mutual recursion, a wait, and calls that start together.
  void WriteRecording(Mode mode = Mode::kTrace) {
    RecordingBuilder recording(mode);
    recording.AddFunction("main", "/src/app.c", 3);
    const uint32_t odd = recording.AddFunction(kOddName, "", 0, format::FunctionKind::kSpan);
    ThreadBuilder& first = recording.AddThread();
    first.Enter("main").Enter("ping").Work(1000).Enter("pong").Work(2000).Call("ping", 4000);
    first.Exit().Exit().Work(500).Marker("half \"way\"\xff").Enter(odd).Work(8000).Exit();
    first.Enter("nap").Wait(16'000).Exit().Work(1).Label("GET /").Exit();
    recording.AddThread("worker").Work(7).Call("pong", 32'000).Work(3).Call("pong", 64'001);
    for (const uint64_t step : {1, 2, 3}) {
      format::ResourceSampleRecord reading = {};
      reading.ticks = recording.process().start.ticks + step * 1000;
      reading.resources.user_ns = step * 500;
      recording.AddRecord(reading);
    }
    dir().Write(kRecording, recording.Bytes());
  }

  // 10,000 calls of 10 ns under 100 longer ones.
  void WriteBusyRecording() {
    RecordingBuilder recording(Mode::kTrace);
    ThreadBuilder& thread = recording.AddThread().Enter("main");
    for (int outer = 0; outer < 100; ++outer) {
      thread.Enter("outer");
      for (int inner = 0; inner < 100; ++inner) thread.Call("inner", 10).Work(1);
      thread.Exit().Seal();
    }
    thread.Exit();
    dir().Write(kRecording, recording.Bytes());
  }

  Outcome Export(const Strings& arguments) const {
    return Succeed(Strings{CallspanPath(), "export", kRecording} + arguments);
  }

  Figures Reported(int64_t Row::* figure, const Strings& arguments = {}) const {
    Figures figures;
    for (const Row& row : Report(Strings{kRecording} + arguments).rows) {
      figures[row.name] += row.*figure;
    }
    return figures;
  }

  void ExpectSameAsReport(std::vector<Slice> slices, const Strings& arguments = {}) const {
    Figures calls;
    Figures wall_ns;
    for (const Slice& slice : slices) {
      ++calls[slice.name];
      wall_ns[slice.name] += slice.wall_ns;
    }
    // The report counts recursion once.
    if (calls["ping"] == 2) wall_ns["ping"] -= 4000;
    if (calls["ping"] == 0) calls.erase("ping");
    EXPECT_EQ(calls, Reported(&Row::calls, arguments));
    EXPECT_EQ(wall_ns, Reported(&Row::wall_ns, arguments));
  }

  std::vector<Json> ChromeEvents(const Strings& arguments = {}) const {
    return Json::Parse(Export(Strings{"--format=chrome"} + arguments).out)["traceEvents"].Items();
  }

  // The fields of a protobuf as pairs such as {"1.11.9", "2"}. A message has the value "{".
  std::vector<std::pair<std::string, std::string>> Protobuf(const std::string& command) const {
    std::vector<std::pair<std::string, std::string>> fields;
    std::string path;
    for (std::string line : Split(Succeed({"sh", "-c", command + " | protoc --decode_raw"}).out)) {
      line.erase(0, line.find_first_not_of(' '));
      if (line == "}") {
        path.erase(path.rfind('.', path.size() - 2) + 1);
        continue;
      }
      const std::string field = path + line.substr(0, line.find_first_of(": "));
      fields.emplace_back(field, line.substr(line.find(' ') + 1));
      if (fields.back().second == "{") path = field + ".";
    }
    return fields;
  }

  std::string Sql(const std::string& query) const {
    return Succeed({"sqlite3", "out.sqlite", query}).out;
  }

  void ExpectRefusal(const Strings& arguments, const std::string& remedy) const {
    const Outcome outcome = Callspan(Strings{"export", kRecording} + arguments);
    EXPECT_EQ(outcome.exit_code, 2) << outcome;
    EXPECT_TRUE(Contains(outcome.err, remedy));
  }
};

inline std::vector<Slice> ChromeSlices(const std::vector<Json>& events) {
  const auto ns = [](const Json& us) { return std::llround(us.Number() * 1000); };
  std::vector<Slice> slices;
  std::vector<Slice> open;
  for (const Json& event : events) {
    const std::string phase = event["ph"].String();
    const std::string name = event["name"].String();
    if (phase == "X") slices.push_back({name, ns(event["ts"]), ns(event["dur"])});
    if (phase == "B") open.push_back({name, ns(event["ts"]), 0});
    if (phase != "E") continue;
    slices.push_back(
        {open.back().name, open.back().start_ns, ns(event["ts"]) - open.back().start_ns});
    open.pop_back();
  }
  EXPECT_TRUE(open.empty());
  return slices;
}

inline Json Named(const std::vector<Json>& events, const std::string& name,
                  const std::string& phase) {
  for (const Json& event : events) {
    if (event["name"].String() == name && event["ph"].String() == phase) return event;
  }
  throw std::runtime_error("no event " + name);
}

inline std::vector<Slice> SpeedscopeSlices(const Json& file) {
  const std::vector<Json> frames = file["shared"]["frames"].Items();
  std::vector<Slice> slices;
  for (const Json& profile : file["profiles"].Items()) {
    std::vector<Slice> open;
    int64_t now = profile["startValue"].Int();
    for (const Json& event : profile["events"].Items()) {
      EXPECT_GE(event["at"].Int(), now);
      now = event["at"].Int();
      const std::string name = frames.at(event["frame"].Int())["name"].String();
      if (event["type"].String() == "O") {
        open.push_back({name, now, 0});
        continue;
      }
      EXPECT_EQ(open.back().name, name);
      slices.push_back({name, open.back().start_ns, now - open.back().start_ns});
      open.pop_back();
    }
    EXPECT_TRUE(open.empty());
    EXPECT_EQ(now, profile["endValue"].Int());
  }
  return slices;
}

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_TOOLS_EXPORT_EXPORT_FIXTURE_H_
