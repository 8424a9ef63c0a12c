// SPDX-License-Identifier: Apache-2.0
// Runs the programs of tests/programs in the configurations of configurations.cc.
#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <regex>
#include <string>
#include <vector>

#include "tests/harness/call_trees.h"
#include "tests/harness/configurations.h"
#include "tests/harness/expectation.h"
#include "tests/harness/program.h"
#include "tests/support/end_to_end.h"

namespace callspan::test {
namespace {

// The words of one of the CALLSPAN_TEST_ variables, by which the trials vary the tests.
Strings Setting(const std::string& name) {
  const char* value = std::getenv(("CALLSPAN_TEST_" + name).c_str());
  return Split(value != nullptr ? value : "", ' ');
}

std::string Stem(const std::string& name) { return name.substr(0, name.rfind('.')); }
bool Has(const Strings& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}
bool Matches(const std::string& name, const std::string& pattern) {
  return std::regex_match(name, std::regex(pattern));
}

struct Case {
  Build build;
  std::string file;
  Program header;
};

void PrintTo(const Case& test, std::ostream* stream) {
  *stream << test.build.name << "_" << Stem(test.file);
}

std::vector<Case> Cases() {
  std::vector<Case> cases;
  const std::vector<Build> builds = Builds();
  for (const std::string& file : ListPrograms()) {
    Program header;
    header.ReadHeader(ReadFile(SourcePath("tests/programs/" + file)));
    for (const Build& build : builds) {
      const bool is_chosen = build.programs.empty() || Has(build.programs, Stem(file)) ||
                             !Setting("EVERY_PROGRAM").empty();
      const auto is_met = [&](const std::string& need) {
        return Has(build.machine.provides, need);
      };
      if (is_chosen && std::ranges::all_of(header.needs, is_met)) {
        cases.push_back({build, file, header});
      }
    }
  }
  return cases;
}

class ProgramTest : public EndToEndTest, public testing::WithParamInterface<Case> {
 protected:
  static const Build& build() { return GetParam().build; }
  static const Program& header() { return GetParam().header; }

  std::string BuildProgram() const {
    Strings inputs;
    for (const std::string& source : header().plugins) BuildLibrary(source);
    for (const std::string& source : header().libraries) inputs.push_back(BuildLibrary(source));
    for (const std::string& source : header().plain_libraries)
      inputs.push_back(CompilePlain(Support(source), {"-shared", "-fPIC"}, Stem(source) + ".so"));
    for (const std::string& source : header().plain_sources) {
      inputs.push_back(CompilePlain(Support(source), {"-fPIC", "-c"}, Stem(source) + ".o"));
    }
    return CompileForBuild(SourcePath("tests/programs/" + GetParam().file), inputs + header().flags,
                           Stem(GetParam().file));
  }

  Strings ComplaintsIn(const Environment& environment, const std::string& executable) {
    const std::string recording = dir().Path(environment.name) + "/";
    const Strings preload =
        build().front_end.empty() ? Strings{build().machine.preload} : Strings{};
    const Outcome outcome =
        Execute(Setting("LAUNCHER") + build().machine.emulator + Strings{executable},
                Strings{"CALLSPAN_OUT=" + recording} + preload + environment.variables +
                    VariablesFor(environment.selection, header()) + header().variables);
    if (outcome.exit_code != header().exit_code || outcome.signal != header().signal) {
      return {"the program ended with " + testing::PrintToString(outcome)};
    }
    if (environment.checks.empty() || !Setting("BEHAVIOUR_ONLY").empty()) return {};
    Program as_run = header();
    as_run.ReadHeader(outcome.out);
    CallTrees trees;
    try {
      trees = ReadCallTrees(recording);
    } catch (const std::exception& error) {
      return {error.what()};
    }
    if (environment.name == "time") whole_ = trees.totals;
    const Expectation expected = Expect(environment.selection, header(), as_run, whole_);
    Strings complaints;
    for (const Check check : environment.checks) complaints = complaints + check(expected, trees);
    return complaints;
  }

  static const KnownFailure* KnownFailureIn(const std::string& environment) {
    for (const KnownFailure& known : KnownFailures()) {
      if (Matches(Stem(GetParam().file), known.programs) && Matches(build().name, known.builds) &&
          Matches(environment, known.environments)) {
        return &known;
      }
    }
    return nullptr;
  }

 private:
  static std::string Support(const std::string& source) {
    return SourcePath("tests/programs/support/" + source);
  }

  static std::string CompilerFor(const std::string& source) {
    return source.ends_with(".c") ? build().compiler.c : build().compiler.cxx;
  }

  std::string CompilePlain(const std::string& source, const Strings& flags,
                           const std::string& output) const {
    Succeed(Strings{CompilerFor(source), "-O2", source, "-o", output} + build().compiler.flags +
            flags);
    return dir().Path(output);
  }

  std::string CompileForBuild(const std::string& source, const Strings& flags,
                              const std::string& output) const {
    if (build().front_end.empty()) return CompilePlain(source, Setting("FLAGS") + flags, output);
    return CompileFile(source,
                       Strings{"--callspan-compiler=" + CompilerFor(source),
                               "--callspan-frontend=" + build().front_end, "-O2"} +
                           build().compiler.flags + build().machine.flags + Setting("FLAGS") +
                           flags,
                       output);
  }

  std::string BuildLibrary(const std::string& source) const {
    return CompileForBuild(Support(source), {"-shared", "-fPIC"}, Stem(source) + ".so");
  }

  Results whole_;  // Recorded in the environment `time`, which must come before `roots`.
};

TEST_P(ProgramTest, RunsUnchangedAndIsCountedExactly) {
  const std::string executable = BuildProgram();
  const Strings chosen = Setting("ENVIRONMENTS");
  for (const std::string& name : chosen.empty() ? build().environments : chosen) {
    const Strings complaints = ComplaintsIn(EnvironmentNamed(name), executable);
    const KnownFailure* known = KnownFailureIn(name);
    for (const std::string& complaint : complaints) {
      if (known != nullptr && std::regex_search(complaint, std::regex(known->symptom))) continue;
      ADD_FAILURE() << "in " << name << ": " << complaint;
    }
    if (known == nullptr) continue;
    EXPECT_FALSE(complaints.empty()) << name << " passes now: take it out of known_failures.cc";
    std::cout << "Known to fail in " << name << ": " << known->cause << "\n";
  }
}

INSTANTIATE_TEST_SUITE_P(Programs, ProgramTest, testing::ValuesIn(Cases()),
                         testing::PrintToStringParamName());

// A misspelt name in a table or in a `needs:` line would silently leave tests out.
TEST(ConfigurationsTest, NameOnlyWhatExists) {
  Strings programs;
  for (const std::string& file : ListPrograms()) {
    programs.push_back(Stem(file));
    Program header;
    header.ReadHeader(ReadFile(SourcePath("tests/programs/" + file)));
    for (const std::string& need : header.needs)
      EXPECT_TRUE(Has({"fork", "native", "x86_64"}, need)) << need;
  }
  for (const Build& build : Builds()) {
    for (const std::string& name : build.programs) EXPECT_TRUE(Has(programs, name)) << name;
  }
  for (const KnownFailure& known : KnownFailures()) {
    EXPECT_TRUE(std::ranges::any_of(programs, [&](const std::string& name) {
      return Matches(name, known.programs);
    })) << known.programs;
  }
}

}  // namespace
}  // namespace callspan::test
