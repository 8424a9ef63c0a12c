// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/thread_stack.h"

namespace callspan {

void BoundByInnerFrames(std::vector<StackFrame>& frames) {
  std::optional<uint64_t> inner_ns;
  for (StackFrame& frame : frames) {
    if (inner_ns && (!frame.open_ns || (frame.lower_bound && *frame.open_ns < *inner_ns))) {
      frame.open_ns = inner_ns;
      frame.lower_bound = true;
    }
    inner_ns = frame.open_ns;
  }
}

}  // namespace callspan
