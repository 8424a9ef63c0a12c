// SPDX-License-Identifier: Apache-2.0
#include "runtime/allocations/allocating_stack.h"

#include <sys/auxv.h>

#include "runtime/callers/careful_walk.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

using Result = QuickWalk::Result;

constinit AllocatingStack collected CALLSPAN_GUARDED = {};

bool IsProgramCode(uintptr_t address) {
  return address != 0 && !IsRuntimeCode(address) && ReturnSiteAt(address) == nullptr;
}

[[gnu::noinline]] bool CollectQuickly(const Site& site) CALLSPAN_LOCKED {
  collected.size = 0;
  MemoryReader memory;
  Mapping* mapping = nullptr;
  QuickWalk walk(site);
  Result result = Result::kFrame;
  for (uint32_t i = 0; i < StackWalk::kMaxFrames && result == Result::kFrame; ++i) {
    const uintptr_t address = walk.pc() - 1;
    result = walk.Next();
    if (result == Result::kUnknown) return false;
    if (!IsProgramCode(address)) continue;
    if (mapping == nullptr || address < mapping->start || address >= mapping->end)
      mapping = FindMapping(memory, address);
    collected.frames[collected.size++] = {mapping, address};
  }
  collected.complete = result == Result::kOutermost;
  return true;
}

[[gnu::noinline]] void CollectCarefully(const Site& site) CALLSPAN_LOCKED {
  collected.size = 0;
  CarefulWalk walk(site);
  bool has_caller = true;
  for (uint32_t i = 0; i < StackWalk::kMaxFrames && has_caller; ++i) {
    has_caller = walk.Next();
    if (IsProgramCode(walk.code().address)) collected.frames[collected.size++] = walk.code();
  }
  // The loader's entry code, which calls the libraries' constructors, has no unwind table.
  const Mapping* last = walk.code().mapping;
  collected.complete =
      walk.complete() || (!has_caller && last != nullptr && last->start == getauxval(AT_BASE));
}

}  // namespace

const AllocatingStack& CollectStack(const Site& site) {
  if (!CollectQuickly(site)) CollectCarefully(site);
  return collected;
}

}  // namespace callspan::runtime
