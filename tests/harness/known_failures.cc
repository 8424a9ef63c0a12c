// SPDX-License-Identifier: Apache-2.0
#include <vector>

#include "tests/harness/configurations.h"

namespace callspan::test {

const std::vector<KnownFailure>& KnownFailures() {
  static const std::vector<KnownFailure> failures = {
      {".*functions_.*", "tail_call_loop", ".*", "signal 11",
       "The exit hook follows the last call, so a loop of tail calls overflows the stack."},
      {".*functions_gcc", "thread_cancellation_in_loop", ".*", "signal 6",
       "GCC calls the exit hook from a cleanup, so cancellation ends in std::terminate."},
      {"aarch64_pass_forking", "ways_to_die", ".*", "cpu == current_cpu",
       "qemu 7.2 aborts when a handler queues SIGBUS again with the details of its fault."},
  };
  return failures;
}

}  // namespace callspan::test
