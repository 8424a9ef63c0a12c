// SPDX-License-Identifier: Apache-2.0
#include "tools/driver/frontend_flags.h"

#include "tools/base/status_macros.h"

namespace callspan::driver {
namespace {

absl::Status RefuseSelectors(const BuildOptions& options) {
  if (options.include.empty() && options.exclude.empty()) return absl::OkStatus();
  return Error(
      "--callspan-include and --callspan-exclude need --callspan-frontend=pass: select "
      "with CALLSPAN_INCLUDE and CALLSPAN_EXCLUDE when the program runs");
}

}  // namespace

absl::StatusOr<Words> FunctionsCompileFlags(const Toolchain& toolchain) {
  RETURN_IF_ERROR(RefuseSelectors(toolchain.options));
  if (toolchain.compiler.is_clang()) return Words{"-finstrument-functions-after-inlining"};
  // GCC hooks functions before it inlines them, which would include every std::move.
  return Words{"-finstrument-functions",
               "-finstrument-functions-exclude-file-list=/usr/include/,/include/c++/,/lib/gcc/"};
}

Words FunctionsLinkFlags() {
  // The C library has empty hooks, which would win if it came first.
  return {"-Wl,-u,__cyg_profile_func_enter"};
}

absl::StatusOr<Words> XrayCompileFlags(const Toolchain& toolchain) {
  RETURN_IF_ERROR(RefuseSelectors(toolchain.options));
  // Given to the driver, -fxray-instrument would link XRay's runtime too.
  return Words{"-Xclang", "-fxray-instrument", "-Xclang", "-fxray-instruction-threshold=1"};
}

}  // namespace callspan::driver
