// SPDX-License-Identifier: Apache-2.0
// Tells one thread's stacks apart by their return addresses, with signals unblocked.
//
// A stack mostly shares its outer frames with the one before. Checking that those are unchanged
// takes a load each, and is several times quicker than following them.
#ifndef CALLSPAN_RUNTIME_ALLOCATIONS_STACK_HASHER_H_
#define CALLSPAN_RUNTIME_ALLOCATIONS_STACK_HASHER_H_

#include <stdint.h>

#include "runtime/callers/site.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

// Begins as zeros. Stacks with equal hashes are taken to be equal: among a million, a collision has
// a chance of one in ten million.
class StackHasher {
 public:
  // Of the innermost StackWalk::kMaxFrames. It is odd, and so no node's address; or zero if the
  // stack has a frame that a QuickWalk cannot leave.
  uint64_t Hash(const Site& site);

 private:
  static constexpr uint32_t kMaxFrames = StackWalk::kMaxFrames;

  struct Level {
    uintptr_t pc;
    uintptr_t callee_frame;
    // Where the callee keeps `pc`. Null in the innermost level, and after a library call's thunk
    // there, which has only one caller.
    const uintptr_t* slot;
  };
  struct KnownLevel : Level {
    uintptr_t saved;  // What the slot held, which on AArch64 may be signed.
    uint64_t hash;    // From the outermost level to this one.
  };

  uint32_t CountUpToChange(uint32_t count) const;
  uint64_t Keep(uint32_t known_count, uint32_t walked_count);

  uint32_t unloads_;  // UnloadCount when the known levels were found.
  uint32_t known_count_;
  KnownLevel known_[kMaxFrames];  // The latest stack, outermost first.
  Level walked_[kMaxFrames];      // Innermost first.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ALLOCATIONS_STACK_HASHER_H_
