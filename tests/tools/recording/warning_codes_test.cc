// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/warning_codes.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <iterator>
#include <regex>
#include <set>
#include <string>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

using Codes = std::set<std::string>;

Codes TableCodes() { return {std::begin(kWarningCodes), std::end(kWarningCodes)}; }

void AddMatches(const std::string& text, const std::regex& pattern, Codes& codes) {
  for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match) {
    codes.insert((*match)[1]);
  }
}

TEST(WarningCodesTest, TheManualListsExactlyTheCodesOfTheTable) {
  const std::string page = ReadFile(SourcePath("docs/json.md"));
  const size_t start = page.find("| Warning code |");
  ASSERT_NE(start, std::string::npos);
  Codes listed;
  AddMatches(page.substr(start, page.find("\n\n", start) - start), std::regex(R"(\n\| `(\w+)` \|)"),
             listed);
  EXPECT_EQ(listed, TableCodes());
  EXPECT_EQ(TableCodes().size(), std::size(kWarningCodes));
}

// The runtime writes a code into the file as text, where the compiler cannot check it.
TEST(WarningCodesTest, TheTableHasEveryCodeThatTheRuntimeWrites) {
  const std::regex warning(R"re(Warn\w*[({][^";]{0,120}"([a-z_]+)",)re");
  Codes written;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SourcePath("runtime"))) {
    if (entry.path().extension() == ".cc") AddMatches(ReadFile(entry.path()), warning, written);
  }
  EXPECT_TRUE(written.contains("no_probes"));
  for (const std::string& code : written) EXPECT_TRUE(TableCodes().contains(code)) << code;
}

}  // namespace
}  // namespace callspan::test
