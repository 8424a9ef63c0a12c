// SPDX-License-Identifier: Apache-2.0
// The dependency rules, checked against the include lines.
#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

namespace fs = std::filesystem;

struct Layer {
  // Folders, or single headers, of this repository. Each layer may also include itself.
  Strings project;
  // Beginnings of the names of outside headers. Those of C and POSIX are allowed everywhere.
  Strings outside = {};
};

// Stands for the headers of the C++ library.
constexpr char kCxx[] = "<c++>";

const std::map<std::string, Layer>& Layers() {
  static const std::map<std::string, Layer> layers = {
      {"runtime/abi", {{}}},
      {"runtime/format", {{}}},
      {"runtime/include", {{}}},
      {"runtime/os", {{}}},
      {"runtime/select", {{}}},
      {"runtime/options", {{"runtime/format", "runtime/select"}}},
      {"runtime/core",
       {{"runtime/abi", "runtime/format", "runtime/options", "runtime/os", "runtime/select"}}},
      {"runtime/unwind", {{"runtime/os"}}},
      {"runtime/sampler", {{"runtime/core", "runtime/format", "runtime/os", "runtime/unwind"}}},
      {"runtime/lifecycle",
       {{"runtime/abi", "runtime/core", "runtime/format", "runtime/include", "runtime/options",
         "runtime/os", "runtime/sampler", "runtime/select"}}},
      {"runtime/frontends",
       {{"runtime/abi", "runtime/core", "runtime/format", "runtime/lifecycle", "runtime/options",
         "runtime/os", "runtime/select", "runtime/unwind"}}},
      {"runtime/stub", {{"runtime/abi", "runtime/include", "runtime/os"}}},
      {"runtime/entry",
       {{"runtime/os", "runtime/abi", "runtime/frontends", "runtime/lifecycle", "runtime/stub"}}},
      {"clang-plugin", {{"runtime/abi", "runtime/select"}, {kCxx, "llvm/"}}},
      {"tools/base", {{}, {kCxx, "absl/", "rapidjson/"}}},
      {"tools/recording", {{"runtime/format", "tools/base"}, {kCxx, "absl/", "zstd"}}},
      {"tools/symbols",
       {{"runtime/abi", "tools/base"},
        {kCxx, "absl/", "dwarf.h", "elfutils/", "gelf.h", "libelf.h", "zlib.h"}}},
      {"tools/profile",
       {{"runtime/format", "runtime/select", "tools/base", "tools/recording/warnings.h",
         "tools/recording/file_index.h", "tools/symbols/source_files.h"},
        {kCxx, "absl/"}}},
      {"tools/load",
       {{"runtime/format", "runtime/select", "tools/base", "tools/profile", "tools/recording",
         "tools/symbols"},
        {kCxx, "absl/"}}},
      {"tools/totals",
       {{"runtime/format", "tools/base", "tools/load", "tools/profile",
         "tools/recording/file_index.h"},
        {kCxx, "absl/"}}},
      {"tools/calls",
       {{"runtime/format", "tools/base", "tools/load", "tools/profile"}, {kCxx, "absl/"}}},
      {"tools/diff",
       {{"runtime/format", "tools/base", "tools/load", "tools/profile", "tools/recording",
         "tools/totals"},
        {kCxx, "absl/"}}},
      {"tools/report",
       {{"runtime/format", "tools/base", "tools/calls", "tools/diff", "tools/load", "tools/profile",
         "tools/recording/file_index.h", "tools/symbols/source_files.h", "tools/totals"},
        {kCxx, "absl/"}}},
      {"tools/export",
       {{"tools/base", "tools/load", "tools/profile", "tools/totals"},
        {kCxx, "absl/", "protozero/", "rapidjson/", "sqlite3.h", "zlib.h"}}},
      {"tools/page",
       {{"tools/base", "tools/calls", "tools/diff", "tools/load", "tools/profile",
         "tools/symbols/source_files.h", "tools/totals"},
        {kCxx, "absl/", "zlib.h"}}},
      {"tools/process", {{"runtime/abi", "tools/base"}, {kCxx, "absl/"}}},
      {"tools/compile",
       {{"runtime/abi", "runtime/select", "tools/base", "tools/process"}, {kCxx, "absl/"}}},
      {"tools/run",
       {{"runtime/abi", "runtime/format", "tools/base", "tools/process", "tools/recording"},
        {kCxx, "absl/"}}},
      {"tools/cli",
       {{"runtime/format", "runtime/options", "runtime/select", "tools/base", "tools/calls",
         "tools/compile", "tools/diff", "tools/export", "tools/load", "tools/page", "tools/process",
         "tools/profile", "tools/recording", "tools/report", "tools/run", "tools/symbols",
         "tools/totals"},
        {kCxx, "absl/", "CLI/"}}},
      {"packaging",
       {{"runtime/format", "tools/base", "tools/cli", "tools/compile", "tools/process"},
        {kCxx, "absl/"}}},
  };
  return layers;
}

bool IsUnder(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(folder + "/");
}

// True for a header that belongs to no library in the table: one of C or POSIX.
bool IsSystemHeader(const std::string& header) {
  for (const auto& [folder, layer] : Layers()) {
    for (const std::string& prefix : layer.outside) {
      if (header.starts_with(prefix)) return false;
    }
  }
  const size_t slash = header.find('/');
  const std::set<std::string> folders = {"asm", "gnu", "linux", "sys"};
  return header.ends_with(".h") &&
         (slash == std::string::npos || folders.contains(header.substr(0, slash)));
}

bool MayInclude(const std::string& file, const std::string& header) {
  const auto found =
      std::ranges::find_if(Layers(), [&](const auto& entry) { return IsUnder(file, entry.first); });
  if (found == Layers().end()) return false;
  const auto& [folder, layer] = *found;
  if (fs::is_regular_file(SourcePath(header))) {
    return IsUnder(header, folder) ||
           std::ranges::any_of(
               layer.project, [&](const std::string& allowed) { return IsUnder(header, allowed); });
  }
  // These need no library at link time.
  if (std::set<std::string>{"initializer_list", "new", "type_traits"}.contains(header)) return true;
  const bool is_cxx = header.find_first_of("./") == std::string::npos;
  // These wrap the runtime's code for the plugin and the tools, and are not linked into it.
  if (is_cxx && fs::path(file).stem().string().ends_with("_hosted")) return true;
  const std::string name = is_cxx ? kCxx : header;
  return IsSystemHeader(header) ||
         std::ranges::any_of(layer.outside,
                             [&](const std::string& prefix) { return name.starts_with(prefix); });
}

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

TEST(LayeringTest, EveryIncludeFollowsTheTable) {
  int checked = 0;
  for (const char* top : {"runtime", "clang-plugin", "tools", "packaging"}) {
    for (fs::recursive_directory_iterator entry(SourcePath(top)), end; entry != end; ++entry) {
      const fs::path& path = entry->path();
      if (path.filename() == "node_modules") entry.disable_recursion_pending();
      if (!std::set<fs::path>{".h", ".cc", ".S"}.contains(path.extension())) continue;
      const std::string file = path.string().substr(SourcePath("").size());
      for (const std::string& header : IncludesOf(path)) {
        EXPECT_TRUE(MayInclude(file, header)) << file << " may not include " << header;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 100);
}

TEST(LayeringTest, RefusesWhatTheTableLeavesOut) {
  EXPECT_FALSE(MayInclude("runtime/core/a.cc", "tools/base/errors.h"));
  EXPECT_FALSE(MayInclude("runtime/core/a.cc", "vector"));
  EXPECT_FALSE(MayInclude("tools/base/a.cc", "tools/process/words.h"));
  EXPECT_FALSE(MayInclude("tools/run/a.cc", "CLI/CLI.hpp"));
  EXPECT_FALSE(MayInclude("tools/report/a.cc", "zstd.h"));
  EXPECT_FALSE(MayInclude("tools/cli/a.cc", "tests/support/json.h"));
  EXPECT_FALSE(MayInclude("tools/unlisted/a.cc", "stdio.h"));
}

}  // namespace

}  // namespace callspan::test
