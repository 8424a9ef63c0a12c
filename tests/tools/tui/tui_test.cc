// SPDX-License-Identifier: Apache-2.0
// `tui`, in a terminal of 80 by 24 unless a test resizes it.
#include "tests/tools/tui/terminal_fixture.h"

namespace callspan::test {
namespace {

class TuiTest : public TerminalTest {
 protected:
  // Of 1,000 ns of CPU time, 600 are in parse and 400 in store. Another thread only waits.
  void StartExample(const std::string& options = "") {
    main_.Enter("main").Enter("parse").Work(100).Call("lex", 500).Exit();
    main_.Enter("store")
        .Work(370)
        .Enter("pack")
        .Enter("crc")
        .Call("lex", 30)
        .Exit()
        .Exit()
        .Exit()
        .Exit();
    recording_.AddThread("idler").Enter("nap").Wait(9000).Exit();
    Save();
    Start("callspan tui " + options);
  }
};

TEST_F(TuiTest, ListsFunctionsByAnyFigureAndThread) {
  StartExample();
  ASSERT_TRUE(Shows(
      {"calls  total cpu  self cpu       %  function\n    2     530 ns    530 ns   53.0%  lex\n"}));
  Press({"m", "m"});
  ASSERT_TRUE(
      Shows({"self blocked       %  function\n    1   9.00 us       9.00 us  100.0%  nap\n"}));
  Press({"s", "End", "Enter"});
  ASSERT_TRUE(Shows({"function\n    1     30 ns    0.3%      0 ns  crc\n"}));
  Press({"t", "End", "Enter"});
  ASSERT_TRUE(Shows({"thread idler 101", "nap"}, {"parse"}));
  Press({"t", "Home", "Enter", "?"});
  ASSERT_TRUE(Shows({"2 threads", "choose a thread", "too short to time"}));
  Press({"q"});
  EXPECT_TRUE(Shows({"exit=0"}, {"Functions"}));
}

TEST_F(TuiTest, FoldsAndSearchesTheTree) {
  StartExample();
  Press({"2"});
  ASSERT_TRUE(Shows({"- main", "  - parse", "  - store", "+ pack"}, {"crc"}));
  Press({"/", "C", "R", "x", "BSpace", "Enter"});
  ASSERT_TRUE(Shows({"- pack", "+ crc", "Path 1 of 1"}));
  Press({"Left", "Left", "Left", "Left"});
  ASSERT_TRUE(Shows({"+ store"}, {"pack"}));
  Press({"Home", "Enter"});
  ASSERT_TRUE(Shows({"+ main"}, {"parse"}));
  Press({"/", "n", "o", "n", "e", "Enter"});
  EXPECT_TRUE(Shows({"Nothing here matches none"}));
}

TEST_F(TuiTest, CallersUnfoldToTheOutermost) {
  StartExample();
  Press({"Enter"});
  ASSERT_TRUE(Shows({"530 ns  - lex", "500 ns    - parse", "30 ns    + crc"}));
  Press({"End", "*"});
  ASSERT_TRUE(Shows({"- pack", "- store", "30 ns            main"}));
  Press({"Down", "c"});
  EXPECT_TRUE(Shows({"ns  - pack"}, {"lex"}));
}

TEST_F(TuiTest, FlameBoxesAreAsWideAsTheirShare) {
  StartExample();
  Press({"4"});
  ASSERT_TRUE(
      Shows({"\n|parse" + std::string(42, ' ') + "|store\n", "500 ns  50.0%  lex"}, {"nap"}));
  Press({"Up", "Right", "Enter"});
  ASSERT_TRUE(Shows({"the whole width is 400 ns", "\n|store\n|pack\n"}, {"parse"}));
  Press({"BSpace", "BSpace", "m"});
  EXPECT_TRUE(Shows({"wall time: the whole width is 10.0 us", "\n|nap"}));
}

TEST_F(TuiTest, ExplainsASession) {
  recording_.process().flags |= format::kHasRoots;
  for (int i = 0; i < 9; ++i) main_.Enter("serve").Call("query", 100).Exit();
  main_.Enter("serve").Label("/slow\x1b[2J").Enter("query").Work(100).Wait(7000).Exit().Exit();
  Save();
  Start("callspan tui");
  Press({"5"});
  ASSERT_TRUE(Shows({"10  100 ns", "session 1 of 10 by wall: /slow\\x1b[2J"}));
  Press({"Enter"});
  ASSERT_TRUE(Shows({"+7.00 us", "blocked  serve > query", "What it did"}));
  Press({"Left", "s", "End", "Up", "Up", "Up", "Up", "Enter"});
  EXPECT_TRUE(Shows({"session 1 of 10 by start\n"}));
}

TEST_F(TuiTest, ShowsSourceOrWhyItCannot) {
  recording_.process().start_realtime_ns = ~uint64_t{0} / 4;
  recording_.AddFunction("lex", "/built/lex.c", 2);
  recording_.AddFunction("store", "/gone/store.c", 1);
  dir().Write("here/lex.c", "// 漢字\nint lex(void) {\n");
  StartExample("--source-map /built=here");
  Press({"v"});
  ASSERT_TRUE(Shows({"1  // 漢字\n   530 ns    530 ns     2  int lex(void) {\n", "2 calls"}));
  Press({"1", "Down", "v"});
  EXPECT_TRUE(Shows({"/gone/store.c was not found"}));
}

TEST_F(TuiTest, SurvivesResizes) {
  StartExample();
  ASSERT_TRUE(Shows({"7 Info"}));
  Resize(140, 40);
  ASSERT_TRUE(Shows({"total      self  total cpu"}));
  Resize(20, 2);
  ASSERT_TRUE(Shows({" 1 Functions  2  3"}));
  Press({"2", "Down", "3", "4", "Down", "5", "Enter", "6", "7", "?", "t", "Enter", "4"});
  ASSERT_TRUE(Shows({" 3  4 Flame"}));
  Resize(80, 24);
  EXPECT_TRUE(Shows({"7 Info", "\n|main", "? help"}));
}

TEST_F(TuiTest, FollowsARunningProgram) {
  Compile("app.c", R"(
#include <stdio.h>
#include <unistd.h>
void await(const char* file) { while (access(file, F_OK) != 0) usleep(20000); }
void later_phase(void) { await("end"); }
int main(void) { fclose(fopen("started", "w")); await("go"); later_phase(); }
)");
  const Subprocess app(
      {{"./app"}, {"CALLSPAN_MODE=time", "CALLSPAN_OUT=live.cspan"}, dir().Path("")});
  Start("until [ -e started ]; do sleep 0.1; done; callspan tui --sort=total live.cspan");
  Press({"2"});
  ASSERT_TRUE(Shows({"still running", "- main (unclosed)"}, {"later_phase"}));
  dir().Write("go", "");
  ASSERT_TRUE(Shows({"still running", "later_phase"}));
  dir().Write("end", "");
  EXPECT_TRUE(Shows({"later_phase"}, {"still running", "unclosed"}));
}

TEST_F(TuiTest, ShowsAllocationsAndValues) {
  const std::string source = dir().Write("app.c", R"(
#include <stdlib.h>
void* grab(int size) { return malloc(size); }
int main(void) { for (int i = 0; i < 7; ++i) free(grab(300)); }
)");
  Succeed({"gcc", "-g", source, "-o", "plain"});
  Succeed({CallspanPath(), "run", "--allocations=on", "-o", "plain.cspan", "./plain"});
  CompileFile(source, {"-g", "--callspan-values"});
  Succeed({CallspanPath(), "run", "--values=grab", "-o", "values.cspan", "./app"});
  Start("callspan tui plain.cspan; callspan tui --sort=calls values.cspan");
  Press({"v"});
  ASSERT_TRUE(Shows({"allocations by function", "7         7     3  void* grab"}));
  Press({"m"});
  ASSERT_TRUE(Shows({"2.05 KiB  2.05 KiB     3"}));
  Press({"q"});
  ASSERT_TRUE(Shows({"5 Calls"}));
  Press({"5"});
  EXPECT_TRUE(Shows({"call 1 of 7 by wall: (size=300) = 0x"}));
}

TEST_F(TuiTest, SaysWhyItCannotStart) {
  main_.Call("main", 1);
  Save();
  const Outcome piped = Callspan({"tui"});
  EXPECT_EQ(piped.exit_code, 2);
  EXPECT_TRUE(Contains(piped.err, "needs a terminal"));
  Start("TERM=dumb callspan tui; TERM=absent callspan tui", 200);
  EXPECT_TRUE(Shows({"'dumb': set TERM", "'absent': set TERM", "exit=2"}));
}

}  // namespace
}  // namespace callspan::test
