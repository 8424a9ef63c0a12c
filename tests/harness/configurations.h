// SPDX-License-Identifier: Apache-2.0
// The ways in which the hazard programs are built and run, and where they are known to fail.
#ifndef CALLSPAN_TESTS_HARNESS_CONFIGURATIONS_H_
#define CALLSPAN_TESTS_HARNESS_CONFIGURATIONS_H_

#include <string>
#include <vector>

#include "tests/harness/checks.h"
#include "tests/support/subprocess.h"

namespace callspan::test {

// One run of a built program. Its exit status is always checked.
struct Environment {
  std::string name;
  Strings variables = {};
  Selection selection = Selection::kAll;
  std::vector<Check> checks = {};
};

struct Compiler {
  std::string c;
  std::string cxx;
  Strings flags = {};
};

struct Machine {
  Strings provides;    // For the programs' `needs:` lines.
  Strings flags = {};  // For `callspan cc`.
  Strings emulator = {};
  std::string preload = {};  // The variable that loads the runtime into a program without probes.
};

// Each program is compiled once for a build, and then run in each of its environments.
struct Build {
  std::string name;
  std::string front_end;  // Empty for a build without callspan.
  Compiler compiler;
  Machine machine;
  Strings environments;
  Strings programs = {};  // File names without the extension. Empty for all.
};

// A fault that is not mended yet. The test fails if it no longer shows.
struct KnownFailure {
  std::string builds;  // This and the next two are regular expressions for whole names.
  std::string programs;
  std::string environments;
  std::string symptom;  // Every complaint must have a match of this regular expression.
  std::string cause;
};

// Throws if there is none of that name.
const Environment& EnvironmentNamed(const std::string& name);
std::vector<Build> Builds();
const std::vector<KnownFailure>& KnownFailures();

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_CONFIGURATIONS_H_
