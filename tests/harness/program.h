// SPDX-License-Identifier: Apache-2.0
// A program of tests/programs, as the comment at its top describes it. See the README there.
#ifndef CALLSPAN_TESTS_HARNESS_PROGRAM_H_
#define CALLSPAN_TESTS_HARNESS_PROGRAM_H_

#include <string>

#include "tests/support/results.h"
#include "tests/support/subprocess.h"

namespace callspan::test {

struct Program {
  // Adds what the `// key: value` lines at the start of the text say. Throws at an unknown key.
  void ReadHeader(const std::string& text);

  // The function to record under: that of the `root:` line, or else the first but main.
  std::string Root() const;

  Strings functions;  // Those of the `calls:` and `functions:` lines, in their order.
  std::string root;
  Strings started_by_root;
  Strings sampled;
  CallCounts calls;
  CallCounts paths;
  CallCounts library_calls;
  Strings flags;
  Strings variables;
  Strings needs;
  Strings plugins;
  Strings libraries;
  Strings plain_libraries;
  Strings plain_sources;
  int exit_code = 0;  // -1 with a signal.
  int signal = 0;
};

// The file names, sorted.
Strings ListPrograms();

Strings Split(const std::string& text, char separator);

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_HARNESS_PROGRAM_H_
