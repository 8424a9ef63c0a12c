// SPDX-License-Identifier: Apache-2.0
// The open calls of stacks that no thread is running on: suspended fibers, and the schedulers that
// they interrupt. They belong to the process, since a fiber may go on in another thread. No event
// tells of a switch of stacks, so they are found by address.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SUSPENDED_CALLS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SUSPENDED_CALLS_H_

#include <stdint.h>

#include "runtime/frontends/shadow_stack/shadow_call.h"
#include "runtime/os/arch.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Calls on one stack, outermost first.
struct SuspendedCalls {
  SuspendedCalls* next;
  ShadowCall* calls;
  uint32_t count;
  uint32_t size_class;
};

// Filed by the stack pointer of the innermost call.
struct SuspendedTable {
  static constexpr uintptr_t kBuckets = 1 << 16;

  SuspendedCalls*& Bucket(uintptr_t address) { return buckets[address / kReach % kBuckets]; }

  SuspendedCalls* buckets[kBuckets];
};
[[gnu::visibility("hidden")]] extern constinit SuspendedTable* suspended_table;

inline bool MayBeSuspendedNear(uintptr_t position) {
  SuspendedTable* table = LoadShared(suspended_table);
  return table != nullptr && (LoadShared(table->Bucket(position - kReach)) != nullptr ||
                              LoadShared(table->Bucket(position)) != nullptr ||
                              LoadShared(table->Bucket(position + kReach)) != nullptr);
}

// Replaces those that were at the same addresses. Without memory, the calls are forgotten.
void Suspend(const ShadowCall* calls, uint32_t count) CALLSPAN_LOCKED;

// Removes and returns the calls that code at `position` is running under, if they are nearer than
// the frame at `nearest_base`. Forgets those that it finds to have ended.
SuspendedCalls* TakeSuspended(uintptr_t position, uintptr_t nearest_base) CALLSPAN_LOCKED;
void Release(SuspendedCalls* suspended) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SUSPENDED_CALLS_H_
