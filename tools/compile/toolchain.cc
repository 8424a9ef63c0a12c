// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/toolchain.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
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
  // A name such as clang-19 gives the version, which saves starting the compiler twice.
  absl::string_view digits = program;
  if (int major = 0;
      (absl::ConsumePrefix(&digits, "clang-") || absl::ConsumePrefix(&digits, "clang++-")) &&
      absl::SimpleAtoi(digits, &major)) {
    return Compiler{program, major};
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
  absl::StatusOr<Compiler> clang = Identify(PreferredClang(language, installation));
  const bool needs_clang = options.frontend.value_or(Frontend::kFunctions) != Frontend::kFunctions;
  if (needs_clang || (clang.ok() && HasPlugin(installation, *clang))) return clang;
  const absl::StatusOr<Compiler> gcc = Identify(language == Language::kC ? "gcc" : "g++");
  return gcc.ok() ? gcc : clang;
}

// Sleds are patched only on x86-64. Another runtime is for another CPU.
bool RuntimePatchesSleds([[maybe_unused]] const BuildOptions& options) {
#ifdef __x86_64__
  return options.runtime_dir.empty();
#else
  return false;
#endif
}

// Hooks or sleds that the project adds itself serve as the probes: it may need them, and with the
// pass beside them each call would count twice.
Frontend DefaultFrontend(const Compiler& compiler, const BuildOptions& options,
                         const OwnInstrumentation& own) {
  if (!compiler.is_clang()) return Frontend::kFunctions;
  if (!options.lines.empty()) return Frontend::kPass;
  if (own.hooks) return Frontend::kFunctions;
  return own.sleds && RuntimePatchesSleds(options) ? Frontend::kXray : Frontend::kPass;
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

std::string PreferredClang(Language language, const Installation& installation) {
  std::vector<int> versions = installation.PluginVersions();
  std::ranges::stable_partition(versions,
                                [](int major) { return major == CALLSPAN_DEFAULT_CLANG; });
  std::string clang = language == Language::kC ? "clang" : "clang++";
  for (const int major : versions) {
    std::string program = absl::StrCat(clang, "-", major);
    if (FindProgram(program)) return program;
  }
  return clang;
}

absl::StatusOr<Toolchain> ChooseToolchain(Language language, const BuildOptions& options,
                                          const OwnInstrumentation& own) {
  ASSIGN_OR_RETURN(const Installation installation, Installation::Find());
  ASSIGN_OR_RETURN(const Compiler compiler, options.compiler.empty()
                                                ? DefaultCompiler(language, options, installation)
                                                : Identify(DriverFor(language, options.compiler)));
  const Frontend frontend = options.frontend.value_or(DefaultFrontend(compiler, options, own));
  Toolchain toolchain = {installation, options, compiler, frontend, own};
  RETURN_IF_ERROR(CheckFrontend(toolchain));
  return toolchain;
}

}  // namespace callspan::driver
