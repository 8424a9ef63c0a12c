// SPDX-License-Identifier: Apache-2.0
// A private copy of the fixed fields of a chunk's nodes. If the file's pages are lost, the tree
// comes back from these with no figures, and so the probes that are under way can finish.
#ifndef CALLSPAN_RUNTIME_TREE_CHUNK_OUTLINE_H_
#define CALLSPAN_RUNTIME_TREE_CHUNK_OUTLINE_H_

#include <stdint.h>

#include "runtime/file/recording_file.h"
#include "runtime/functions/gate.h"

namespace callspan::runtime {

class ChunkOutline {
 public:
  bool Reserve(size_t count) CALLSPAN_LOCKED {
    nodes_ = state.arena.New<Fixed>(count);
    capacity_ = count;
    return nodes_ != nullptr;
  }

  bool full() const { return size_ == capacity_; }

  // Returns the node's index in the chunk.
  size_t Add(const Node& node) {
    nodes_[size_] = {node.parent,         node.gate,  node.function,  node.depth,
                     node.timeline_depth, node.flags, node.event_code};
    Publish(size_, size_ + 1);
    return size_ - 1;
  }

  Refill AsRefill() const { return {Write, this}; }

 private:
  struct Fixed {
    uint64_t parent;
    uint32_t gate;
    uint32_t function;
    uint32_t depth;
    uint32_t timeline_depth;
    uint16_t flags;
    uint16_t event_code;
  };

  static void Write(const void* source, format::ChunkHeader* chunk) {
    const auto& outline = *static_cast<const ChunkOutline*>(source);
    chunk->used = outline.size_ * sizeof(Node);
    for (size_t i = 0; i < outline.size_; ++i) {
      const Fixed& fixed = outline.nodes_[i];
      Node& node = PayloadOf<Node>(chunk)[i] = EmptyNode();
      node.parent = fixed.parent;
      node.gate = fixed.gate;
      node.function = fixed.function;
      node.depth = fixed.depth;
      node.timeline_depth = fixed.timeline_depth;
      node.flags = fixed.flags;
      node.event_code = fixed.event_code;
    }
  }

  Fixed* nodes_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TREE_CHUNK_OUTLINE_H_
