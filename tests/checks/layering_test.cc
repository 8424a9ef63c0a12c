// SPDX-License-Identifier: Apache-2.0
// The dependency rules of layers.cc, checked against the include lines.
#include "tests/checks/layering.h"

#include <filesystem>
#include <set>
#include <sstream>
#include <string>

#include "tests/checks/layers.h"
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

namespace fs = std::filesystem;

Strings IncludesOf(const fs::path& path) {
  Strings headers;
  std::istringstream lines(ReadFile(path));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include ")) continue;
    const size_t start = line.find_first_of("<\"") + 1;
    headers.push_back(line.substr(start, line.find_first_of(">\"", start) - start));
  }
  return headers;
}

// The product's folders are those that the build enters, so a new one cannot be forgotten.
Includes ProductSources() {
  Includes sources;
  for (const fs::directory_entry& folder : fs::directory_iterator(SourcePath(""))) {
    const fs::path& top = folder.path();
    if (!fs::exists(top / "CMakeLists.txt")) continue;
    if (std::set<fs::path>{"bench", "examples", "tests"}.contains(top.filename())) continue;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(top)) {
      const fs::path& path = file.path();
      if (!std::set<fs::path>{".h", ".cc", ".S", ".inc"}.contains(path.extension())) continue;
      sources[path.string().substr(SourcePath("").size())] = IncludesOf(path);
    }
  }
  return sources;
}

TEST(LayeringTest, TheSourcesFollowTheTable) {
  for (const std::string& fault : LayeringFaults(ProductSources(), ProjectLayers())) {
    ADD_FAILURE() << fault << " (see tests/checks/layers.cc)";
  }
}

// A small tree without faults, for each test to spoil.
class LayeringFaultsTest : public testing::Test {
 protected:
  Strings Faults() const { return LayeringFaults(sources_, layers_); }

  Includes sources_ = {{"low/a.h", {"stdint.h", "sys/mman.h"}},
                       {"low/a.cc", {"low/a.h", "low/b.h"}},
                       {"low/b.h", {"low/c.h"}},
                       {"low/c.h", {}},
                       {"high/d.h", {"low/a.h", "vector", "zstd.h"}}};
  Layers layers_ = {{"low", {{}}}, {"high", {{"low"}, {kCxx, "zstd"}}}};
};

TEST_F(LayeringFaultsTest, RefusesWhatARowLeavesOut) {
  for (const std::string header : {"high/d.h", "vector", "zstd.h", "CLI/CLI.hpp", "tests/e.h"}) {
    sources_["low/new.cc"] = {header};
    EXPECT_EQ(Faults(), Strings{"low/new.cc may not include " + header});
  }
}

TEST_F(LayeringFaultsTest, ASingleHeaderDoesNotOpenItsFolder) {
  layers_["high"].project = {"low/a.h"};
  sources_["high/d.h"].push_back("low/b.h");
  EXPECT_EQ(Faults(), Strings{"high/d.h may not include low/b.h"});
}

TEST_F(LayeringFaultsTest, RefusesAFolderWithoutARow) {
  sources_["low/inner/e.h"] = {};
  EXPECT_EQ(Faults(), Strings{"low/inner has no row"});
}

TEST_F(LayeringFaultsTest, RefusesARowWithoutAFolder) {
  layers_["gone"] = {{"low/gone.h"}};
  EXPECT_EQ(Faults(), (Strings{"gone has a row but no sources",
                               "gone is allowed low/gone.h, which does not exist"}));
}

TEST_F(LayeringFaultsTest, RefusesACycleOfFolders) {
  for (const char* allowed : {"high", "high/d.h"}) {
    layers_["low"].project = {allowed};
    EXPECT_EQ(Faults(), Strings{"the rows of these folders form a cycle: high, low"});
  }
}

TEST_F(LayeringFaultsTest, RefusesACycleOfModules) {
  sources_["low/c.cc"] = {"low/c.h", "low/a.h"};
  EXPECT_EQ(Faults(), Strings{"these modules form a cycle: low/a, low/b, low/c"});
}

}  // namespace
}  // namespace callspan::test
