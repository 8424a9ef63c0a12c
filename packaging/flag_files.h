// SPDX-License-Identifier: Apache-2.0
// The wrapper's flags as files that other tools read. Their paths are relative to the file, so a
// prefix can be moved.
#ifndef CALLSPAN_PACKAGING_FLAG_FILES_H_
#define CALLSPAN_PACKAGING_FLAG_FILES_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/compile/toolchain.h"

namespace callspan::packaging {

// A file in lib/pkgconfig: for that compiler's plugin, or with no version for
// -finstrument-functions.
absl::StatusOr<std::string> PkgConfigFile(const Compiler& compiler, const std::string& version);

// A file in lib/callspan, for `clang --config`.
absl::StatusOr<std::string> ClangConfigFile(int clang_major);

}  // namespace callspan::packaging

#endif  // CALLSPAN_PACKAGING_FLAG_FILES_H_
