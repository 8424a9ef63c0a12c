// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/compiler_command.h"

#include <iterator>
#include <string>

#include "absl/strings/str_cat.h"
#include "tools/cli/terminal.h"

namespace callspan::cli {

// What a compiler exits with when it fails.
constexpr int kCompilerFailure = 1;

std::vector<Option> BuildOptionsHelp() {
  return {
      {"callspan-frontend",
       "NAME",
       "How probes are added (default: pass, or functions with a GCC that has no plugin)",
       {std::begin(kFrontendNames), std::end(kFrontendNames)}},
      {"callspan-compiler", "PROGRAM",
       "The compiler to run (default: a Clang that has a plugin, else GCC)"},
      {"callspan-include", "SELECTORS", "Add probes to these functions only"},
      {"callspan-exclude", "SELECTORS", "Add no probes to these functions"},
      {.name = "callspan-lines",
       .value_name = "SELECTORS",
       .help = "Add statement probes to these functions; with no value, to all",
       .value_is_optional = true},
      {.name = "callspan-values",
       .value_name = "SELECTORS",
       .help = "Let these functions, or with no value all, record their arguments and results",
       .value_is_optional = true},
      {"callspan-runtime", "DIRECTORY", "Link the runtime in this folder, when cross-compiling"},
  };
}

Command CompilerCommand(Language language) {
  const bool is_c = language == Language::kC;
  const std::string name = is_c ? "cc" : "c++";
  const std::string source = is_c ? "app.c" : "app.cc";
  return {
      .name = name,
      .summary = absl::StrCat("Compile and link ", is_c ? "C" : "C++", " with probes"),
      .description =
          "Runs the compiler with the given arguments, and adds the probes and the "
          "runtime. The program records nothing until it is asked to.\n\ncallspan-" +
          name + " is the same command as one word, for build systems.",
      .operands = Operands::kRaw,
      .operands_usage = "COMPILER-ARGUMENTS...",
      .options = BuildOptionsHelp(),
      .examples = {{"callspan " + name + " -O2 -g " + source + " -o app", "Build one program"},
                   {"CC=callspan-cc CXX=callspan-c++ cmake -B build", "Build a whole project"},
                   {"callspan " + name + " --callspan-compiler=gcc -O2 " + source, "Use GCC"}},
      .run =
          [language](const Arguments& arguments) {
            return RunCompiler(language, arguments.operands, Say);
          },
      .failure_status = kCompilerFailure,
  };
}

}  // namespace callspan::cli
