// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/toolchain.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "tools/base/status_macros.h"
#include "tools/process/process.h"

namespace callspan::driver {
namespace {

// "gcc-12" becomes "g++-12", so that one --callspan-compiler serves both languages.
std::string DriverFor(Language language, const std::string& program) {
  const size_t name = program.rfind('/') + 1;
  if (language == Language::kC || program.find("++", name) != std::string::npos) return program;
  for (const auto& [c, cxx] :
       {std::pair<std::string, std::string>{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}}) {
    const size_t at = program.find(c, name);
    if (at == std::string::npos) continue;
    const std::string renamed = std::string(program).replace(at, c.size(), cxx);
    return FindProgram(renamed) ? renamed : program;
  }
  return program;
}

absl::StatusOr<Compiler> Identify(const std::string& program) {
  if (!FindProgram(program)) {
    return Error("cannot find the compiler '", program,
                 "': install it, or name another with --callspan-compiler=PROGRAM");
  }
  // The wrapper would otherwise call itself for ever when it is installed under the name `cc`.
  constexpr char kProbing[] = "_CALLSPAN_PROBING";
  if (std::getenv(kProbing) != nullptr) return Error("the compiler is the wrapper itself");
  setenv(kProbing, "1", 1);
  const absl::StatusOr<std::string> version = CaptureOutput({program, "-v"});
  unsetenv(kProbing);
  RETURN_IF_ERROR(version.status());

  constexpr absl::string_view kClang = "clang version ";
  if (const size_t at = version->find(kClang.data()); at != std::string::npos) {
    return Compiler{program, std::atoi(version->c_str() + at + kClang.size())};
  }
  if (absl::StrContains(*version, "COLLECT_GCC=")) return Compiler{program};
  return Error("'", program,
               "' is neither Clang nor GCC: name one with --callspan-compiler=PROGRAM",
               " (its -v says: ", version->substr(0, version->find('\n')), ")");
}

bool HasPlugin(const Installation& installation, const Compiler& compiler) {
  const std::vector<int> versions = installation.PluginVersions();
  return std::ranges::find(versions, compiler.clang_major) != versions.end();
}

absl::StatusOr<Compiler> DefaultCompiler(Language language, const BuildOptions& options,
                                         const Installation& installation) {
  std::vector<int> versions = installation.PluginVersions();
  std::ranges::stable_partition(versions,
                                [](int major) { return major == CALLSPAN_DEFAULT_CLANG; });
  const std::string clang = language == Language::kC ? "clang" : "clang++";
  // The name gives the version, which saves starting the compiler twice.
  for (const int major : versions) {
    const std::string program = absl::StrCat(clang, "-", major);
    if (FindProgram(program)) return Compiler{program, major};
  }
  absl::StatusOr<Compiler> unnumbered = Identify(clang);
  const bool needs_clang = options.frontend.value_or(Frontend::kFunctions) != Frontend::kFunctions;
  if (needs_clang || (unnumbered.ok() && HasPlugin(installation, *unnumbered))) return unnumbered;
  const absl::StatusOr<Compiler> gcc = Identify(language == Language::kC ? "gcc" : "g++");
  return gcc.ok() ? gcc : unnumbered;
}

absl::Status NoPluginError(const Installation& installation, const Compiler& compiler) {
  const std::vector<int> versions = installation.PluginVersions();
  const std::string remedy =
      versions.empty()
          ? "this installation has none: "
          : absl::StrCat("there is one for Clang ", absl::StrJoin(versions, ", "),
                         ": use --callspan-compiler=clang-", versions.front(), ", or ");
  return Error(compiler.program, " is Clang ", compiler.clang_major,
               ", and no plugin was built for it; ", remedy,
               "add --callspan-frontend=functions, or build callspan with the headers of LLVM ",
               compiler.clang_major);
}

absl::Status CheckFrontend(const Toolchain& toolchain) {
  const Compiler& compiler = toolchain.compiler;
  if (toolchain.frontend != Frontend::kFunctions && !compiler.is_clang()) {
    return Error(compiler.program,
                 " is GCC, and the pass and xray front ends need Clang: use "
                 "--callspan-frontend=functions, or --callspan-compiler=clang");
  }
  if (toolchain.frontend != Frontend::kPass && !toolchain.options.lines.empty()) {
    return Error(
        "--callspan-lines needs Clang and --callspan-frontend=pass; with other builds, "
        "`callspan run --mode=sample` gives time by line");
  }
  if (!compiler.is_clang() || HasPlugin(toolchain.installation, compiler)) return absl::OkStatus();
  if (toolchain.frontend == Frontend::kPass) return NoPluginError(toolchain.installation, compiler);
  if (toolchain.options.has_selectors()) {
    return Error(
        "--callspan-include and --callspan-exclude need a plugin, and none was built for Clang ",
        compiler.clang_major,
        ": select with CALLSPAN_INCLUDE and CALLSPAN_EXCLUDE when the program runs");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Toolchain> ChooseToolchain(Language language, const BuildOptions& options) {
  ASSIGN_OR_RETURN(const Installation installation, Installation::Find());
  ASSIGN_OR_RETURN(const Compiler compiler, options.compiler.empty()
                                                ? DefaultCompiler(language, options, installation)
                                                : Identify(DriverFor(language, options.compiler)));
  const Frontend usual = compiler.is_clang() ? Frontend::kPass : Frontend::kFunctions;
  Toolchain toolchain = {installation, options, compiler, options.frontend.value_or(usual)};
  RETURN_IF_ERROR(CheckFrontend(toolchain));
  return toolchain;
}

}  // namespace callspan::driver
