// SPDX-License-Identifier: Apache-2.0
// The flags that put probes into a compilation, and the runtime into a link.
#ifndef CALLSPAN_TOOLS_COMPILE_BUILD_FLAGS_H_
#define CALLSPAN_TOOLS_COMPILE_BUILD_FLAGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/compile/compiler_job.h"
#include "tools/compile/selector_files.h"
#include "tools/compile/toolchain.h"
#include "tools/process/words.h"

namespace callspan {

Words IncludeFlags(const Toolchain& toolchain);

// Those, and the path by which the API runs the command.
Words PreprocessorFlags(const Toolchain& toolchain);

// The least debug information that gives files, lines and the names of inlined functions. Any
// later -g option overrides it.
Words LineTableFlags(const Toolchain& toolchain);

// The front end's flags. They need debug information beside them to give files and lines.
absl::StatusOr<Words> ProbeFlags(const Toolchain& toolchain, const SelectorFiles& files = {});

// All that a compilation needs, wherever on the command line it stands.
absl::StatusOr<Words> PlainCompileFlags(const Toolchain& toolchain,
                                        const SelectorFiles& files = {});

// GCC's plugin adds the probes after inlining, which under LTO is during the link.
Words LtoFlags(const Toolchain& toolchain);

Words LinkFlags(const Toolchain& toolchain, LinkKind kind);

// The libraries that, before glibc 2.34, hold what the stub and the runtime call. Since then they
// are empty. They go last, since a static program may ask for the whole of libpthread.a itself.
Words LibcPartFlags(LinkKind kind);

// All that a link without the wrapper needs, whether it has them before or after its objects.
Words PlainLinkFlags(const Toolchain& toolchain, LinkKind kind);

// Flags that link one of the runtime's files. Unlike a plain path, they are immune to -x.
Words RuntimeFileFlags(const Toolchain& toolchain, const std::string& name);

inline constexpr char kStubArchive[] = "libcallspan_stub.a";

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_BUILD_FLAGS_H_
