// SPDX-License-Identifier: Apache-2.0
// GCC's clones and parts of a function are that function, and each call counts once.
#include <string>

#include "tests/plugins/plugin_fixture.h"

namespace callspan::test {
namespace {

class GccCopiesTest : public PluginFixture {
 protected:
  std::string SymbolsOf(const std::string& app) const { return Succeed({"nm", app}).out; }
};
CALLSPAN_PLUGIN_SUITE_OF(GccCopiesTest, Family::kGcc);

TEST_P(GccCopiesTest, APartCountsOnceWhetherOrNotItsHeadWasInlined) {
  constexpr char kSource[] = R"(
#define KEEP __attribute__((noinline))
volatile int sink;
KEEP void leaf(void) { sink++; }
int split(int x) {
  if (x < 10) return 0;
  for (int i = 0; i < 2; i++) { leaf(); sink += x * sink; sink ^= i; sink *= x; sink -= sink / x; }
  sink += x * sink; sink ^= x; sink *= x; sink -= sink / x;
  return sink;
}
int (*volatile pointer)(int) = split;
volatile int large = 20;
KEEP void direct(void) { split(large); split(large); sink++; }
KEEP void indirect(void) { pointer(large); pointer(1); sink++; }
int main(void) { for (int i = 0; i < large; i++) direct(), indirect(); }
)";
  const std::string app = Build("app.c", kSource, {"-O2"});
  ASSERT_TRUE(Contains(SymbolsOf(app), "split.part.0"));
  EXPECT_EQ(PathsOf(app, {"CALLSPAN_MODE=time"}), (CallCounts{{"main", 1},
                                                              {"main;direct", 20},
                                                              {"main;direct;split", 40},
                                                              {"main;direct;split;leaf", 80},
                                                              {"main;indirect", 20},
                                                              {"main;indirect;split", 40},
                                                              {"main;indirect;split;leaf", 40}}));
}

TEST_P(GccCopiesTest, ClonesShareOneRow) {
  constexpr char kSource[] = R"(
volatile int sink;
__attribute__((noinline)) void scale(int by) { for (int i = 0; i < by; i++) sink = sink / by; }
void (*volatile pointer)(int) = scale;
int main(void) { for (int i = 0; i < 1000; i++) scale(3), scale(4), pointer(5); }
)";
  for (const char* lto : {"-fno-lto", "-flto"}) {
    const std::string app = Build("app.c", kSource, {"-O3", lto, "-flto-partition=max"});
    ASSERT_TRUE(Contains(SymbolsOf(app), "scale.constprop"));
    EXPECT_EQ(PathsOf(app), (CallCounts{{"main", 1}, {"main;scale", 3000}}));
    EXPECT_EQ(Query({"report", kRecording})["functions"].Items().size(), 2U);
  }
}

#ifdef __x86_64__
TEST_P(GccCopiesTest, TargetClonesCountAsTheirFunction) {
  const std::string app = Build("app.c", R"(
volatile int sink;
__attribute__((target_clones("sse4.2", "default"))) void work(void) { sink++; }
int main(void) { work(); work(); }
)",
                                {"-O2"});
  EXPECT_EQ(PathsOf(app), (CallCounts{{"main", 1}, {"main;work", 2}}));
}
#endif

TEST_P(GccCopiesTest, CallsFromColdCodeKeepTheirCaller) {
  const std::string app = Build("app.c", R"(
volatile int sink;
__attribute__((noinline, cold)) void rare(void) { sink = 0; }
__attribute__((noinline)) void usual(int i) { if (i % 500000 == 499999) rare(); sink++; }
int main(void) { for (int i = 0; i < 1000000; i++) usual(i); }
)",
                                {"-O2"});
  EXPECT_EQ(PathsOf(app)["main;usual;rare"], 2);
}

TEST_P(GccCopiesTest, AnOpenMpRegionAddsNoCallOfItsFunction) {
  const std::string app = Build("app.c", R"(
volatile int sink;
__attribute__((noinline)) void leaf(void) { sink = 1; }
__attribute__((noinline)) void spread(void) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 10; i++)
    leaf();
}
int main(void) { spread(); }
)",
                                {"-O2", "-fopenmp", "--callspan-lines"});
  RecordSuccess({app});
  CallCounts by_symbol;
  for (const Json& row : Query({"report", kRecording})["functions"].Items()) {
    by_symbol[row["symbol"].String()] = row["calls"].Int();
  }
  EXPECT_EQ(by_symbol,
            (CallCounts{{"main", 1}, {"spread", 1}, {"spread._omp_fn.0", 2}, {"leaf", 10}}));
}

}  // namespace
}  // namespace callspan::test
