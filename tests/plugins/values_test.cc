// SPDX-License-Identifier: Apache-2.0
// Arguments and results, from the source to each view.
#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tests/plugins/plugin_fixture.h"

namespace callspan::test {
namespace {

std::string BytesOfFile(const std::string& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

class ValuesTest : public PluginFixture {
 protected:
  static std::string SourceOf(const std::string& name) {
    return SourcePath("tests/plugins/values/" + name);
  }

  void ExpectCallsInSource(const std::string& name, const Strings& flags, size_t times) const {
    SCOPED_TRACE(flags[0]);
    RecordSuccess({BuildFile(SourceOf(name), flags + Strings{"-w", "--callspan-values"})},
                  {"CALLSPAN_VALUES=*", "CALLSPAN_VALUE_STRINGS= key\r\n"});
    ExpectShown(name, Callspan({"show", "-f", "main", "--no-fold", "-n", "all"}).out, times);
  }

  static void ExpectShown(const std::string& name, const std::string& shown, size_t times) {
    constexpr std::string_view kPrefix = "// CALL: ";
    std::ifstream source(SourceOf(name));
    int expected = 0;
    for (std::string line; std::getline(source, line);) {
      const size_t start = line.find_first_not_of(' ');
      if (start == std::string::npos || line.compare(start, kPrefix.size(), kPrefix) != 0) continue;
      const std::string call = line.substr(start + kPrefix.size()) + "\n";
      size_t found = 0;
      for (size_t at = shown.find(call); at != std::string::npos; at = shown.find(call, at + 1))
        ++found;
      EXPECT_GE(found, times) << call << shown;
      ++expected;
    }
    EXPECT_GE(expected, 8);
  }

  std::string BuildRequests() const {
    return BuildFile(SourceOf("requests.c"),
                     {"-O2", "--callspan-values=add,lookup,handle,descend"});
  }

  std::vector<Json> CallsOf(const std::string& function, const Strings& more = {}) const {
    return Query(Strings{"calls", "-f", function} + more)["calls"].Items();
  }

  static Json Argument(const Json& call, size_t index) {
    return call["arguments"].Items().at(index)["value"];
  }
};
CALLSPAN_PLUGIN_SUITE(ValuesTest);

TEST_P(ValuesTest, EachTypeIsRightWithAndWithoutOptimisation) {
  for (const char* level : {"-O0", "-O2"})
    ExpectCallsInSource("types.cc", {level, "-std=c++17"}, 2);
  if (!IsClang()) ExpectCallsInSource("types.cc", {"-flto", "-O2"}, 2);
  const Json call = CallsOf("reals").at(0);
  EXPECT_EQ(Argument(call, 0).Number(), 0.1);
  EXPECT_EQ(Argument(call, 2).String(), "nan");
  EXPECT_TRUE(Argument(call, 3).IsNull());
  EXPECT_TRUE(Argument(call, 4).Bool());
  EXPECT_EQ(call["result"].Number(), 0.2);
}

TEST_P(ValuesTest, BadPointersShowAsSuch) {
  ExpectCallsInSource("bad_pointers.c", {"-O2"}, 1);
  const Json cut = CallsOf("take", {"--where=text~xxx"}).at(0)["arguments"].Items().at(0);
  EXPECT_EQ(cut["value"].String(), std::string(256, 'x'));
  EXPECT_EQ(cut["note"].String(), "cut");
  EXPECT_EQ(Argument(CallsOf("take", {"--where=text~script"}).at(0), 0).String(),
            "\033[2J\n\"</script>\\");
}

TEST_P(ValuesTest, LibraryCallsHaveThemWithProbesOrWithout) {
  const Strings arguments = {SourceOf("library.c"), "-w", "-fno-builtin", "-lm", "-o", "library"};
  for (const Strings& compiler :
       {Strings{GetParam()}, {CallspanPath(), "cc", "--callspan-compiler=" + GetParam()}}) {
    Succeed(compiler + arguments);
    const Outcome run = Succeed(
        {CallspanPath(), "run", "--libcalls=*", "--values=*", "-o", kRecording, "./library"});
    ExpectShown("library.c", Callspan({"replay", "--no-fold"}).out, 2);
    EXPECT_EQ(run.err.find("CALLSPAN_VALUES"), std::string::npos) << run.err;
    EXPECT_EQ(Query({"info"})["warnings"].Items().size(), 0);
    Succeed(
        {CallspanPath(), "run", "--libcalls=open", "--values=free", "-o", kRecording, "./library"});
    EXPECT_TRUE(
        Contains(Callspan({"calls"}).err, "\"free\" matches no function that can record values"));
  }
}

TEST_P(ValuesTest, CallsAndSessionsAreChosenAndGroupedByValue) {
  RecordSuccess({BuildRequests()}, {"CALLSPAN_VALUES=handle,lookup", "CALLSPAN_ROOTS=handle"});
  for (const auto& [condition, count] :
       std::vector<std::pair<std::string, size_t>>{{"size<10", 10},
                                                   {" size >= 0x3a ", 2},
                                                   {"size<=3", 4},
                                                   {"size>58", 1},
                                                   {"key=secret:1", 3},
                                                   {"key!=secret:1", 57},
                                                   {"key~t:1", 33},
                                                   {"RESULT=1", 30}}) {
    EXPECT_EQ(CallsOf("lookup", {"--where=" + condition}).size(), count) << condition;
  }
  const Json chosen = Query({"sessions", "--where=lookup.key=secret:1", "--where=kind=2"});
  ASSERT_EQ(chosen["sessions"].Items().size(), 1);
  EXPECT_EQ(chosen["percentiles"]["count"].Int(), 1);
  EXPECT_EQ(Argument(chosen["sessions"].Items()[0], 1).Int(), 41);

  for (const auto& [name, count] : {std::pair{"key", 20}, {"label", 2}, {"kind", 3}}) {
    const std::vector<Json> groups = Query({"sessions", "--group-by", name})["groups"].Items();
    ASSERT_EQ(groups.size(), count) << name;
    for (const Json& group : groups) EXPECT_EQ(group["percentiles"]["count"].Int(), 60 / count);
  }
  const Json slow =
      Query({"sessions", "--group-by=key", "--where=size=41"})["groups"].Items().at(0);
  EXPECT_EQ(slow["value"].String(), "secret:1");
  EXPECT_GE(slow["percentiles"]["p50_ns"].Int(), 59 * kMs);
  EXPECT_EQ(slow["slowest_id"].String(), chosen["sessions"].Items()[0]["id"].String());

  for (const char* view : {"show", "explain"}) {
    const std::string text = Callspan({view, "--where=number=41"}).out;
    EXPECT_TRUE(Contains(text, "handle(kind=2, number=41)"));
    EXPECT_TRUE(Contains(text, "lookup(key=\"secret:1\", size=41) = 1"));
  }
  EXPECT_TRUE(Contains(Callspan({"calls", "--group-by=kee"}).err, "there are key, kind, number"));
  EXPECT_TRUE(Contains(Callspan({"calls", "--where=size"}).err, "such as 'size>4096'"));
  EXPECT_TRUE(Contains(Callspan({"calls", "--where=size<big"}).err, "needs a number"));
}

TEST_P(ValuesTest, SecretsAreStoredOnlyOnRequestAndCanBeLeftOut) {
  const std::string program = BuildRequests();
  const auto has_secret = [&](const std::string& name) {
    return BytesOfFile(dir().Path(name)).find("secret:") != std::string::npos;
  };
  for (const char* variable : {"CALLSPAN_MODE=trace", "CALLSPAN_VALUES=handle"}) {
    RecordSuccess({program}, {variable});
    EXPECT_FALSE(has_secret(kRecording));
    EXPECT_TRUE(CallsOf("lookup").at(0)["arguments"].IsNull());
  }
  RecordSuccess({program}, {"CALLSPAN_VALUES=lookup"});
  for (const Strings& command : std::vector<Strings>{{"merge", "--no-compress"},
                                                     {"export", "--format=chrome"},
                                                     {"export", "--format=perfetto"},
                                                     {"export", "--format=csv", "--table=calls"}}) {
    Succeed(Strings{CallspanPath()} + command + Strings{kRecording, "-o", "with"});
    Succeed(Strings{CallspanPath()} + command +
            Strings{kRecording, "-o", "without", "--no-values"});
    EXPECT_TRUE(has_secret("with")) << command[1];
    EXPECT_FALSE(has_secret("without")) << command[1];
    if (command[0] != "merge") continue;
    const Json before = CallsOf("lookup", {"with"}).at(0);
    const Json after = CallsOf("lookup", {"without"}).at(0);
    EXPECT_EQ(after["id"].String(), before["id"].String());
    EXPECT_EQ(after["wall_ns"].Int(), before["wall_ns"].Int());
    EXPECT_TRUE(after["result"].IsNull());
  }
}

TEST_P(ValuesTest, ValuesStayWithTheirOwnCall) {
  const std::string program = BuildRequests();
  RecordSuccess({program}, {"CALLSPAN_VALUES=*", "CALLSPAN_DEPTH=3"});
  const std::vector<Json> outer = CallsOf("descend");
  ASSERT_EQ(outer.size(), 2);
  for (const Json& call : outer) EXPECT_EQ(Argument(call, 0).Int(), call["result"].Int());
  EXPECT_EQ(outer[1]["result"].Int(), 4);
  EXPECT_EQ(CallsOf("add", {"--where=result=7"}).size(), 1) << "in the forked child";
  EXPECT_TRUE(CallsOf("handle", {"--exclude=lookup"}).at(0)["result"].IsNull());

  RecordSuccess({program}, {"CALLSPAN_VALUES=*", "CALLSPAN_ROOTS=handle", "CALLSPAN_KEEP=over:50ms",
                            "CALLSPAN_MIN_TIME=1ms"});
  EXPECT_EQ(Argument(CallsOf("lookup", {"--where=size=41"}).at(0), 0).String(), "secret:1");
  EXPECT_EQ(BytesOfFile(dir().Path(kRecording)).find("secret:2"), std::string::npos);
}

TEST_P(ValuesTest, SignalsMayInterruptTheirRecording) {
  const Outcome run = RecordSuccess({BuildRequests(), "signals"}, {"CALLSPAN_VALUES=add"});
  const std::vector<Json> calls = CallsOf("add");
  EXPECT_EQ(std::to_string(calls.size()), run.out);
  for (const Json& call : calls)
    ASSERT_EQ(Argument(call, 0).Int() + Argument(call, 1).Int(), call["result"].Int());
}

TEST_P(ValuesTest, AFunctionThatCannotRecordThemIsNamed) {
  const std::string program = BuildRequests();
  EXPECT_TRUE(Contains(RecordSuccess({program}, {"CALLSPAN_VALUES=main"}).err,
                       "\"main\" matches no function that can record values"));
  EXPECT_TRUE(Contains(Record({program}, {"CALLSPAN_VALUES=add", "CALLSPAN_MODE=time"}).err,
                       "it needs a timeline"));
}

#ifdef __x86_64__
TEST_P(ValuesTest, ACallThatIsNotTimedRunsTheSameInstructions) {
  const auto straight_line = [&](const Strings& flags) {
    const std::string object =
        Build("add.c", "long add(long a, long b) { return a + b; }",
              Strings{"-O2", "-fstack-protector-strong", "-c"} + flags, "add.o");
    const std::string code = Succeed({"objdump", "--no-show-raw-insn", "-d", object}).out;
    return std::ranges::count(code.substr(0, code.find("\tret")), '\n');
  };
  EXPECT_EQ(straight_line({"--callspan-values"}), straight_line({}));
}
#endif

}  // namespace
}  // namespace callspan::test
