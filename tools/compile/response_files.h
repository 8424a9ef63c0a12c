// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_COMPILE_RESPONSE_FILES_H_
#define CALLSPAN_TOOLS_COMPILE_RESPONSE_FILES_H_

#include "absl/status/statusor.h"
#include "tools/process/words.h"

namespace callspan {

struct Expansion {
  Words words;
  bool read_a_pipe = false;  // So the compiler cannot read the same words again.
};

enum class Pipes : bool { kLeave, kRead };

// Replaces each @FILE with its words. One that cannot be read stays, as it does for the compilers.
absl::StatusOr<Expansion> ExpandResponseFiles(const Words& words, Pipes pipes);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_COMPILE_RESPONSE_FILES_H_
