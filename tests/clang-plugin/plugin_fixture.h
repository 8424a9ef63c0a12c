// SPDX-License-Identifier: Apache-2.0
// Runs a test with each Clang that the plugin is built for.
#ifndef CALLSPAN_TESTS_CLANG_PLUGIN_PLUGIN_FIXTURE_H_
#define CALLSPAN_TESTS_CLANG_PLUGIN_PLUGIN_FIXTURE_H_

#include <string>
#include <string_view>

#include "tests/support/end_to_end.h"

#define CALLSPAN_PLUGIN_SUITE(name)                                               \
  INSTANTIATE_TEST_SUITE_P(Clang, name, testing::Values(CALLSPAN_CLANG_VERSIONS), \
                           testing::PrintToStringParamName())

namespace callspan::test {

class PluginFixture : public EndToEndTest, public testing::WithParamInterface<int> {
 protected:
  static std::string Tool(const std::string& name) {
    return name + "-" + std::to_string(GetParam());
  }
  static std::string ClangFor(const std::string& source) {
    return Tool(source.ends_with(".c") ? "clang" : "clang++");
  }
  static std::string Plugin() { return BuildPath(Tool("lib/callspan/callspan-clang") + ".so"); }

  std::string BuildFile(const std::string& source, const Strings& flags,
                        const std::string& output = "") const {
    return CompileFile(source, Strings{"--callspan-compiler=" + ClangFor(source)} + flags, output);
  }
  std::string Build(const std::string& name, std::string_view text, const Strings& flags,
                    const std::string& output = "") const {
    return BuildFile(dir().Write(name, text), flags, output);
  }

  // Records a program that must succeed.
  Outcome RecordSuccess(const Strings& arguments, const Strings& variables = {}) const {
    return Succeed(arguments, Strings{"CALLSPAN_OUT=" + dir().Path(kRecording)} + variables);
  }
  CallCounts PathsOf(const std::string& program, const Strings& variables = {}) const {
    RecordSuccess({program}, variables);
    return Tree().CallsByPath();
  }
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_CLANG_PLUGIN_PLUGIN_FIXTURE_H_
