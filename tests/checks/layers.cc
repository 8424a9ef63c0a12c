// SPDX-License-Identifier: Apache-2.0
// What each source folder may include: {folder, {{the project's}, {outside headers}}}.
#include "tests/checks/layers.h"

namespace callspan::test {

const Layers& ProjectLayers() {
  static const Layers layers = {
      {"runtime/abi", {{}}},
      {"runtime/format", {{}}},
      {"runtime/include/callspan", {{}}},
      {"runtime/os", {{}}},
      {"runtime/select", {{}, {"llvm/Demangle/"}}},
      {"runtime/options", {{"runtime/format", "runtime/select"}}},
      {"runtime/core",
       {{"runtime/abi", "runtime/format", "runtime/options", "runtime/os", "runtime/select"}}},
      {"runtime/unwind", {{"runtime/os"}}},
      {"runtime/sampler", {{"runtime/core", "runtime/format", "runtime/os", "runtime/unwind"}}},
      {"runtime/lifecycle",
       {{"runtime/abi", "runtime/core", "runtime/format", "runtime/include/callspan",
         "runtime/options", "runtime/os", "runtime/sampler", "runtime/select"}}},
      {"runtime/frontends",
       {{"runtime/abi", "runtime/core", "runtime/format", "runtime/lifecycle", "runtime/options",
         "runtime/os", "runtime/select", "runtime/unwind"}}},
      {"runtime/stub", {{"runtime/abi", "runtime/include/callspan", "runtime/os"}}},
      {"runtime/entry",
       {{"runtime/os", "runtime/abi", "runtime/frontends", "runtime/lifecycle", "runtime/stub"}}},
      {"clang-plugin", {{"runtime/abi", "runtime/select"}, {kCxx, "llvm/"}}},
      {"tools/base", {{"runtime/options"}, {kCxx, "absl/", "rapidjson/", "utf8proc.h"}}},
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
       {{"runtime/format", "runtime/select", "tools/base", "tools/load", "tools/profile",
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

const Cycles& ToleratedModuleCycles() {
  static const Cycles cycles = {
      {"runtime/core/function_table", "runtime/core/selection"},
      {"runtime/core/thread_state", "runtime/core/timeline"},
      {"runtime/frontends/instrument_functions", "runtime/frontends/pass_cost"},
      {"runtime/sampler/sample_handler", "runtime/sampler/watcher"},
      {"tools/diff/diff", "tools/diff/diff_causes", "tools/diff/diff_verdicts"},
      {"tools/export/event_tables", "tools/export/tables"},
      {"tools/load/path_filter", "tools/load/process_facts", "tools/load/source"},
      {"tools/load/span_matcher", "tools/load/spans"},
      {"tools/page/page", "tools/page/sections"},
      {"tools/recording/file_index", "tools/recording/liveness"},
  };
  return cycles;
}

}  // namespace callspan::test
