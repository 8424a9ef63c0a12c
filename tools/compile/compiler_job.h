// SPDX-License-Identifier: Apache-2.0
// What a GCC or Clang command line asks for. The wrapper adds only the flags that the job uses,
// since Clang warns of the others.
#ifndef CALLSPAN_TOOLS_COMPILE_COMPILER_JOB_H_
#define CALLSPAN_TOOLS_COMPILE_COMPILER_JOB_H_

#include <string>

#include "tools/process/words.h"

namespace callspan {

enum class LinkKind {
  kNone,  // Also a relocatable link (-r), whose output is linked again.
  kExecutable,
  kSharedLibrary,
  kEither,  // For `callspan flags --link`.
};

struct CompilerJob {
  bool compiles = false;      // An input is source code, or a form of it that can still get probes.
  bool preprocesses = false;  // One of those is C or C++, and not yet preprocessed.
  bool prints_line_markers = false;  // -E, without the options that leave them out.
  bool is_32_bit = false;
  bool has_link_input = false;
  LinkKind link = LinkKind::kNone;
  bool links_c_library = true;
  bool links_runtime = false;  // The flags of `callspan flags --link` are there already.
  std::string linker = "bfd";  // As -fuse-ld names it.
  std::string output;
};

CompilerJob ClassifyJob(const Words& expanded_words);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_COMPILER_JOB_H_
