// SPDX-License-Identifier: Apache-2.0
#include "runtime/api/function_totals.h"

#include "runtime/core/recording.h"
#include "runtime/core/thread_tallies.h"
#include "runtime/functions/function_table.h"
#include "runtime/include/callspan/callspan.h"
#include "runtime/sampler/sampling.h"

namespace callspan::runtime::api {
namespace {

using format::SampleFrameKind;

constexpr uint32_t kAllEstimated = CALLSPAN_ESTIMATED_SELF | CALLSPAN_ESTIMATED_TOTAL;

// A node of a call tree, or a tallied call that a sample has seen under one.
struct Call {
  bool is_used;
  bool is_timed;
  uint32_t function;
  uint32_t owner;  // The function whose self time this is.
  Call* parent;
  Call* first_child;
  Call* next_sibling;
  Call* pool;  // The nearest timed call, which may be this one.
  uint64_t samples;
  uint64_t pool_samples;
  Times measured;  // Of the whole pool, in its timed call.
  Times total;     // At first, only its self time.
};

void Link(Call& call, Call& parent) {
  call.parent = &parent;
  call.next_sibling = parent.first_child;
  parent.first_child = &call;
}

// Statements and hidden calls are self time of their parent.
uint32_t OwnerOf(const Node* node) {
  while ((node->flags & (format::kNodeLine | format::kNodeHidden)) != 0) node = ParentOf(node);
  return node->function;
}

bool IsTimed(const Node* node) {
  return (node->flags & (format::kNodeCounted | format::kNodeTallied)) == 0;
}

// The calls of one tree, in the slots that their nodes have in the tree's own table.
struct TreeCalls {
  Call& operator[](const Node* node) const {
    size_t index = HashChild(node->parent, node->gate);
    while (tree->table->entries()[index & tree->table->mask] != node) ++index;
    return calls[index & tree->table->mask];
  }

  const CallTree* tree;
  Call* calls;
};

void AddNodes(const TreeCalls& calls, const PageArray<FunctionTotals>& functions) CALLSPAN_LOCKED {
  ForEachNode(*calls.tree, [&](const Node& node) {
    Call& call = calls[&node];
    call.is_used = true;
    call.is_timed = IsTimed(&node);
    call.function = node.function;
    call.owner = OwnerOf(&node);
    if (node.parent != 0) Link(call, calls[ParentOf(&node)]);
    // A parent comes before its children.
    call.pool = call.is_timed ? &call : call.parent->pool;
    const uint64_t wall_ns = TicksToNs(node.self_ticks);
    const uint64_t wait_ns = Min(node.wait_ns, wall_ns);
    const uint64_t preempted_ns = Min(node.preempted_ns, wait_ns);
    call.pool->measured += {wall_ns - wait_ns, preempted_ns, wait_ns - preempted_ns};
    if ((node.flags & format::kNodeHidden) == 0) functions[node.function].calls += node.calls;
  });
}

void AddTallies(const Thread& thread, const PageArray<FunctionTotals>& functions) {
  ForEachTally(thread, [&](uint32_t tally, uint64_t calls, bool shown) {
    if (!shown || calls == 0) return;
    FunctionTotals& function = functions[TalliedFunction(tally).entry().file_id];
    function.calls += calls;
    function.estimated = kAllEstimated;
  });
}

// `spare` has a Call for each frame. Samples in probes are left out, so the shares are those of the
// plain program.
bool AddSamples(const ArenaVector<SampleFrame*>& frames, const PageArray<TreeCalls>& trees,
                Call* spare) {
  struct Place {
    const TreeCalls* tree;
    Call* call;
  };
  const PageArray<Place> places(frames.size() + 1);
  if (!places.ok()) return false;
  for (const SampleFrame* frame : frames) {
    const Place& above = places[frame->parent];
    Call*& call = places[frame->id].call;
    if (frame->kind == SampleFrameKind::kThread) {
      places[frame->id].tree = &trees[frame->owner];
    } else if (frame->kind == SampleFrameKind::kNode) {
      call = &(*above.tree)[reinterpret_cast<const Node*>(frame->address)];
    } else if (frame->kind == SampleFrameKind::kFunction) {
      call = spare++;
      call->is_used = true;
      call->function = call->owner = frame->owner;
      call->pool = above.call->pool;
      Link(*call, *above.call);
    }
    if (call == nullptr) continue;
    call->samples += frame->samples[format::kRunning];
    call->pool->pool_samples += frame->samples[format::kRunning];
  }
  return true;
}

// No sample sees a blocked thread, so that time stays with the timed call.
void ShareOut(Call& call, const PageArray<FunctionTotals>& functions) {
  const Call& pool = *call.pool;
  if (call.is_timed) call.total = {0, 0, pool.measured.blocked_ns};
  if (pool.pool_samples != 0) {
    const auto share = [&](uint64_t ns) {
      return ns / pool.pool_samples * call.samples +
             ns % pool.pool_samples * call.samples / pool.pool_samples;
    };
    call.total += {share(pool.measured.running_ns), share(pool.measured.preempted_ns), 0};
  } else if (call.is_timed) {
    call.total = pool.measured;
  }
  functions[call.owner].self += call.total;
  if (call.is_timed) return;
  functions[call.function].estimated = kAllEstimated;
  functions[pool.owner].estimated |= CALLSPAN_ESTIMATED_SELF;
}

// A recursive function's total counts only its outermost calls.
void AddTotals(Call& root, const PageArray<FunctionTotals>& functions) {
  for (Call* call = &root; call != nullptr;) {
    if (Call* child = call->first_child) {
      call->first_child = child->next_sibling;
      ++functions[child->function].open_calls;
      call = child;
      continue;
    }
    if (call->parent != nullptr) {
      FunctionTotals& function = functions[call->function];
      if (--function.open_calls == 0) function.total += call->total;
      call->parent->total += call->total;
    }
    call = call->parent;
  }
}

}  // namespace

bool AddUpFunctions(const PageArray<FunctionTotals>& functions) {
  const ArenaVector<Thread*>& threads = recording().threads.all();
  const Sampling* sampling = recording().sampling;
  size_t call_count = sampling != nullptr ? sampling->store.frames().size() : 0;
  uint32_t last_tree = 0;
  for (const Thread* thread : threads) {
    call_count += thread->tree.table->mask + 1;
    last_tree = Max(last_tree, thread->tree.id);
  }
  const PageArray<Call> calls(call_count);
  const PageArray<TreeCalls> trees(last_tree + 1);
  if (!calls.ok() || !trees.ok()) return false;
  Call* spare = &calls[0];
  for (const Thread* thread : threads) {
    AddNodes(trees[thread->tree.id] = {&thread->tree, spare}, functions);
    AddTallies(*thread, functions);
    spare += thread->tree.table->mask + 1;
  }
  if (sampling != nullptr && !AddSamples(sampling->store.frames(), trees, spare)) return false;
  for (size_t i = 0; i < call_count; ++i) {
    if (calls[i].is_used) ShareOut(calls[i], functions);
  }
  for (const Thread* thread : threads)
    AddTotals(trees[thread->tree.id][thread->tree.root], functions);
  return true;
}

}  // namespace callspan::runtime::api
