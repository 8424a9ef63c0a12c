// SPDX-License-Identifier: Apache-2.0
// `cc`, `c++` and `flags`, which share their options.
#include <cstdio>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/driver/build_flags.h"
#include "tools/driver/wrapper.h"

namespace callspan::cli {
namespace {

// What a compiler exits with when it fails.
constexpr int kCompilerFailure = 1;

std::vector<Option> BuildOptionsHelp() {
  return {
      {"callspan-frontend",
       "NAME",
       "How probes are added (default: pass with Clang, functions with GCC)",
       {"pass", "functions", "xray"}},
      {"callspan-compiler", "PROGRAM",
       "The compiler to run (default: a Clang that has a plugin, else GCC)"},
      {"callspan-include", "SELECTORS", "Add probes to these functions only"},
      {"callspan-exclude", "SELECTORS", "Add no probes to these functions"},
      {"callspan-lines", "SELECTORS",
       "Add statement probes to these functions; with no value, to all"},
      {"callspan-runtime", "DIRECTORY", "Link the runtime in this folder, when cross-compiling"},
  };
}

Command CompilerCommand(driver::Language language) {
  const bool is_c = language == driver::Language::kC;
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
            return driver::RunCompiler(language, arguments.operands(), Say);
          },
      .failure_status = kCompilerFailure,
  };
}

driver::LinkKind TakeLinkKind(driver::Words& words) {
  if (std::erase(words, "--link=executable") != 0) return driver::LinkKind::kExecutable;
  if (std::erase(words, "--link=shared") != 0) return driver::LinkKind::kSharedLibrary;
  return std::erase(words, "--link") != 0 ? driver::LinkKind::kEither : driver::LinkKind::kNone;
}

absl::StatusOr<int> RunFlags(const Arguments& arguments) {
  driver::Words words = arguments.operands();
  const driver::LinkKind link = TakeLinkKind(words);
  ASSIGN_OR_RETURN(const driver::BuildOptions options, driver::TakeBuildOptions(words));
  if (!words.empty())
    return Error("unexpected argument '", words[0], "': see `callspan help flags`");
  ASSIGN_OR_RETURN(const driver::Toolchain toolchain,
                   driver::ChooseToolchain(driver::Language::kC, options));
  ASSIGN_OR_RETURN(const driver::Words flags, link == driver::LinkKind::kNone
                                                  ? driver::PlainCompileFlags(toolchain)
                                                  : driver::LinkFlags(toolchain, link));
  std::puts(driver::JoinForShell(flags).c_str());
  return kExitDone;
}

}  // namespace

Command CcCommand() { return CompilerCommand(driver::Language::kC); }
Command CxxCommand() { return CompilerCommand(driver::Language::kCxx); }

Command FlagsCommand() {
  return {
      .name = "flags",
      .summary = "Print the compiler's flags, for a build without the wrapper",
      .description =
          "The flags fit one compiler: name yours with --callspan-compiler.\n\nThose of --link "
          "serve any link. "
          "--link=executable also records the constructors of libraries, and --link=shared leaves "
          "the runtime out of the library.",
      .operands = Operands::kRaw,
      .options =
          std::vector<Option>{{"link", "", "Print the flags for linking"}} + BuildOptionsHelp(),
      .examples = {{"clang-19 $(callspan flags) -O2 -c app.c", "Compile"},
                   {"clang-19 app.o $(callspan flags --link) -o app", "Link"}},
      .run = RunFlags,
  };
}

}  // namespace callspan::cli
