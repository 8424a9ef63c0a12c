// SPDX-License-Identifier: Apache-2.0
// A thread's tree of call paths. Finding a node is safe while a signal handler adds one; adding
// needs signals blocked.
#ifndef CALLSPAN_RUNTIME_TREE_CALL_TREE_H_
#define CALLSPAN_RUNTIME_TREE_CALL_TREE_H_

#include <stdint.h>

#include "runtime/file/recording_file.h"
#include "runtime/format/file.h"
#include "runtime/functions/called_functions.h"
#include "runtime/functions/gate.h"
#include "runtime/os/arch.h"
#include "runtime/os/hash.h"
#include "runtime/os/memory.h"
#include "runtime/tree/chunk_outline.h"

namespace callspan::runtime {

struct CallTree;

// Once the tree is full, an open call on a new path has one of these in place of a node. They
// form a stack, and what they measure goes to a caller-callee pair in the file.
struct OverflowFrame {
  Node node;
  Node* pair;
  OverflowFrame* deeper;
  const CallTree* owner;
};

// Open addressing, keyed by parent and gate. The entries follow it.
struct ChildTable {
  size_t mask;
  Node** entries() { return reinterpret_cast<Node**>(this + 1); }
};

struct CallTree {
  Node* root;
  ChildTable* table;
  size_t node_count;
  uint32_t id;
  ArenaVector<format::ChunkHeader*> chunks CALLSPAN_GUARDED;
  ChunkOutline* last_outline CALLSPAN_GUARDED;
  OverflowFrame* overflow;
  ArenaVector<const Node*> path;  // Room to turn a path around.
};

// The hooks' own look-up: the child that was last entered through the gate's slot.
inline Node* CachedChild(Node* parent, uint32_t gate) {
  const intptr_t distance = __atomic_load_n(&parent->slots[gate & kGateSlotMask], __ATOMIC_RELAXED);
  auto* child = reinterpret_cast<Node*>(reinterpret_cast<intptr_t>(parent) + 8 * distance);
  return child->gate == gate ? child : nullptr;
}

inline void CacheChildAt(Node* parent, const Node* child, uint32_t slot) {
  const intptr_t distance =
      (reinterpret_cast<intptr_t>(child) - reinterpret_cast<intptr_t>(parent)) / 8;
  if (distance == static_cast<int32_t>(distance)) {
    __atomic_store_n(&parent->slots[slot], distance, __ATOMIC_RELAXED);
  }
}

inline void CacheChild(Node* parent, const Node* child) {
  CacheChildAt(parent, child, child->gate & kGateSlotMask);
}

inline size_t HashChild(uint64_t parent, uint32_t gate) {
  return HashToBits(parent + (uint64_t{gate} << 20), 32);
}

inline Node* FindChild(const CallTree& tree, const Node* parent, uint32_t gate) {
  ChildTable* table = LoadShared(tree.table);
  const size_t mask = table->mask;
  const auto address = reinterpret_cast<uint64_t>(parent);
  for (size_t index = HashChild(address, gate);; ++index) {
    Node* node = LoadShared(table->entries()[index & mask]);
    if (node == nullptr || (node->gate == gate && node->parent == address)) return node;
  }
}

// The node in the file that holds the figures of `node`.
inline Node* FileNodeOf(Node* node) {
  return (node->flags & kNodeOverflow) != 0 ? reinterpret_cast<OverflowFrame*>(node)->pair : node;
}

// Adds the nodes of all the trees of one recording.
class Forest {
 public:
  Forest(RecordingFile& file, CalledFunctions& functions) : file_(file), functions_(functions) {}

  // Gives the tree its root. Returns false if there is no room.
  bool Plant(CallTree& tree, uint32_t id) CALLSPAN_LOCKED;

  // The node or overflow frame for a call under `parent`, which must be the cursor. Null if there
  // is no room.
  Node* FindOrAddChild(CallTree& tree, Node* parent, uint32_t gate);

 private:
  bool AddChunk(CallTree& tree, size_t nodes, Need need) CALLSPAN_LOCKED;
  Node* Store(CallTree& tree, const Node& node, Need need) CALLSPAN_LOCKED;
  Node* FindOrAddPair(CallTree& tree, Node* parent, const Node& like,
                      uint16_t flags) CALLSPAN_LOCKED;
  Node* PushOverflowFrame(CallTree& tree, Node* parent, const Node& node) CALLSPAN_LOCKED;
  Node* AddChild(CallTree& tree, Node* parent, uint32_t gate) CALLSPAN_LOCKED;

  RecordingFile& file_;
  CalledFunctions& functions_;
  ChunkOutline* unused_outline_ CALLSPAN_GUARDED = nullptr;  // Kept while the file has no room.
  size_t path_count_ CALLSPAN_GUARDED = 0;
  bool full_ CALLSPAN_GUARDED = false;
};

// False for a node of another thread or of a parent process.
bool Owns(const CallTree& tree, const Node* node);

template <typename Visit>
void ForEachNode(const CallTree& tree, Visit visit) CALLSPAN_LOCKED {
  for (format::ChunkHeader* chunk : tree.chunks) {
    Node* nodes = reinterpret_cast<Node*>(chunk + 1);
    const size_t count = LoadShared(chunk->used) / sizeof(Node);
    for (size_t i = 0; i < count; ++i) visit(nodes[i]);
  }
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TREE_CALL_TREE_H_
