// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/plugins/plugin_fixture.h"

namespace callspan::test {
namespace {

constexpr char kStatements[] = R"(
volatile int sink;
struct Guard {
  Guard() { sink = 1; }
  ~Guard() { sink = 0; }
};
static int twice(int x) { return 2 * x; }
static int sum(int a, int b, int c) { return a + b + c; }
template <typename T> T identity(T x) {
  return x;
}

int loops(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += i;
  for (int i = 0; i < n; i++) {
    if (i == 2) continue;
    if (i == 7) {
      break;
    }
    for (int j = 0; j < i; j++)
      total += j;
  }
  int left = n;
  while (left > 0) {
    left -= 2;
  }
  do {
    left++;
  } while (left < 3);
  while (true) {
    if (++left > 9) break;
  }
  for (;;) {
    if (--left < 5)
      break;
  }
  const int values[] = {1, 2, 3};
  for (int value : values) {
    total += value;
  }
  return total;
}

int conditions(int x) {
  if (x % 2) sink = 1; else sink = 2;
  if (x % 3 == 0) {
    sink = 3;
  } else if (x % 3 == 1) {
    sink = 4;
  } else {
    sink = 5;
  }
  if (x > 2 && twice(x) > 12) {
    sink = 6;
  }
  int y = x > 4 ? twice(x) : x;
  y += sum(twice(x),
           twice(y),
           twice(x + y));
  if (x == 1)
    return 0;
  if (x == 5) goto done;
  y++;
done:
  return y;
}

void cases(int x) {
  switch (x % 5) {
    case 0:
      sink = 1;
      break;
    case 1:
      sink = 2;
    case 2:
      sink = 3;
      break;
    case 3: sink = 4; return;
    default:
      return;
  }
  sink = 5;
}

void fail(int x) {
  if (x % 4 == 0)
    throw x;
}

int cleanups(int x) {
  Guard outer;
  if (x < 2) {
    Guard inner;
    return 1;
  }
  auto lambda = [&](int y) {
    return x + y;
  };
  try {
    fail(lambda(0));
  } catch (int thrown) {
    sink = thrown;
  }
  return lambda(1);
}

int main() {
  for (int i = 0; i < 10; i++) {
    sink = loops(i) + conditions(i) + cleanups(i);
    cases(identity(i));
  }
  return 0;
}
)";

using Hits = std::map<int64_t, int64_t>;

class LineProbesTest : public PluginFixture {
 protected:
  std::vector<Json> Lines(const std::string& app, const Strings& variables = {}) const {
    RecordSuccess({app}, Strings{"CALLSPAN_MODE=lines"} + variables);
    return Query({"lines", kRecording})["lines"].Items();
  }

  Hits HitsOf(const std::string& app) const {
    Hits hits;
    for (const Json& row : Lines(app)) {
      int64_t& most = hits[row["line"].Int()];  // A lambda shares a line with its parent.
      most = std::max(most, row["hits"].Int());
    }
    return hits;
  }

  Hits LlvmCovHits(const std::string& source) const {
    const auto tool = [](const std::string& name) { return IsClang() ? Tool(name) : name + "-19"; };
    Succeed(
        {tool("clang++"), "-fprofile-instr-generate", "-fcoverage-mapping", source, "-o", "cov"});
    Succeed({dir().Path("cov")}, {"LLVM_PROFILE_FILE=raw"});
    Succeed({tool("llvm-profdata"), "merge", "raw", "-o", "merged"});
    std::istringstream lcov(
        Succeed({tool("llvm-cov"), "export", "-format=lcov", "-instr-profile=merged", "cov"}).out);
    Hits hits;
    for (std::string line; std::getline(lcov, line);) {
      if (!line.starts_with("DA:")) continue;
      hits[std::stoll(line.substr(3))] = std::stoll(line.substr(line.find(',') + 1));
    }
    return hits;
  }
};
CALLSPAN_PLUGIN_SUITE(LineProbesTest);

// As opposed to a label, a brace or a `catch`, which llvm-cov counts although they have no code.
bool HasStatement(const std::string& line) {
  if (line.find("catch") != std::string::npos) return false;
  return line.find_first_of("(=") != std::string::npos || line.ends_with("do {") ||
         (line.ends_with(';') && !line.ends_with("};"));
}

TEST_P(LineProbesTest, HitsAgreeWithLlvmCov) {
  const std::string source = dir().Write("app.cc", kStatements);
  const Hits expected = LlvmCovHits(source);
  for (const char* level : {"-O0", "-O2"}) {
    Hits hits = HitsOf(BuildFile(source, {level, "--callspan-lines"}));
    std::istringstream text(kStatements);
    int compared = 0;
    int number = 1;
    for (std::string line; std::getline(text, line); ++number) {
      if (!expected.contains(number) || !HasStatement(line)) continue;
      // GCC gives some lines no code, and counts the last test of a loop over a range, as gcov
      // does.
      if (!IsClang() && (!hits.contains(number) || line.ends_with(": values) {"))) continue;
      EXPECT_EQ(hits[number], expected.at(number)) << level << ", line " << number << ":" << line;
      ++compared;
    }
    EXPECT_GT(compared, 60);
  }
}

constexpr char kWithHeader[] = R"(#include <initializer_list>
volatile int sink;
static void chosen() { sink = 1; }
static void other() { sink = 2; }
int main() {
  for (int i : {1, 2, 3}) chosen(), other(), sink = i;
}
)";

TEST_P(LineProbesTest, GoIntoChosenFunctionsWhichStayOutOfLine) {
  EXPECT_EQ(HitsOf(Build("app.cc", kWithHeader, {"-O2", "--callspan-lines=chosen"})),
            (Hits{{3, 3}}));
  EXPECT_EQ(Tree().CallsByPath(), (CallCounts{{"main", 1}, {"main;chosen", 3}}));
}

// llvm-cov would give the second line the count of the first.
TEST_P(LineProbesTest, CountAnOperandOnItsOwnLineWhenItIsEvaluated) {
  const std::string app = Build("app.c", R"(volatile int sink;
int main(void) {
  for (int i = 0; i < 10; i++)
    sink = i > 6 &&
           sink == 0;
})",
                                {"-O2", "--callspan-lines"});
  EXPECT_EQ(HitsOf(app)[5], 3);
}

TEST_P(LineProbesTest, LeaveSystemHeadersAlone) {
  const std::vector<Json> lines = Lines(Build("app.cc", kWithHeader, {"-O0", "--callspan-lines"}));
  EXPECT_GE(lines.size(), 3U);
  for (const Json& row : lines) EXPECT_EQ(row["file"].String(), dir().Path("app.cc"));
}

}  // namespace
}  // namespace callspan::test
