// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "tools/profile/function_table.h"
#include "tools/profile/special_members.h"

namespace callspan::test {
namespace {

// From each function's symbol and line.
std::vector<std::string> LabelsOf(const std::vector<std::pair<std::string, uint32_t>>& functions) {
  FunctionTable table;
  for (const auto& [symbol, line] : functions) table.Intern({.symbol = symbol, .line = line});
  std::vector<std::string> labels;
  for (const Function& function : table.Take()) labels.push_back(function.label);
  return labels;
}

TEST(NamesTest, AnOpenMpRegionIsLabelledWithItsLine) {
  EXPECT_EQ(LabelsOf({{"_Z6spreadi", 3}, {"_Z6spreadi._omp_fn.1", 4}, {"_Z6spreadi._omp_fn.0", 6}}),
            (std::vector<std::string>{"spread", "spread [OpenMP region, line 4]",
                                      "spread [OpenMP region, line 6]"}));
}

TEST(NamesTest, AnOpenMpRegionDoesNotPassForItsInlinedFunction) {
  EXPECT_EQ(LabelsOf({{"spread._omp_fn.0", 0}}),
            std::vector<std::string>{"spread [OpenMP region]"});
}

TEST(NamesTest, OpenMpRegionsWithoutLinesHaveTheirNumbers) {
  EXPECT_EQ(
      LabelsOf({{"f._omp_fn.0", 0}, {"f._omp_fn.1", 0}}),
      (std::vector<std::string>{"f [OpenMP region] [_omp_fn.0]", "f [OpenMP region] [_omp_fn.1]"}));
}

TEST(NamesTest, AMemberWhoseNameEndsThatOfItsClassIsNoConstructor) {
  for (const char* name : {"Thread::Thread", "net::Socket::Socket", "Socket::~Socket"})
    EXPECT_TRUE(IsConstructorOrDestructor(name)) << name;
  for (const char* name : {"Thread::read", "net::Widget::get", "Bits::operator~", "main"})
    EXPECT_FALSE(IsConstructorOrDestructor(name)) << name;
}

}  // namespace
}  // namespace callspan::test
