// SPDX-License-Identifier: Apache-2.0
// `callspan cc`, `callspan c++` and `callspan flags`.
#ifndef CALLSPAN_TOOLS_DRIVER_WRAPPER_H_
#define CALLSPAN_TOOLS_DRIVER_WRAPPER_H_

#include "absl/status/statusor.h"
#include "tools/driver/build_options.h"
#include "tools/driver/words.h"

namespace callspan::driver {

// Becomes the compiler where it can; else returns the compiler's exit status.
absl::StatusOr<int> RunCompiler(Language language, const Words& arguments);

// Flags that serve any compilation, or any link, wherever they stand on the command line.
absl::StatusOr<Words> PlainCompileFlags(const BuildOptions& options);
absl::StatusOr<Words> PlainLinkFlags(const BuildOptions& options);

}  // namespace callspan::driver

#endif  // CALLSPAN_TOOLS_DRIVER_WRAPPER_H_
