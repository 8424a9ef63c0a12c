// SPDX-License-Identifier: Apache-2.0
// `cc`, `c++` and `flags`, which share their options.

#include <optional>

#include "absl/strings/str_cat.h"
#include "tools/base/errors.h"
#include "tools/base/output_file.h"
#include "tools/base/status_macros.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/compile/build_flags.h"
#include "tools/compile/wrapper.h"

namespace callspan::cli {
namespace {

// What a compiler exits with when it fails.
constexpr int kCompilerFailure = 1;

std::vector<Option> BuildOptionsHelp() {
  return {
      {"callspan-frontend",
       "NAME",
       "How probes are added (default: pass with Clang, functions with GCC)",
       {std::begin(driver::kFrontendNames), std::end(driver::kFrontendNames)}},
      {"callspan-compiler", "PROGRAM",
       "The compiler to run (default: a Clang that has a plugin, else GCC)"},
      {"callspan-include", "SELECTORS", "Add probes to these functions only"},
      {"callspan-exclude", "SELECTORS", "Add no probes to these functions"},
      {.name = "callspan-lines",
       .value_name = "SELECTORS",
       .help = "Add statement probes to these functions; with no value, to all",
       .value_is_optional = true},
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

Option LinkOption() {
  return {.name = "link",
          .value_name = "KIND",
          .help = "Print the flags for any link, or for one kind",
          .choices = {"executable", "shared"},
          .value_is_optional = true};
}

// Removes each `--NAME=VALUE`, and returns the last value.
std::optional<std::string> TakeValue(const std::string& name, driver::Words& words) {
  const std::string prefix = "--" + name + "=";
  std::optional<std::string> value;
  std::erase_if(words, [&](const std::string& word) {
    if (word.starts_with(prefix)) value = word.substr(prefix.size());
    return word.starts_with(prefix);
  });
  return value;
}

absl::StatusOr<driver::LinkKind> TakeLinkKind(driver::Words& words) {
  const bool any = std::erase(words, "--link") != 0;
  const std::optional<std::string> typed = TakeValue("link", words);
  if (!typed) return any ? driver::LinkKind::kEither : driver::LinkKind::kNone;
  ASSIGN_OR_RETURN(const std::string kind, CanonicalValue(LinkOption(), *typed));
  return kind == "shared" ? driver::LinkKind::kSharedLibrary : driver::LinkKind::kExecutable;
}

absl::StatusOr<int> RunFlags(const Arguments& arguments) {
  driver::Words words = arguments.operands();
  ASSIGN_OR_RETURN(const driver::LinkKind link, TakeLinkKind(words));
  const std::string out = TakeValue("out", words).value_or("-");
  ASSIGN_OR_RETURN(const driver::BuildOptions options, driver::TakeBuildOptions(words));
  if (!words.empty())
    return Error("unexpected argument '", words[0], "': see `callspan help flags`");
  ASSIGN_OR_RETURN(driver::Toolchain toolchain,
                   driver::ChooseToolchain(driver::Language::kC, options));
  driver::SelectorFiles files;
  driver::Words flags;
  if (link == driver::LinkKind::kNone) {
    ASSIGN_OR_RETURN(files, driver::SelectorFiles::Read(options));
    if (out != "-") RETURN_IF_ERROR(files.Pin(toolchain.options));
    ASSIGN_OR_RETURN(flags, driver::PlainCompileFlags(toolchain, files));
  } else {
    flags = driver::LinkFlags(toolchain, link);
  }
  RETURN_IF_ERROR(WriteTextFile(out, driver::JoinForShell(flags) + "\n"));
  if (out == "-") return kExitDone;
  driver::Words inputs = {toolchain.installation.command};
  driver::Append(inputs, files.paths);
  RETURN_IF_ERROR(WriteTextFile(out + ".d", driver::DependencyRule(out, inputs)));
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
          "serve any link. --link=executable also records the constructors of libraries, and "
          "--link=shared leaves the runtime out of the library.",
      .operands = Operands::kRaw,
      .options =
          std::vector<Option>{
              LinkOption(),
              {"out", "FILE",
               "Write a response file, and in FILE.d a Make rule for when it is stale"}} +
          BuildOptionsHelp(),
      .examples = {{"clang-19 $(callspan flags) -O2 -c app.c", "Compile"},
                   {"clang-19 app.o $(callspan flags --link) -o app", "Link"}},
      .run = RunFlags,
  };
}

}  // namespace callspan::cli
