// SPDX-License-Identifier: Apache-2.0
#include "tools/compile/frontend_flags.h"

#include <span>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "plugin-policy/system_folders.h"
#include "tools/base/errors.h"
#include "tools/base/text.h"

namespace callspan {
namespace {

bool IsCxxDriver(const std::string& program) {
  const std::string name = BaseName(program);
  return absl::StrContains(name, "++") || absl::StrContains(name, "cxx");
}

std::string WithCommas(std::span<const std::string_view> folders) {
  return absl::StrJoin(Words(folders.begin(), folders.end()), ",");
}

// GCC hooks functions before it inlines them, which would include every std::move.
Words GccFlags(const std::string& program) {
  const std::string exclude =
      "-finstrument-functions-exclude-file-list=" + WithCommas(policy::kCompilerFolders) + ",";
  // In C, a function counts as being in the system header that declares it, wherever it is defined.
  if (!IsCxxDriver(program)) {
    return {"-finstrument-functions", exclude + WithCommas(policy::kCInlineFolders)};
  }
  // GCC 12 crashes on a tail call from one coroutine to another. A function with hooks makes no
  // other tail call, but for a jump to the exit hook.
  return {"-finstrument-functions", exclude + WithCommas(policy::kLibraryFolders),
          "-fno-optimize-sibling-calls"};
}

}  // namespace

absl::StatusOr<Words> FunctionsCompileFlags(const Toolchain& toolchain) {
  if (toolchain.compiler.is_clang()) {
    if (toolchain.own.hooks) return Words{};
    // A hook after inlining would lose its place to mcount.
    return Words{toolchain.own.mcount ? "-finstrument-functions"
                                      : "-finstrument-functions-after-inlining"};
  }
  if (!toolchain.options.has_selectors()) return GccFlags(toolchain.compiler.program);
  return Error(
      "with GCC, --callspan-include and --callspan-exclude need --callspan-frontend=pass: or "
      "select "
      "with CALLSPAN_INCLUDE and CALLSPAN_EXCLUDE when the program runs, or leave out source files "
      "with "
      "-finstrument-functions-exclude-file-list");
}

Words FunctionsLinkFlags() {
  // Pulls in the stub's hooks by a name that only they have. The C library has empty hooks, which
  // would win if it came first, and always under mold.
  return {"-Wl,-u,__callspan_function_enter"};
}

Words XrayCompileFlags() {
  // Given to the driver, -fxray-instrument would link XRay's runtime too.
  return {"-Xclang", "-fxray-instrument", "-Xclang", "-fxray-instruction-threshold=1"};
}

}  // namespace callspan
