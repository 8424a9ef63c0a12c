// SPDX-License-Identifier: Apache-2.0
// Runs each program of tests/programs under each front end, in each mode.
#include <algorithm>
#include <cstdlib>
#include <string>
#include <tuple>

#include "tests/harness/call_trees.h"
#include "tests/harness/program.h"
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// One of the CALLSPAN_TEST_ variables, by which the trials vary the build.
std::string Setting(const std::string& name, const std::string& fallback = "") {
  const char* value = std::getenv(("CALLSPAN_TEST_" + name).c_str());
  return value != nullptr ? value : fallback;
}

struct FrontEnd {
  std::string name;
  std::string option;
  bool uses_gcc = false;
  bool keeps_tail_calls = false;
};

const FrontEnd kFrontEnds[] = {
    {.name = "pass", .option = "pass", .keeps_tail_calls = true},
    {.name = "functions_gcc", .option = "functions", .uses_gcc = true},
    {.name = "functions_clang", .option = "functions"},
    {.name = "xray", .option = "xray", .keeps_tail_calls = true},
};

void PrintTo(const FrontEnd& front_end, std::ostream* stream) { *stream << front_end.name; }

std::string Stem(const std::string& name) { return name.substr(0, name.rfind('.')); }

class ProgramTest : public EndToEndTest,
                    public testing::WithParamInterface<std::tuple<FrontEnd, std::string>> {
 protected:
  static const FrontEnd& front_end() { return std::get<0>(GetParam()); }
  static const std::string& name() { return std::get<1>(GetParam()); }

  static bool Has(const std::string& need) {
    if (need == "native") return Setting("TARGET").empty();
    if (need == "tail_calls") return front_end().keeps_tail_calls;
    if (need == "clang") return !front_end().uses_gcc;
    if (need != "x86_64") throw std::runtime_error("unknown need: " + need);
#ifdef __x86_64__
    return Has("native");
#else
    return false;
#endif
  }

  std::string Build(const Program& program) const {
    Strings inputs;
    for (const std::string& source : program.plugins) BuildLibrary(source);
    for (const std::string& source : program.libraries) inputs.push_back(BuildLibrary(source));
    for (const std::string& source : program.plain_sources) {
      inputs.push_back(Stem(source) + ".o");
      Succeed(Strings{Compiler(source), "-O2", "-fPIC", "-c", Support(source)} + TargetFlags());
    }
    return CompileFile(SourcePath("tests/programs/" + name()),
                       Flags(name(), front_end().option) + inputs + program.flags);
  }

  // Checks the behaviour, and returns the header with what the program added to it.
  Program Run(Program program, const std::string& executable, const std::string& mode) const {
    const Outcome outcome =
        Execute(Split(Setting("EMULATOR"), ' ') + Strings{executable},
                Strings{"CALLSPAN_MODE=" + mode, "CALLSPAN_OUT=" + dir().Path(mode) + "/"} +
                    program.variables);
    EXPECT_EQ(outcome.exit_code, program.exit_code) << outcome;
    EXPECT_EQ(outcome.signal, program.signal) << outcome;
    program.ReadHeader(outcome.out);
    return program;
  }

  static void CheckTree(const Program& expected, const Results& tree) {
    CallCounts calls = tree.CallsByName();
    for (const auto& [function, count] : expected.calls) {
      EXPECT_EQ(calls[function], count) << function;
    }
    for (const auto& [path, count] : expected.paths) {
      EXPECT_EQ(CallsEndingIn(tree, path), count) << path;
    }
  }

 private:
  static std::string Support(const std::string& source) {
    return SourcePath("tests/programs/support/" + source);
  }

  static std::string Compiler(const std::string& source) {
    const bool is_c = source.ends_with(".c");
    if (!front_end().uses_gcc) {
      return (is_c ? "clang-" : "clang++-") + Setting("CLANG", CALLSPAN_CLANG_VERSION);
    }
    return (Has("native") ? "" : Setting("TARGET") + "-") + (is_c ? "gcc" : "g++");
  }

  static Strings TargetFlags() {
    if (Has("native") || front_end().uses_gcc) return {};
    return {"--target=" + Setting("TARGET")};
  }

  static Strings Flags(const std::string& source, const std::string& option) {
    return Strings{"--callspan-compiler=" + Compiler(source), "--callspan-frontend=" + option,
                   "-O2"} +
           TargetFlags() + Split(Setting("FLAGS"), ' ');
  }

  std::string BuildLibrary(const std::string& source) const {
    return CompileFile(Support(source),
                       Flags(source, front_end().option) + Strings{"-shared", "-fPIC"},
                       Stem(source) + ".so");
  }
};

TEST_P(ProgramTest, RunsUnchangedAndIsCountedExactly) {
  Program program;
  program.ReadHeader(ReadFile(SourcePath("tests/programs/" + name())));
  for (const std::string& need : program.needs) {
    if (!Has(need)) GTEST_SKIP() << "needs " << need;
  }
  const std::string executable = Build(program);
  // Sampling does not use the probes, so one front end shows it all.
  const std::string modes =
      Setting("MODES", front_end().name == "pass" ? "time trace count sample" : "time trace count");
  for (const std::string& mode : Split(modes, ' ')) {
    SCOPED_TRACE("mode " + mode);
    const Program expected = Run(program, executable, mode);
    if (mode == "sample" || mode == "off") continue;
    const CallTrees trees = ReadCallTrees(dir().Path(mode));
    CheckTree(expected, trees.totals);
    if (mode != "trace") continue;
    SCOPED_TRACE("on the timeline");
    CheckTree(expected, trees.timeline.value_or(Results()));
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, ProgramTest,
                         testing::Combine(testing::ValuesIn(kFrontEnds),
                                          testing::ValuesIn(ListPrograms())),
                         [](const auto& info) {
                           return std::get<0>(info.param).name + "_" +
                                  Stem(std::get<1>(info.param));
                         });

}  // namespace
}  // namespace callspan::test
