// SPDX-License-Identifier: Apache-2.0
#include "packaging/flag_files.h"

#include "absl/strings/str_join.h"
#include "tools/base/status_macros.h"
#include "tools/compile/build_flags.h"

namespace callspan::packaging {
namespace {

Toolchain ToolchainAt(const Installation& installation, const Compiler& compiler) {
  const bool has_plugin = compiler.is_clang() || !compiler.gcc_release.empty();
  return {.installation = installation,
          .options = {},
          .compiler = compiler,
          .frontend = has_plugin ? Frontend::kPass : Frontend::kFunctions,
          .has_plugin = has_plugin};
}

}  // namespace

absl::StatusOr<std::string> PkgConfigFile(const Compiler& compiler, const std::string& version) {
  const Toolchain toolchain =
      ToolchainAt({"${prefix}/lib/callspan", "${prefix}/include"}, compiler);
  ASSIGN_OR_RETURN(const Words compile, PlainCompileFlags(toolchain));
  Words link = LtoFlags(toolchain);
  Append(link, PlainLinkFlags(toolchain, LinkKind::kEither));
  return absl::StrCat("prefix=${pcfiledir}/../..\n\nName: callspan\n",
                      "Description: Probes and runtime of the callspan tracer, for ",
                      compiler.program, "\nVersion: ", version,
                      "\nCflags: ", absl::StrJoin(compile, " "),
                      "\nLibs: ", absl::StrJoin(link, " "), "\n");
}

absl::StatusOr<std::string> ClangConfigFile(int clang_major) {
  const Toolchain toolchain =
      ToolchainAt({"<CFGDIR>", "<CFGDIR>/../../include"}, {"clang", clang_major});
  // These come before the user's flags, so a -g there still wins.
  Words flags = LineTableFlags(toolchain);
  Append(flags, IncludeFlags(toolchain));
  ASSIGN_OR_RETURN(const Words probes, ProbeFlags(toolchain));
  const Words link = PlainLinkFlags(toolchain, LinkKind::kEither);
  return absl::StrCat(absl::StrJoin(flags, " "), "\n", absl::StrJoin(probes, " "), "\n",
                      absl::StrJoin(link, " "), "\n");
}

}  // namespace callspan::packaging
