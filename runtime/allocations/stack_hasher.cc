// SPDX-License-Identifier: Apache-2.0
#include "runtime/allocations/stack_hasher.h"

#include "runtime/callers/quick_walk.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {

// Of the outermost `count` levels, those up to the innermost that has changed; zero if none has.
// Going outwards, it reads only slots of frames that are sure to be on the stack.
uint32_t StackHasher::CountUpToChange(uint32_t count) const {
  for (; count != 0; --count) {
    const KnownLevel& level = known_[count - 1];
    if (level.slot != nullptr && *level.slot != level.saved) break;
  }
  return count;
}

// Puts the walked levels under that many known ones.
uint64_t StackHasher::Keep(uint32_t known_count, uint32_t walked_count) {
  // A signal handler may leave this function by longjmp.
  known_count_ = 0;
  SignalFence();
  // After an unload, an address may be in other code.
  uint64_t hash = known_count != 0 ? known_[known_count - 1].hash : Mix(0, unloads_);
  while (walked_count != 0) {
    const Level& level = walked_[--walked_count];
    hash = Mix(hash, level.pc);
    known_[known_count++] = {level, level.slot != nullptr ? *level.slot : 0, hash};
  }
  SignalFence();
  known_count_ = known_count;
  return hash | 1;
}

uint64_t StackHasher::Hash(const Site& site) {
  if (const uint32_t unloads = UnloadCount(); unloads != unloads_) {
    known_count_ = 0;
    unloads_ = unloads;
  }
  uint32_t known = known_count_;
  QuickWalk walk(site);
  for (uint32_t walked = 1; walked <= kMaxFrames; ++walked) {
    walked_[walked - 1] = {walk.pc(), walk.frame(), walk.return_slot()};
    while (known != 0 && known_[known - 1].callee_frame < walk.frame()) --known;
    if (known != 0 && known_[known - 1].callee_frame == walk.frame() &&
        known_[known - 1].pc == walk.pc() && known - 1 + walked <= kMaxFrames) {
      const uint32_t up_to_change = CountUpToChange(known - 1);
      if (up_to_change == 0) return Keep(known - 1, walked);
      known = up_to_change - 1;
    }
    const QuickWalk::Result result = walk.Next();
    if (result == QuickWalk::Result::kUnknown) return 0;
    if (result == QuickWalk::Result::kOutermost) return Keep(0, walked);
  }
  // Levels that do not reach the outermost frame are no base for another stack.
  const uint64_t hash = Keep(0, kMaxFrames);
  known_count_ = 0;
  return hash;
}

}  // namespace callspan::runtime
