// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/tool_names.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <optional>

#include "absl/strings/match.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/compile/build_flags.h"
#include "tools/compile/toolchain.h"
#include "tools/compile/wrapper.h"
#include "tools/process/process.h"

namespace callspan {
namespace {

// TOOL in callspan-TOOL, or nothing.
std::string ToolOf(const std::string& program) {
  const std::string prefix = "callspan-";
  const std::string name = BaseName(program);
  const size_t start = name.rfind(prefix);
  return start == std::string::npos ? "" : name.substr(start + prefix.size());
}

bool HasAny(const std::string& tool, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names,
                             [&](const char* name) { return absl::StrContains(tool, name); });
}

// A tool's name may have a target before it and a version after it.
bool IsScanner(const std::string& tool) { return HasAny(tool, {"clang-scan-deps"}); }
bool IsArchiver(const std::string& tool) {
  return HasAny(tool, {"gcc-ar", "gcc-ranlib", "llvm-ar", "llvm-ranlib"});
}
bool IsDefaultCompiler(const std::string& tool) { return tool == "cc" || tool == "c++"; }
bool IsCompiler(const std::string& tool) {
  return IsDefaultCompiler(tool) || HasAny(tool, {"gcc", "g++", "gfortran", "clang"});
}

Language LanguageOf(const std::string& tool) {
  return absl::StrContains(tool, "++") ? Language::kCxx : Language::kC;
}

// The arguments with the option that the name stands for first, where the user's own overrides it.
absl::StatusOr<Words> WrapperArguments(const std::string& tool, const Words& arguments) {
  if (IsDefaultCompiler(tool)) return arguments;
  std::string compiler = tool;
  if (tool == "clang" || tool == "clang++") {
    ASSIGN_OR_RETURN(const Installation installation, Installation::Find());
    compiler = PreferredClang(LanguageOf(tool), installation);
  }
  Words words = {"--callspan-compiler=" + compiler};
  Append(words, arguments);
  return words;
}

// Debian's unnumbered llvm-ar may be too old for the objects of the Clang that the wrapper runs.
absl::StatusOr<std::string> FindCompanion(const std::string& tool, const std::string& compiler) {
  if (const std::optional<std::string> found = FindProgram(compiler)) {
    std::error_code absent;
    const std::string beside = std::filesystem::canonical(*found, absent).replace_filename(tool);
    if (FindProgram(beside)) return beside;
  }
  if (const std::optional<std::string> found = FindProgram(tool)) return *found;
  return Error("cannot find '", tool, "', which the build system asks for: install it");
}

// The scanner reads the compiler's command after `--` and never runs it, so it is given the command
// with the real compiler, and with what the wrapper adds for the preprocessor.
absl::StatusOr<Words> ScannerCommand(const std::string& tool, const Installation& installation,
                                     const Words& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  std::string compiler = PreferredClang(Language::kC, installation);
  Words command = arguments;
  if (arguments.end() - dashes >= 2 && IsCompiler(ToolOf(dashes[1]))) {
    const std::string wrapper = ToolOf(dashes[1]);
    ASSIGN_OR_RETURN(Words words, WrapperArguments(wrapper, {dashes + 2, arguments.end()}));
    ASSIGN_OR_RETURN(const BuildOptions options, TakeBuildOptions(words));
    ASSIGN_OR_RETURN(const Toolchain toolchain, ChooseToolchain(LanguageOf(wrapper), options));
    compiler = FindProgram(toolchain.compiler.program).value_or(toolchain.compiler.program);
    command = {arguments.begin(), dashes + 1};
    command.push_back(compiler);
    Append(command, PreprocessorFlags(toolchain));
    Append(command, words);
  }
  ASSIGN_OR_RETURN(const std::string scanner, FindCompanion(tool, compiler));
  command.insert(command.begin(), scanner);
  return command;
}

absl::StatusOr<Words> CompanionCommand(const std::string& tool, const Words& arguments) {
  ASSIGN_OR_RETURN(const Installation installation, Installation::Find());
  if (IsScanner(tool)) return ScannerCommand(tool, installation, arguments);
  const std::string compiler =
      tool.starts_with("llvm") ? PreferredClang(Language::kC, installation) : "gcc";
  ASSIGN_OR_RETURN(const std::string archiver, FindCompanion(tool, compiler));
  Words command = {archiver};
  Append(command, arguments);
  return command;
}

}  // namespace

bool IsToolName(const std::string& program) {
  const std::string tool = ToolOf(program);
  return IsScanner(tool) || IsArchiver(tool) || IsCompiler(tool);
}

absl::StatusOr<int> RunAsTool(const std::string& program, const Words& arguments,
                              void (*warn)(const std::string&)) {
  const std::string tool = ToolOf(program);
  if (IsScanner(tool) || IsArchiver(tool)) {
    ASSIGN_OR_RETURN(const Words command, CompanionCommand(tool, arguments));
    Exec(command);
    return SystemError("run", command[0]);
  }
  ASSIGN_OR_RETURN(const Words words, WrapperArguments(tool, arguments));
  return RunCompiler(LanguageOf(tool), words, warn);
}

}  // namespace callspan
