// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/toolchain.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "tools/base/status_macros.h"
#include "tools/process/process.h"
#include "tools/process/words.h"

namespace callspan {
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

// The word that follows `label`; empty if there is none.
std::string WordAfter(const std::string& text, const std::string& label) {
  const size_t at = text.find(label);
  if (at == std::string::npos) return "";
  const size_t start = at + label.size();
  return text.substr(start, text.find_first_of(" \n", start) - start);
}

// GCC translates what it says of itself.
absl::StatusOr<std::string> VersionInEnglish(const std::string& program) {
  const char* locale = std::getenv("LC_ALL");
  const std::string users_locale = locale != nullptr ? locale : "";
  setenv("LC_ALL", "C", 1);
  absl::StatusOr<std::string> version = CaptureOutput({program, "-v"});
  if (locale != nullptr) {
    setenv("LC_ALL", users_locale.c_str(), 1);
  } else {
    unsetenv("LC_ALL");
  }
  return version;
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
  const absl::StatusOr<std::string> version = VersionInEnglish(program);
  unsetenv(kProbing);
  RETURN_IF_ERROR(version.status());

  if (const std::string clang = WordAfter(*version, "clang version "); !clang.empty()) {
    return Compiler{program, std::atoi(clang.c_str())};
  }
  if (absl::StrContains(*version, "COLLECT_GCC=")) {
    return Compiler{program, 0,
                    absl::StrCat("gcc-", WordAfter(*version, "\ngcc version "), "-",
                                 WordAfter(*version, "\nTarget: "))};
  }
  return Error("'", program,
               "' is neither Clang nor GCC: name one with --callspan-compiler=PROGRAM",
               " (its -v says: ", version->substr(0, version->find('\n')), ")");
}

bool HasPlugin(const Installation& installation, const Compiler& compiler) {
  return compiler.is_clang()
             ? std::ranges::count(installation.ClangPluginVersions(), compiler.clang_major) != 0
             : std::ranges::count(installation.GccPluginReleases(), compiler.gcc_release) != 0;
}

absl::StatusOr<Compiler> DefaultCompiler(Language language, const BuildOptions& options,
                                         const Installation& installation) {
  absl::StatusOr<Compiler> clang = Identify(PreferredClang(language, installation));
  const bool needs_clang = options.frontend == Frontend::kXray;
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

// Sleds that the project adds itself serve as the probes: it may need them, and with the pass
// beside them each call would count twice.
Frontend DefaultFrontend(const Toolchain& toolchain) {
  const BuildOptions& options = toolchain.options;
  if (!options.lines.empty() || !options.values.empty()) return Frontend::kPass;
  if (!toolchain.compiler.is_clang()) {
    return toolchain.has_plugin || options.has_selectors() ? Frontend::kPass : Frontend::kFunctions;
  }
  if (toolchain.own.hooks && !toolchain.has_plugin) return Frontend::kFunctions;
  if (toolchain.own.sleds && RuntimePatchesSleds(options)) return Frontend::kXray;
  return toolchain.has_plugin ? Frontend::kPass : Frontend::kFunctions;
}

// What the user can do to get a plugin. A build tree has no callspan-add-plugin.
std::string PluginRemedy(const Toolchain& toolchain) {
  constexpr int kOldestGcc = 11;
  constexpr int kOldestClang = 14;
  const Compiler& compiler = toolchain.compiler;
  if (compiler.is_clang()
          ? compiler.clang_major < kOldestClang
          : std::atoi(WordAfter(compiler.gcc_release, "gcc-").c_str()) < kOldestGcc) {
    return absl::StrCat("use GCC ", kOldestGcc, " or Clang ", kOldestClang, ", or a later one");
  }
  const std::filesystem::path builder =
      std::filesystem::path(toolchain.installation.command).replace_filename("callspan-add-plugin");
  if (std::error_code unreadable; std::filesystem::exists(builder, unreadable)) {
    return absl::StrCat("run `", JoinForShell({builder, compiler.program}), "`");
  }
  return compiler.is_clang()
             ? absl::StrCat(
                   "install LLVM's headers, and build callspan with "
                   "-DCALLSPAN_LLVM_VERSIONS=",
                   compiler.clang_major)
             : absl::StrCat(
                   "install GCC's plugin headers (Debian: gcc-N-plugin-dev), and build "
                   "callspan with -DCALLSPAN_GCC_COMPILERS=",
                   compiler.program);
}

// Also names the compilers of its kind that have a plugin.
std::string NoPluginFits(const Toolchain& toolchain) {
  const Compiler& compiler = toolchain.compiler;
  const std::string others = compiler.is_clang()
                                 ? absl::StrJoin(toolchain.installation.ClangPluginVersions(), ", ")
                                 : absl::StrJoin(toolchain.installation.GccPluginReleases(), ", ");
  const std::string kind = compiler.is_clang() ? "Clang " : "";
  return absl::StrCat(
      compiler.program, " is ", kind,
      compiler.is_clang() ? absl::StrCat(compiler.clang_major) : compiler.gcc_release,
      ", and no plugin was built for it",
      others.empty() ? "" : absl::StrCat(" (there is one for ", kind, others, ")"));
}

absl::Status CheckFrontend(const Toolchain& toolchain) {
  const Compiler& compiler = toolchain.compiler;
  if (toolchain.frontend == Frontend::kXray && !compiler.is_clang()) {
    return Error(
        compiler.program,
        " is GCC, and the xray front end needs Clang: leave out --callspan-frontend, or use "
        "--callspan-compiler=clang");
  }
  if (toolchain.frontend != Frontend::kPass && !toolchain.options.lines.empty()) {
    return Error(
        "--callspan-lines needs --callspan-frontend=pass; with other builds, "
        "`callspan run --mode=sample` gives time by line");
  }
  if (toolchain.frontend != Frontend::kPass && !toolchain.options.values.empty())
    return Error("--callspan-values needs --callspan-frontend=pass");
  if (toolchain.frontend == Frontend::kPass && !toolchain.has_plugin) {
    return Error(NoPluginFits(toolchain),
                 ". The pass, selectors, lines and values need one: ", PluginRemedy(toolchain));
  }
  if (!compiler.is_clang() || toolchain.has_plugin) return absl::OkStatus();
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
  std::vector<int> versions = installation.ClangPluginVersions();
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
  Toolchain toolchain = {installation,    options, compiler,
                         Frontend::kPass, own,     HasPlugin(installation, compiler)};
  toolchain.frontend = options.frontend.value_or(DefaultFrontend(toolchain));
  RETURN_IF_ERROR(CheckFrontend(toolchain));
  return toolchain;
}

std::optional<std::string> FallbackNotice(const Toolchain& toolchain) {
  if (toolchain.frontend != Frontend::kFunctions || toolchain.options.frontend.has_value() ||
      toolchain.own.hooks) {
    return std::nullopt;
  }
  return absl::StrCat(NoPluginFits(toolchain),
                      ", so it uses -finstrument-functions, which costs far more. For the cheap "
                      "probes, ",
                      PluginRemedy(toolchain), "; --callspan-frontend=functions silences this");
}

}  // namespace callspan
