// SPDX-License-Identifier: Apache-2.0
// Runs a test with each compiler that a plugin is built for.
#ifndef CALLSPAN_TESTS_PLUGINS_PLUGIN_FIXTURE_H_
#define CALLSPAN_TESTS_PLUGINS_PLUGIN_FIXTURE_H_

#include <cctype>
#include <string>
#include <string_view>

#include "tests/support/end_to_end.h"

#define CALLSPAN_PLUGIN_SUITE_OF(name, family)         \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(name); \
  INSTANTIATE_TEST_SUITE_P(Plugin, name, testing::ValuesIn(PluginCompilers(family)), NameOfCompiler)
#define CALLSPAN_PLUGIN_SUITE(name) CALLSPAN_PLUGIN_SUITE_OF(name, Family::kAny)

namespace callspan::test {

enum class Family { kAny, kClang, kGcc };

inline Strings PluginCompilers(Family family) {
  Strings compilers = {CALLSPAN_PLUGIN_COMPILERS};
  std::erase_if(compilers, [&](const std::string& compiler) {
    return family == (compiler.starts_with("clang-") ? Family::kGcc : Family::kClang);
  });
  return compilers;
}

inline std::string NameOfCompiler(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(info.param.rfind('/') + 1);
  std::erase_if(name, [](char c) { return std::isalnum(c) == 0; });
  return name;
}

class PluginFixture : public EndToEndTest, public testing::WithParamInterface<std::string> {
 protected:
  static bool IsClang() { return GetParam().starts_with("clang-"); }

  // One of LLVM's, in the version of this Clang.
  static std::string Tool(const std::string& name) {
    return name + GetParam().substr(GetParam().find('-'));
  }
  static std::string CompilerFor(const std::string& source) {
    std::string c = GetParam();
    if (source.ends_with(".c")) return c;
    return IsClang() ? Tool("clang++") : c.replace(c.rfind("gcc"), 3, "g++");
  }

  // Loads the plugin, with no help from the wrapper.
  std::string PluginFlag() const {
    const std::string prefix = IsClang() ? "-fpass-plugin=" : "-fplugin=";
    const std::string flags = Callspan({"flags", "--callspan-compiler=" + GetParam()}).out;
    const size_t start = flags.find(prefix);
    return flags.substr(start, flags.find(' ', start) - start);
  }

  std::string BuildFile(const std::string& source, const Strings& flags,
                        const std::string& output = "") const {
    return CompileFile(source, Strings{"--callspan-compiler=" + CompilerFor(source)} + flags,
                       output);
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

#endif  // CALLSPAN_TESTS_PLUGINS_PLUGIN_FIXTURE_H_
