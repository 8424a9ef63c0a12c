// SPDX-License-Identifier: Apache-2.0
// Each export is read back by another's program. tests/trials/viewers.sh has the heavy ones.
#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "tests/support/end_to_end.h"
#include "tests/support/recording_builder.h"

namespace callspan::test {
namespace {

using format::Mode;
using Figures = std::map<std::string, int64_t>;

constexpr char kOddName[] = R"(=a<b>;"c",'d'\n &amp; 7)";

Strings Split(const std::string& text, char separator = '\n') {
  Strings parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string Between(const std::string& text, const std::string& before, const std::string& after) {
  const size_t start = text.find(before) + before.size();
  return text.substr(start, text.find(after, start) - start);
}

int64_t NumberWithCommas(std::string text) {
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

std::vector<Slice> ChromeSlices(const std::vector<Json>& events) {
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

Json Named(const std::vector<Json>& events, const std::string& name, const std::string& phase) {
  for (const Json& event : events) {
    if (event["name"].String() == name && event["ph"].String() == phase) return event;
  }
  throw std::runtime_error("no event " + name);
}

std::vector<Slice> SpeedscopeSlices(const Json& file) {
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

TEST_F(ExportTest, FlameGraphHasTheTotalsOfTheReport) {
  WriteRecording(Mode::kTime);
  Export({"-o", "out.folded", "--fold-recursion=direct"});
  const std::string script = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl";
  Figures wall_ns;
  for (const std::string& line :
       Split(Succeed({"perl", script, "--minwidth=0", "out.folded"}).out)) {
    if (line.find("<title>") == std::string::npos) continue;
    const std::string title = Between(line, "<title>", " samples");
    const size_t open = title.rfind(" (");
    wall_ns[title.substr(0, open)] += NumberWithCommas(title.substr(open + 2));
  }
  Figures reported = Reported(&Row::wall_ns);
  for (const char* name : {"main", "pong", "nap"}) EXPECT_EQ(wall_ns[name], reported[name]);
  // The five functions and "all": the odd name is one frame.
  EXPECT_EQ(wall_ns.size(), 6);
  EXPECT_EQ(wall_ns.begin()->second, 8000);
}

TEST_F(ExportTest, FoldedFollowsTheMetricAndTheThreads) {
  WriteRecording(Mode::kTime);
  EXPECT_EQ(Export({"--format=folded", "--metric=wait"}).out, "main;nap 16000\n");
  EXPECT_TRUE(Contains(Export({"--format=folded", "--metric=calls", "--per-thread"}).out,
                       "\nworker_101;pong 2\n"));
}

TEST_F(ExportTest, CallgrindAnnotateHasTheFiguresOfTheReport) {
  WriteRecording(Mode::kTime);
  for (const auto& [metric, inclusive, figure] :
       {std::tuple("wall", "yes", &Row::wall_ns), std::tuple("wall", "no", &Row::self_wall_ns),
        std::tuple("cpu", "yes", &Row::cpu_ns), std::tuple("calls", "no", &Row::calls)}) {
    Export({"-o", "out.callgrind", "--metric", metric});
    const Outcome annotated =
        Succeed({"callgrind_annotate", std::string("--inclusive=") + inclusive, "--threshold=100",
                 "--auto=no", "out.callgrind"});
    EXPECT_EQ(annotated.err, "");
    const Strings lines = Split(annotated.out);
    for (const auto& [name, value] : Reported(figure)) {
      const auto line = std::ranges::find_if(lines, [&](const std::string& text) {
        return text.find(":" + name + " [") != std::string::npos;
      });
      if (value == 0) continue;
      ASSERT_NE(line, lines.end()) << name << annotated;
      EXPECT_EQ(NumberWithCommas(*line), value) << name << annotated;
    }
  }
}

TEST_F(ExportTest, GraphvizShowsNamesAsText) {
  WriteRecording(Mode::kTime);
  Export({"-o", "out.dot"});
  const Json graph = Json::Parse(Succeed({"dot", "-Tjson", "out.dot"}).out);
  std::map<std::string, Strings> texts;
  for (const Json& node : graph["objects"].Items()) {
    Strings lines;
    for (const Json& step : node["_ldraw_"].Items()) {
      if (step.Has("text")) lines.push_back(step["text"].String());
    }
    texts[lines.at(0)] = lines;
  }
  EXPECT_EQ(texts["ping"],
            (Strings{"ping", "total 7.00 us (5.5%)", "self 5.00 us (3.9%)", "2 calls"}));
  EXPECT_EQ(texts[kOddName].size(), 4);
  EXPECT_EQ(graph["edges"].Items().size(), 5);

  EXPECT_TRUE(
      Contains(Export({"-o", "out.dot", "--min-percent=10"}).err, "leaves out 2 functions"));
  Export({"-o", "out.dot", "--per-thread"});
  EXPECT_EQ(Json::Parse(Succeed({"dot", "-Tjson0", "out.dot"}).out)["_subgraph_cnt"].Int(), 2);
}

TEST_F(ExportTest, PprofHasASampleForEachPath) {
  WriteRecording(Mode::kTime);
  Export({"-o", "out.pb.gz"});
  // The part of pprof's schema that holds the figures.
  dir().Write("p.proto",
              "syntax='proto3'; message P { repeated S s=2; repeated bytes text=6; }"
              "message S { repeated uint64 stack=1; repeated int64 value=2; }");
  const std::string text = Succeed({"sh", "-c", "zcat out.pb.gz | protoc --decode=P p.proto"}).out;
  std::vector<int64_t> sums(4);
  size_t values = 0;
  for (const std::string& line : Split(text)) {
    if (line.starts_with("  value: ")) sums[values++ % sums.size()] += std::stoll(line.substr(9));
  }
  EXPECT_EQ(values, Tree().rows.size() * sums.size());
  EXPECT_EQ(sums, (std::vector<int64_t>{127'502, 111'502, 16'000, 8}));
  EXPECT_TRUE(Contains(text, "text: \"\"\ntext: \"wall\"\ntext: \"nanoseconds\"\ntext: \"cpu\""));
}

TEST_F(ExportTest, CsvHasTheFiguresOfTheReportAndNoFormula) {
  WriteRecording();
  Export({"-o", "out.csv"});
  const std::string script =
      "import csv, json; print(json.dumps(list(csv.DictReader(open('out.csv'), strict=True))))";
  Figures cpu_ns;
  for (const Json& row : Json::Parse(Succeed({"python3", "-c", script}).out).Items()) {
    cpu_ns[row["name"].String()] = std::stoll(row["cpu_ns"].String());
    EXPECT_EQ(row["samples"].String(), "");
  }
  Figures expected = Reported(&Row::cpu_ns);
  expected[std::string("'") + kOddName] = expected.extract(kOddName).mapped();
  EXPECT_EQ(cpu_ns, expected);
}

TEST_F(ExportTest, NoNameStartsAFormulaOrIsBlank) {
  RecordingBuilder recording(Mode::kTime);
  ThreadBuilder& thread = recording.AddThread();
  for (const char* name : {"a;=1+1; @b\n-c;\"+d", "\uFF1D2", "  "}) {
    thread.Enter(recording.AddFunction(name, "", 0, format::FunctionKind::kSpan)).Work(5).Exit();
  }
  dir().Write(kRecording, recording.Bytes());
  const std::string csv = Export({"--format=csv"}).out;
  EXPECT_TRUE(Contains(csv, "\"a;'=1+1;' @b\n'-c;'\"\"+d\""));
  EXPECT_TRUE(Contains(csv, "\"'\uFF1D2\""));
  EXPECT_TRUE(Contains(Export({"--format=callgrind"}).out, ") \"  \"\n"));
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

TEST_F(ExportTest, EveryCsvTableHasRowsAsWideAsItsHeading) {
  WriteRecording();
  const Strings tables = {"functions", "tree",     "edges",   "calls",
                          "markers",   "counters", "threads", "processes"};
  for (const std::string& table : tables)
    Export({"-o", table, "--format=csv", "--table", table, "--per-thread"});
  Succeed(Strings{"python3", "-c",
                  "import csv, sys\nfor name in sys.argv[1:]:\n"
                  " rows = list(csv.reader(open(name)))\n"
                  " assert len(rows) > 1 and len(set(map(len, rows))) == 1, name"} +
          tables);
}

TEST_F(ExportTest, SqliteTablesAgreeWithEachOtherAndTheReport) {
  WriteRecording();
  Export({"-o", "out.sqlite"});
  EXPECT_EQ(Sql("pragma integrity_check"), "ok\n");
  std::string expected;
  for (const auto& [name, self_ns] : Reported(&Row::self_wall_ns)) {
    expected += name + "|" + std::to_string(self_ns) + "\n";
  }
  for (const std::string table : {"functions", "tree", "calls"}) {
    EXPECT_EQ(Sql("select name, sum(self_wall_ns) from " + table + " group by 1"), expected);
  }
  EXPECT_EQ(Sql("select calls from edges where caller = 'pong' and callee = 'ping'"), "1\n");
  EXPECT_EQ(Sql("select p.label from calls c join calls p on p.id = c.parent where c.name = 'nap'"),
            "GET /\n");
  EXPECT_EQ(Sql("select time_ns from markers"), "7500\n");
}

TEST_F(ExportTest, SamplesBecomeATimelineAndTables) {
  const std::string app = Compile("app.c", R"(
    #include <time.h>
    __attribute__((noinline)) void spin(void) {
      for (volatile int i = 0; i < 100000; i++) {}
    }
    int main(void) {
      for (const clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) spin();
    })",
                                  {"-O1", "-g"});
  Succeed({CallspanPath(), "run", "--mode=sample", "-o", kRecording, "--", app});
  const Row spin = Report()["spin"];
  for (const std::vector<Slice>& slices :
       {ChromeSlices(ChromeEvents()),
        SpeedscopeSlices(Json::Parse(Export({"--format=speedscope"}).out))}) {
    int64_t spin_ns = 0;
    for (const Slice& slice : slices) spin_ns += slice.name == "spin" ? slice.wall_ns : 0;
    EXPECT_EQ(spin_ns, spin.cpu_ns);
  }
  Export({"-o", "out.sqlite"});
  EXPECT_EQ(std::stoll(Sql("select sum(samples) from samples where name = 'spin'")),
            spin.self_samples);
  EXPECT_EQ(std::stoll(Sql("select sum(self_samples) from lines where name = 'spin'")),
            spin.self_samples);
  Export({"-o", "out.callgrind", "--metric=samples"});
  const Strings lines = Split(Succeed({"callgrind_annotate", "out.callgrind"}).out);
  const auto loop = std::ranges::find_if(
      lines, [](const std::string& line) { return line.find("volatile") != std::string::npos; });
  ASSERT_NE(loop, lines.end());
  EXPECT_GT(NumberWithCommas(*loop), spin.self_samples / 2);
  ExpectRefusal({"--format=folded", "--metric=calls"}, "default mode");
}

TEST_F(ExportTest, DeepTreesAreLinearOrRefused) {
  RecordingBuilder recording;
  ThreadBuilder& thread = recording.AddThread();
  for (int depth = 0; depth < 25'000; ++depth) thread.Enter("down").Work(1);
  thread.Unwind(0, format::UnwindReason::kThrown);
  dir().Write(kRecording, recording.Bytes());
  EXPECT_LT(Export({"--format=speedscope"}).out.size(), 25'000 * 100);
  ExpectRefusal({"--format=folded"}, "--fold-recursion=full");
  ExpectRefusal({"--format=pprof"}, "--fold-recursion=full");
  EXPECT_EQ(Export({"--format=folded", "--fold-recursion=full"}).out, "down 25000\n");
}

TEST_F(ExportTest, RefusalsNameTheRemedyAndKeepTheOldFile) {
  WriteRecording(Mode::kTime);
  dir().Write("out.json", "old");
  ExpectRefusal({"-o", "out.json"}, "--mode=trace");
  ExpectRefusal({"-o", "out.csv", "--table=calls"}, "--mode=trace");
  ExpectRefusal({"-o", "out.csv", "--table=samples"}, "--mode=sample");
  ExpectRefusal({"-o", "out.unknown"}, "give --format");
  ExpectRefusal({"-o", "out.json", "--correct"}, "only to pprof");
  ExpectRefusal({"--format=sqlite"}, "name one with -o");
  ExpectRefusal({"--format=csv", "-o", kRecording}, "name of a recording");
  ExpectRefusal({"-o", "missing/out.csv"}, "cannot write missing/out.csv");
  EXPECT_EQ(dir().Read("out.json"), "old");
  EXPECT_EQ(dir().List(), (Strings{"out.json", kRecording}));
}

TEST_F(ExportTest, AFullStandardOutputIsNamed) {
  WriteBusyRecording();
  for (const char* format : {"perfetto", "pprof", "csv"}) {
    const Outcome outcome =
        Execute({"sh", "-c", R"("$0" export --format "$1" > /dev/full)", CallspanPath(), format});
    EXPECT_EQ(outcome.exit_code, 2) << format;
    EXPECT_TRUE(Contains(outcome.err, "cannot write standard output: No space left")) << format;
  }
}

TEST_F(ExportTest, FailedWriteKeepsTheOldFile) {
  WriteBusyRecording();
  dir().Write("out", "old");
  for (const char* format : {"perfetto", "chrome", "pprof", "speedscope", "callgrind", "folded",
                             "dot", "csv", "sqlite"}) {
    // The limit would hold for the files that take this test's streams, too.
    const Outcome outcome =
        Succeed({"sh", "-c",
                 R"((ulimit -f 0; "$0" export -o out --format "$1" 2>&1; echo "status $?") | cat)",
                 CallspanPath(), format});
    EXPECT_TRUE(Contains(outcome.out, "cannot write")) << format;
    EXPECT_TRUE(Contains(outcome.out, "status 2")) << format;
    EXPECT_EQ(dir().Read("out"), "old");
    EXPECT_EQ(dir().List(), (Strings{"out", kRecording}));
  }
}

}  // namespace
}  // namespace callspan::test
