// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/shadow_stack/suspended_calls.h"

#include <string.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

// By size class: the capacity is that power of two.
SuspendedCalls* free_lists[33];

SuspendedCalls* Allocate(uint32_t count) CALLSPAN_LOCKED {
  uint32_t size_class = 0;
  while (uint64_t{1} << size_class < count) ++size_class;
  SuspendedCalls* suspended = free_lists[size_class];
  if (suspended != nullptr) {
    free_lists[size_class] = suspended->next;
    return suspended;
  }
  suspended = state.arena.New<SuspendedCalls>();
  if (suspended == nullptr) return nullptr;
  suspended->size_class = size_class;
  suspended->calls = state.arena.New<ShadowCall>(size_t{1} << size_class);
  return suspended->calls != nullptr ? suspended : nullptr;
}

// Calls `keep` for each that is filed near the address, and releases those for which it is false.
template <typename Keep>
void SiftNear(uintptr_t address, Keep keep) CALLSPAN_LOCKED {
  for (uintptr_t near = address - kReach; near != address + 2 * kReach; near += kReach) {
    for (SuspendedCalls** link = &suspended_table->Bucket(near); *link != nullptr;) {
      SuspendedCalls* suspended = *link;
      if (keep(*suspended)) {
        link = &suspended->next;
      } else {
        Publish(*link, suspended->next);
        Release(suspended);
      }
    }
  }
}

const ShadowCall& Innermost(const SuspendedCalls& suspended) {
  return suspended.calls[suspended.count - 1];
}

void Unlink(const SuspendedCalls* suspended) {
  SuspendedCalls** link = &suspended_table->Bucket(Innermost(*suspended).stack_pointer);
  while (*link != suspended) link = &(*link)->next;
  Publish(*link, suspended->next);
}

}  // namespace

constinit SuspendedTable* suspended_table = nullptr;

void Suspend(const ShadowCall* calls, uint32_t count) {
  if (suspended_table == nullptr) Publish(suspended_table, state.arena.New<SuspendedTable>());
  if (suspended_table == nullptr) return;
  const uintptr_t low = calls[count - 1].stack_pointer;
  SiftNear(low, [&](const SuspendedCalls& other) {
    return other.calls[0].base <= low || Innermost(other).stack_pointer >= calls[0].base;
  });
  SuspendedCalls* suspended = Allocate(count);
  if (suspended == nullptr) return;
  memcpy(suspended->calls, calls, count * sizeof(ShadowCall));
  suspended->count = count;
  suspended->next = suspended_table->Bucket(low);
  Publish(suspended_table->Bucket(low), suspended);
}

SuspendedCalls* TakeSuspended(uintptr_t position, uintptr_t nearest_base) {
  if (suspended_table == nullptr) return nullptr;
  SuspendedCalls* nearest = nullptr;
  SiftNear(position, [&](SuspendedCalls& suspended) {
    // Code that runs just above them has taken their place.
    if (position >= suspended.calls[0].base) return position - suspended.calls[0].base >= kReach;
    const ShadowCall* call = &Innermost(suspended);
    while (call->base <= position || (call->Reaches(position) && !call->IsMappedAndIntact())) {
      if (call-- == suspended.calls) return false;
    }
    if (!call->Reaches(position) || call->base >= nearest_base) return true;
    nearest = &suspended;
    nearest_base = call->base;
    return true;
  });
  if (nearest != nullptr) Unlink(nearest);
  return nearest;
}

void Release(SuspendedCalls* suspended) {
  suspended->next = free_lists[suspended->size_class];
  free_lists[suspended->size_class] = suspended;
}

}  // namespace callspan::runtime
