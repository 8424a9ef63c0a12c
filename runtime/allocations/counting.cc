// SPDX-License-Identifier: Apache-2.0
#include "runtime/allocations/counting.h"

#include "runtime/allocations/allocating_stack.h"
#include "runtime/allocations/allocation_book.h"
#include "runtime/core/call_path.h"
#include "runtime/core/slow_path.h"
#include "runtime/functions/selection.h"
#include "runtime/sampler/sampler.h"

namespace callspan::runtime {
namespace {

struct OwnBook {
  AllocationBook* book = nullptr;
  uint32_t epoch = UINT32_MAX;  // Equals live.epoch while the book is the one to count in.
  uint32_t allocations_by_stack = 0;
};
constinit __thread OwnBook own;

// Where no probe runs, nothing else would obey `callspan control` or keep the file's clock. Reading
// the clock would double the cost, so only a deadline has it read every time.
bool MustPoll() {
  constexpr uint32_t kAllocationsForReading = 64;
  if (ControlIsPending()) return true;
  return (++own.allocations_by_stack % kAllocationsForReading == 0 ||
          state.options.duration_ns != 0) &&
         PollIsDue(ReadTicks());
}

// `node` is null for an allocation that goes by its stack, here and below. Zero if that cannot be
// told from others without collecting it.
uint64_t KeyOf(const AllocationBook& book, const Node* node, const Site& site) {
  if (node != nullptr) return reinterpret_cast<uint64_t>(node);
  return book.hasher() != nullptr ? book.hasher()->Hash(site) : 0;
}

void Add(AllocationFrame& frame, size_t bytes) {
  AddInOneStep(frame.allocations, 1);
  AddInOneStep(frame.bytes, bytes);
}

AllocationFrame* FindFrame(AllocationBook& book, const Node* node,
                           const Site& site) CALLSPAN_LOCKED {
  if (node == nullptr) book.PrepareHasher();
  uint64_t key = KeyOf(book, node, site);
  if (AllocationFrame* known = key != 0 ? book.Recall(key) : nullptr) return known;
  AllocationFrame* frame = node != nullptr ? book.FrameOf(node) : book.FrameOf(CollectStack(site));
  if (key == 0) key = KeyOf(book, node, site);
  if (key != 0 && frame != nullptr && book.Recall(key) == nullptr) book.Remember(key, frame);
  return frame;
}

void CountInTree(uint32_t tree, const Node* node, const Site& site, size_t bytes) CALLSPAN_LOCKED {
  if (!IsRecording()) return;
  AllocationBook* book = AllocationBook::Of(tree);
  AllocationFrame* frame = book != nullptr ? FindFrame(*book, node, site) : nullptr;
  if (frame == nullptr) return recording().file.NoteAnomaly(format::Anomaly::kAllocationsLost);
  own.book = book;
  own.epoch = live.epoch;
  Add(*frame, bytes);
}

[[gnu::noinline]] void CountSlowly(const Node* node, const Site& site, size_t bytes) {
  if (IsSurelyPaused()) return;
  if (state.timed) {
    const SlowPath slow(true);
    const MutexLock lock(live.mutex);
    if (slow.thread() != nullptr) CountInTree(slow.thread()->tree.id, node, site, bytes);
  } else {
    const Exclusive exclusive;
    if (PollIsDue(ReadTicks())) state.callbacks.poll();
    if (const uint32_t tree = TreeOfSampledThread(); tree != 0)
      CountInTree(tree, node, site, bytes);
  }
}

}  // namespace

void CountAllocation(const Site& site, size_t bytes) {
  const Node* node = nullptr;
  if (state.timed && HasFunctions()) {
    node = CallPathAt(site);
    if (node == nullptr || (node->flags & kNodeIdle) != 0) return;
    if (node->parent == 0) node = nullptr;
  }
  if (own.epoch != LoadShared(live.epoch) || (node == nullptr && state.timed && MustPoll()))
    return CountSlowly(node, site, bytes);
  const uint64_t key = KeyOf(*own.book, node, site);
  AllocationFrame* frame = key != 0 ? own.book->Recall(key) : nullptr;
  if (frame == nullptr) return CountSlowly(node, site, bytes);
  Add(*frame, bytes);
}

}  // namespace callspan::runtime
