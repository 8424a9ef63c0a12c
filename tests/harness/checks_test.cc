// SPDX-License-Identifier: Apache-2.0
// Each check must complain about a recording that is wrong in the way that it looks for.
#include "tests/harness/checks.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "tests/harness/expectation.h"
#include "tests/harness/program.h"

namespace callspan::test {
namespace {

using enum Selection;

// From the name, parent and calls of each row.
CallTrees TreeOf(const std::vector<std::tuple<std::string, int64_t, int64_t>>& rows) {
  CallTrees trees;
  for (const auto& fields : rows) {
    Row& row = trees.totals.rows.emplace_back();
    std::tie(row.name, row.parent, row.calls) = fields;
  }
  return trees;
}

class HazardChecksTest : public testing::Test {
 protected:
  HazardChecksTest() {
    header_.ReadHeader(
        "// calls: a 1\n// calls: b 2\n// calls: c 5\n// path: a;b;c 4\n// path: main;c 1\n"
        "// sampled: c\n");
  }

  Expectation Under(Selection selection) const {
    return Expect(selection, header_, header_, whole_.totals);
  }

  Program header_;
  const CallTrees whole_ =
      TreeOf({{"main", kNull, 1}, {"a", 0, 1}, {"b", 1, 2}, {"c", 2, 4}, {"c", 0, 1}});
};

TEST_F(HazardChecksTest, CountsAndPathsAreExact) {
  EXPECT_EQ(CheckTotals(Under(kAll), whole_), Strings{});
  EXPECT_EQ(
      CheckTotals(Under(kAll), TreeOf({{"a", kNull, 1}, {"b", 0, 3}, {"c", 1, 5}})),
      (Strings{"b has 3 calls, not 2", "a;b;c has 5 calls, not 4", "main;c has 0 calls, not 1"}));
  EXPECT_EQ(CheckTimeline(Under(kAll), whole_), Strings{"there is no timeline"});
}

TEST_F(HazardChecksTest, ASelectionKeepsItsHalfAndNothingElse) {
  EXPECT_EQ(VariablesFor(kIncludeHalf, header_), Strings{"CALLSPAN_INCLUDE=a,c"});
  EXPECT_EQ(CheckTotals(Under(kIncludeHalf),
                        TreeOf({{"main", kNull, 1}, {"a", 0, 1}, {"c", 1, 3}, {"c", 0, 2}})),
            (Strings{"main is recorded, but not selected", "a;c has 3 calls, not 4+"}));
  EXPECT_EQ(CheckTotals(Under(kExcludeHalf), whole_),
            (Strings{"a has 1 calls, not 0", "c has 5 calls, not 0"}));
}

TEST_F(HazardChecksTest, ARootKeepsOnlyWhatIsUnderIt) {
  EXPECT_EQ(CheckTotals(Under(kOneRoot), whole_),
            (Strings{"c has 5 calls, not 4", "main is recorded outside the root"}));
}

TEST_F(HazardChecksTest, SamplesMustAgreeWithThePaths) {
  EXPECT_EQ(CheckSamples(Under(kAll), whole_), Strings{"the recording is not one of samples"});
  CallTrees trees = TreeOf({{"a", kNull, 0}});
  trees.is_sampled = true;
  EXPECT_EQ(CheckSamples(Under(kAll), trees), Strings{"c has no samples"});
  trees.totals = TreeOf({{"a", kNull, 0}, {"c", 0, 0}}).totals;
  EXPECT_EQ(CheckSamples(Under(kAll), trees), Strings{"c is sampled without its caller"});
}

}  // namespace
}  // namespace callspan::test
