// SPDX-License-Identifier: Apache-2.0
// One thread's allocation frames in the file. Only that thread finds, adds and counts in them.
#ifndef CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATION_BOOK_H_
#define CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATION_BOOK_H_

#include <stdint.h>

#include "runtime/allocations/allocating_stack.h"
#include "runtime/allocations/stack_hasher.h"
#include "runtime/core/recording.h"
#include "runtime/format/allocations.h"
#include "runtime/os/address_map.h"

namespace callspan::runtime {

using format::AllocationFrame;

class AllocationBook {
 public:
  // The book of a tree of this recording; null if there is no memory.
  static AllocationBook* Of(uint32_t tree) CALLSPAN_LOCKED;

  // `key` is a node's address or a stack's hash. Null if the frame must be looked for.
  [[gnu::always_inline]] AllocationFrame* Recall(uint64_t key) const {
    AllocationFrame* const* frame = remembered_.Find(key);
    return frame != nullptr ? *frame : nullptr;
  }
  void Remember(uint64_t key, AllocationFrame* frame) CALLSPAN_LOCKED;

  // These find or add frames, and give null if there is no room.
  AllocationFrame* FrameOf(const Node* node) CALLSPAN_LOCKED;
  // Once there are too many frames, a new stack keeps only its inner end.
  AllocationFrame* FrameOf(const AllocatingStack& stack) CALLSPAN_LOCKED;

  // Null until PrepareHasher has succeeded.
  StackHasher* hasher() const { return hasher_; }
  void PrepareHasher() CALLSPAN_LOCKED;

  void ClearCounts() CALLSPAN_LOCKED;

 private:
  // The file's pages may be lost, so what is needed to go on from a frame is kept here.
  struct Place {
    AllocationFrame* frame;
    uint32_t id;
  };

  bool MakeRoom(Need need) CALLSPAN_LOCKED;
  // These two move `place` to a child, or return false.
  bool Descend(Place& place, format::SampleFrameKind kind, Need need, uint32_t owner = 0,
               uint64_t address = 0) CALLSPAN_LOCKED;
  bool Descend(Place& place, const StackFrame& code, Need need) CALLSPAN_LOCKED;

  uint32_t tree_;
  uint32_t frame_count_;
  AddressMap<Place> places_;  // By a hash of the frame's parent and what it stands for.
  AddressMap<AllocationFrame*> remembered_;
  size_t remembered_count_;
  uint32_t unloads_;  // UnloadCount when `remembered_` was last cleared.
  StackHasher* hasher_;
  format::ChunkHeader* chunk_;
  size_t chunk_frames_;
  size_t chunk_capacity_;
};

// All that one recording keeps for allocations.
struct AllocationBooks {
  AddressMap<AllocationBook*> by_tree;
  size_t frame_count;
  bool is_full;
};

// For a drop.
void ClearAllocations() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ALLOCATIONS_ALLOCATION_BOOK_H_
