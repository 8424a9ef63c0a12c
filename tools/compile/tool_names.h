// SPDX-License-Identifier: Apache-2.0
// The command as one word, callspan-TOOL, through a link of that name. Build systems drop options
// from CC, and CMake looks for a compiler's companion tools under the compiler's own prefix.
#ifndef CALLSPAN_TOOLS_COMPILE_TOOL_NAMES_H_
#define CALLSPAN_TOOLS_COMPILE_TOOL_NAMES_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/process/words.h"

namespace callspan {

// Whether a program of this name or path stands for a compiler, an archiver or clang-scan-deps.
bool IsToolName(const std::string& program);

// Becomes that tool where it can; else returns its exit status.
absl::StatusOr<int> RunAsTool(const std::string& program, const Words& arguments,
                              void (*warn)(const std::string&));

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_TOOL_NAMES_H_
