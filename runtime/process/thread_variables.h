// SPDX-License-Identifier: Apache-2.0
// The thread-local variables, which every event reads. They are kept small: a library that is
// loaded late must fit the loader's spare room for them.
#ifndef CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_
#define CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_

#include <stdint.h>

#include "runtime/format/node.h"

namespace callspan::runtime {

struct Thread;

// The cursor of a thread that has no tree.
[[gnu::visibility("hidden")]] extern constinit format::Node no_node;

// The timeline buffer of a thread that has none. No event can be claimed in it.
alignas(8) inline constinit char no_events[8] = {1, 1, 1, 1, 1, 1, 1, 1};

// See Tallies.
inline constexpr uint32_t kTallySizes = 4;

struct ThreadVariables {
  // For a recording that has ended: keeps the probes from skipping or tallying the thread's calls
  // in the next one, before a hook has brought it up to date. Another thread may call this.
  void CallHooksAgain() {
    __atomic_store_n(&admitted_gates, UINT32_MAX, __ATOMIC_RELAXED);
    for (uint64_t& word : tallies) __atomic_store_n(&word, 0, __ATOMIC_RELAXED);
  }

  format::Node* cursor = &no_node;  // The innermost open call. Never null.
  uint32_t admitted_gates =
      UINT32_MAX;               // A call whose gate has none of these bits is not recorded.
  uint32_t epoch = UINT32_MAX;  // Equals live.epoch when the thread is up to date.
  uint64_t last_ticks = 0;      // Time up to here has been charged to a node.
  uint64_t poll_ticks = 0;      // An exit after this takes a slow path, to do periodic work.
  char* events = no_events;     // The timeline buffer.
  uint32_t events_size = 0;
  int32_t credit = 0;  // The timed calls until the budget next looks at one.
  Thread* thread = nullptr;
  // What the fast paths have cost since the last slow path, which adds it to the OverheadRecord.
  uint64_t bookkeeping_ps = 0;
  uint64_t skipped_ps = 0;
  uint64_t tallies[kTallySizes] = {};  // As runtime/abi/probes.h describes; zero if there are none.
  uint64_t task =
      0;  // The id of the task that the thread works for. It outlasts a pause or a fork.
};

[[gnu::visibility("hidden"),
  gnu::tls_model(
      "initial-exec")]] extern constinit __thread ThreadVariables local asm("callspan_local");

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_PROCESS_THREAD_VARIABLES_H_
