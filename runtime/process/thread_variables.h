// SPDX-License-Identifier: Apache-2.0
// The thread-local variables, which every event reads. They are kept small: a library that is
// loaded late must fit the loader's spare room for them.
#ifndef CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_
#define CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/abi/probes.h"
#include "runtime/format/node.h"

namespace callspan::runtime {

struct Thread;

// The cursor of a thread that has no tree.
[[gnu::visibility("hidden")]] extern constinit format::Node no_node;

struct ThreadVariables {
  format::Node* cursor = &no_node;  // The innermost open call. Never null.
  uint32_t admitted_gates = UINT32_MAX;
  uint32_t epoch = UINT32_MAX;  // Equals live.epoch when the thread is up to date.
  uint64_t last_ticks = 0;      // Time up to here has been charged to a node.
  uint64_t poll_ticks = 0;      // An exit after this takes a slow path, to do periodic work.
  char* events = nullptr;       // The timeline buffer.
  uint32_t events_size = 0;
  Thread* thread = nullptr;
};
static_assert(offsetof(ThreadVariables, admitted_gates) == abi::kAdmittedOffset);

[[gnu::visibility("hidden"),
  gnu::tls_model(
      "initial-exec")]] extern constinit __thread ThreadVariables local asm("callspan_local");

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_
