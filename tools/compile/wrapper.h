// SPDX-License-Identifier: Apache-2.0
// `callspan cc` and `callspan c++`.
#ifndef CALLSPAN_TOOLS_COMPILE_WRAPPER_H_
#define CALLSPAN_TOOLS_COMPILE_WRAPPER_H_

#include "absl/status/statusor.h"
#include "tools/compile/build_options.h"
#include "tools/process/words.h"

namespace callspan {

// Becomes the compiler where it can; else returns the compiler's exit status.
absl::StatusOr<int> RunCompiler(Language language, const Words& arguments,
                                void (*warn)(const std::string&));

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_WRAPPER_H_
