// SPDX-License-Identifier: Apache-2.0
// The flags of the two front ends that the compilers bring: -finstrument-functions and XRay.
#ifndef CALLSPAN_TOOLS_COMPILE_FRONTEND_FLAGS_H_
#define CALLSPAN_TOOLS_COMPILE_FRONTEND_FLAGS_H_

#include "absl/status/statusor.h"
#include "tools/compile/toolchain.h"
#include "tools/process/words.h"

namespace callspan {

absl::StatusOr<Words> FunctionsCompileFlags(const Toolchain& toolchain);
Words FunctionsLinkFlags();

Words XrayCompileFlags();

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_FRONTEND_FLAGS_H_
