// SPDX-License-Identifier: Apache-2.0
// Which compiler runs, and with which front end.
#ifndef CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_
#define CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/compile/build_options.h"
#include "tools/process/installation.h"

namespace callspan::driver {

struct Compiler {
  std::string program;
  int clang_major = 0;  // Zero for GCC.

  bool is_clang() const { return clang_major != 0; }
};

struct Toolchain {
  Installation installation;
  BuildOptions options;
  Compiler compiler;
  Frontend frontend;
};

// The compiler that the options name, else a Clang that has a plugin, else the system's.
absl::StatusOr<Toolchain> ChooseToolchain(Language language, const BuildOptions& options);

}  // namespace callspan::driver

#endif  // CALLSPAN_TOOLS_COMPILE_TOOLCHAIN_H_
