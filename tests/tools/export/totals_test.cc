// SPDX-License-Identifier: Apache-2.0
// The formats that hold totals or tables.
#include <algorithm>

#include "tests/tools/export/export_fixture.h"

namespace callspan::test {
namespace {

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

}  // namespace
}  // namespace callspan::test
