// SPDX-License-Identifier: Apache-2.0
// Which compiler runs, and with which front end.
#ifndef CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_
#define CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "tools/compile/build_options.h"
#include "tools/compile/own_instrumentation.h"
#include "tools/process/installation.h"

namespace callspan {

struct Compiler {
  std::string program;
  int clang_major = 0;           // Zero for GCC.
  std::string gcc_release = {};  // As Installation names it.

  bool is_clang() const { return clang_major != 0; }
};

struct Toolchain {
  Installation installation;
  BuildOptions options;
  Compiler compiler;
  Frontend frontend;
  OwnInstrumentation own = {};
  bool has_plugin = false;  // One was built for this compiler.

  // The project's own flag adds the hooks, so the wrapper adds none.
  bool uses_own_hooks() const { return frontend == Frontend::kFunctions && own.hooks; }
};

// The program name of the Clang that is best served by this installation's plugins.
std::string PreferredClang(Language language, const Installation& installation);

// The compiler that the options name, else a Clang that has a plugin, else the system's.
absl::StatusOr<Toolchain> ChooseToolchain(Language language, const BuildOptions& options,
                                          const OwnInstrumentation& own = {});

// What to tell a user who got the costly front end only because no plugin fits the compiler.
std::optional<std::string> FallbackNotice(const Toolchain& toolchain);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_
