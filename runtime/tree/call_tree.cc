// SPDX-License-Identifier: Apache-2.0
#include "runtime/tree/call_tree.h"

#include <sys/mman.h>

#include "runtime/file/recording_file.h"
#include "runtime/functions/function_table.h"
#include "runtime/os/syscalls.h"
#include "runtime/process/process_state.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {
namespace {

using format::kNodeCounted;
using format::kNodeFolded;
using format::kNodeHidden;
using format::kNodeLine;

constexpr size_t kFirstTableSize = 32;
constexpr size_t kFewestNodesInChunk = 8;
constexpr size_t kMostNodesInChunk = 4096;

void Insert(ChildTable* table, Node* node) {
  size_t index = HashChild(node->parent, node->gate);
  while (table->entries()[index & table->mask] != nullptr) ++index;
  Publish(table->entries()[index & table->mask], node);
}

bool MakeRoomInTable(CallTree& tree) CALLSPAN_LOCKED {
  ChildTable* old = tree.table;
  const size_t old_size = old == nullptr ? 0 : old->mask + 1;
  if (2 * (tree.node_count + 1) <= old_size) return true;
  const size_t size = Max(2 * old_size, kFirstTableSize);
  auto* table = static_cast<ChildTable*>(
      state.arena.AllocateTable(sizeof(ChildTable) + size * sizeof(Node*)));
  if (table == nullptr) return false;
  table->mask = size - 1;
  for (size_t i = 0; i < old_size; ++i) {
    if (old->entries()[i] != nullptr) Insert(table, old->entries()[i]);
  }
  Publish(tree.table, table);
  // An interrupted search may still read the old table. It will find zeros, and look again.
  if (old_size * sizeof(Node*) >= 4 * kMaxPageSize + (256 << 10)) {
    Syscall(SYS_madvise, old, old_size * sizeof(Node*), MADV_DONTNEED);
  }
  return true;
}

// Statements are nodes but not frames.
bool IsAtDepthLimit(const Node& node) {
  const uint32_t limit = state.options.depth;
  if (limit == 0 || node.depth < limit) return false;
  uint32_t frames = 0;
  for (const Node* up = &node; up->parent != 0; up = ParentOf(up)) {
    frames += (up->flags & kNodeLine) == 0 ? 1 : 0;
  }
  return frames >= limit;
}

Node ChildNode(const Node* parent, uint32_t gate, const format::FunctionRecord& record) {
  const uint32_t function = record.id;
  Node node = EmptyNode();
  node.gate = gate;
  node.function = function;
  node.parent = reinterpret_cast<uint64_t>(parent);
  node.depth = parent->depth + 1;
  if (record.kind == format::FunctionKind::kLine) node.flags = kNodeLine;
  if (record.kind == format::FunctionKind::kSpan) node.flags = kNodeSpan;
  if ((gate & kGateTimed) == 0) node.flags |= kNodeCounted;
  if (IsTallied(gate)) node.flags |= format::kNodeTallied;
  if ((parent->flags & format::kNodeTallied) != 0) node.flags |= kNodeUnderTallied;
  if ((gate & kGateOnFiber) != 0 || (parent->flags & kNodeOnFiber) != 0) node.flags |= kNodeOnFiber;
  if ((gate & kGateHidden) != 0) node.flags |= kNodeHidden | kNodeBarrier;
  if (IsAtDepthLimit(node)) node.flags |= kNodeBarrier;
  const bool shown = (node.flags & (kNodeLine | kNodeCounted | kNodeHidden)) == 0;
  if (shown && (parent->flags & kNodeIdle) != 0) node.flags |= kNodeSession;
  node.timeline_depth = parent->timeline_depth + (shown ? 1 : 0);
  if (function <= format::kMaxShortFunction) {
    node.event_code = static_cast<uint16_t>(function);
  } else if (state.has_timeline) {
    node.flags |= kNodeWide;
  }
  return node;
}

}  // namespace

constinit Node no_node = EmptyNode();

bool Forest::AddChunk(CallTree& tree, size_t nodes, Need need) {
  if (unused_outline_ == nullptr) unused_outline_ = state.arena.New<ChunkOutline>();
  if (unused_outline_ == nullptr || !tree.chunks.Reserve(state.arena)) return false;
  format::ChunkHeader* chunk = file_.AllocateChunk(format::ChunkKind::kNodes, nodes * sizeof(Node),
                                                   need, tree.id, unused_outline_->AsRefill());
  if (chunk == nullptr) return false;
  ChunkOutline* outline = unused_outline_;
  unused_outline_ = nullptr;
  if (!outline->Reserve(nodes)) return false;
  tree.chunks.AppendReserved(chunk);
  tree.last_outline = outline;
  return true;
}

Node* Forest::Store(CallTree& tree, const Node& node, Need need) {
  if (!MakeRoomInTable(tree)) return nullptr;
  if (tree.last_outline == nullptr || tree.last_outline->full()) {
    // The room that is left once the tree is full must also do for tallies, samples and records.
    const size_t usual =
        Min(Max(full_ ? 0 : tree.node_count / 4, kFewestNodesInChunk), kMostNodesInChunk);
    if (!AddChunk(tree, usual, need) && !AddChunk(tree, kFewestNodesInChunk, need)) return nullptr;
  }
  format::ChunkHeader* chunk = tree.chunks.end()[-1];
  const size_t index = tree.last_outline->Add(node);
  Node* stored = PayloadOf<Node>(chunk) + index;
  *stored = node;
  Publish(chunk->used, (index + 1) * sizeof(Node));
  Insert(tree.table, stored);
  ++tree.node_count;
  return stored;
}

// Pairs are keyed by gates without abi::kGateHooked, so that no call finds one as its node.
Node* Forest::FindOrAddPair(CallTree& tree, Node* parent, const Node& like, uint16_t flags) {
  const uint32_t key = like.gate & ~abi::kGateHooked;
  if (Node* found = FindChild(tree, parent, key)) return found;
  Node node = EmptyNode();
  node.gate = key;
  node.function = like.function;
  node.parent = reinterpret_cast<uint64_t>(parent);
  node.depth = parent->depth + 1;
  node.flags = kNodeFolded | flags;
  return Store(tree, node, Need::kTotals);
}

Node* Forest::PushOverflowFrame(CallTree& tree, Node* parent, const Node& node) {
  const Node* caller = (parent->flags & kNodeLine) != 0 ? ParentOf(parent) : parent;
  Node* pair = FindOrAddPair(tree, tree.root, *caller, 0);
  if (pair == nullptr) return nullptr;
  pair =
      FindOrAddPair(tree, pair, node,
                    node.flags & (kNodeLine | kNodeCounted | kNodeHidden | format::kNodeTallied));
  if (pair == nullptr) return nullptr;

  OverflowFrame*& frame = (parent->flags & kNodeOverflow) != 0
                              ? reinterpret_cast<OverflowFrame*>(parent)->deeper
                              : tree.overflow;
  if (frame == nullptr && (frame = state.arena.New<OverflowFrame>()) == nullptr) return nullptr;
  frame->node = node;
  frame->node.flags |= kNodeOverflow;
  frame->pair = pair;
  frame->owner = &tree;
  file_.NoteAnomaly(format::Anomaly::kPathsFolded);
  return &frame->node;
}

Node* Forest::AddChild(CallTree& tree, Node* parent, uint32_t gate) {
  const uint32_t function = functions_.FileIdOf(FunctionWithId(IdOf(gate)));
  if (function == 0) return nullptr;
  const Node node = ChildNode(parent, gate, *functions_[function].record);
  // Outermost calls have no caller to be paired with, and are no more than the functions.
  if (parent == tree.root) return Store(tree, node, Need::kTotals);
  if (!full_ && (parent->flags & kNodeOverflow) == 0) {
    Node* child = path_count_ < state.options.max_paths ? Store(tree, node, Need::kPaths) : nullptr;
    ++path_count_;
    if (child != nullptr) return child;
    full_ = true;
  }
  return PushOverflowFrame(tree, parent, node);
}

bool Forest::Plant(CallTree& tree, uint32_t id) {
  tree.id = id;
  Node root = EmptyNode();
  if (state.options.roots.is_set()) root.flags = kNodeIdle;
  tree.root = Store(tree, root, Need::kTotals);
  return tree.root != nullptr;
}

Node* Forest::FindOrAddChild(CallTree& tree, Node* parent, uint32_t gate) {
  if (Node* found = FindChild(tree, parent, gate)) return found;
  const MutexLock lock(live.mutex);
  return AddChild(tree, parent, gate);
}

bool Owns(const CallTree& tree, const Node* node) {
  if ((node->flags & kNodeOverflow) != 0) {
    return reinterpret_cast<const OverflowFrame*>(node)->owner == &tree;
  }
  return node == tree.root || FindChild(tree, ParentOf(node), node->gate) == node;
}

}  // namespace callspan::runtime
