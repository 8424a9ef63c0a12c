// SPDX-License-Identifier: Apache-2.0
#include "runtime/timeline/task_timeline.h"

#include <string.h>

#include "runtime/os/index_pool.h"

namespace callspan::runtime {
namespace {

struct Piece {
  char bytes[124];
  uint32_t next;
};

// A part is this and then its units, over as many pieces as they need.
struct HeldPart {
  format::TimelineHeader header;
  uint32_t tree;
  uint32_t count;
};

constexpr size_t kPieceBytes = sizeof(Piece::bytes);
constexpr size_t kMostHeldBytes = 256 << 20;
constinit IndexPool<Piece, kMostHeldBytes / sizeof(Piece)> pieces;

// A list is its first piece, and in the high half its last.
uint32_t FirstOf(uint64_t list) { return static_cast<uint32_t>(list); }
uint32_t LastOf(uint64_t list) { return static_cast<uint32_t>(list >> 32); }

void FreePieces(uint64_t list) {
  if (list != 0) pieces.GiveBack(FirstOf(list), LastOf(list));
}

// Returns the first piece of the next part.
uint32_t ReadPart(uint32_t index, HeldPart* part, format::Unit* units) {
  memcpy(part, pieces[index].bytes, sizeof(*part));
  auto* out = reinterpret_cast<char*>(units);
  size_t left = part->count * sizeof(format::Unit);
  size_t offset = sizeof(*part);
  do {
    const size_t bytes = Min(left, kPieceBytes - offset);
    memcpy(out, pieces[index].bytes + offset, bytes);
    out += bytes;
    left -= bytes;
    offset = 0;
    index = pieces[index].next;
  } while (left != 0);
  return index;
}

}  // namespace

bool TaskTimeline::IsFor(const TimelineStore& store) const {
  return LoadShared(store_) == &store && LoadShared(drops_) == store.drops();
}

void TaskTimeline::Follow(TimelineStore& store) {
  if (IsFor(store)) return;
  FreeHeld();
  blocks_ = nullptr;
  is_judged_ = is_kept_ = false;
  Publish(drops_, store.drops());
  Publish(store_, &store);
}

void TaskTimeline::FreeHeld() {
  if (__atomic_load_n(&held_, __ATOMIC_SEQ_CST) != 0)
    FreePieces(__atomic_exchange_n(&held_, 0, __ATOMIC_SEQ_CST));
}

bool TaskTimeline::Hold(TimelineStore& store, uint32_t tree, const format::TimelineHeader& header,
                        const format::Unit* units, size_t count) {
  if (!IsFor(store)) {
    const Exclusive exclusive;
    Follow(store);
  }
  const uint32_t first = pieces.Take();
  if (first == 0) return false;
  const HeldPart part = {header, tree, static_cast<uint32_t>(count)};
  __builtin_memcpy(pieces[first].bytes, &part, sizeof(part));
  const auto* in = reinterpret_cast<const char*>(units);
  size_t left = count * sizeof(format::Unit);
  uint32_t last = first;
  for (size_t offset = sizeof(part);; offset = 0) {
    const size_t bytes = Min(left, kPieceBytes - offset);
    memcpy(pieces[last].bytes + offset, in, bytes);
    in += bytes;
    left -= bytes;
    if (left == 0) break;
    const uint32_t next = pieces.Take();
    if (next == 0) {
      pieces.GiveBack(first, last);
      return false;
    }
    Publish(pieces[last].next, next);
    last = next;
  }
  uint64_t earlier = LoadShared(held_);
  uint64_t joined = 0;
  do {
    Publish(pieces[last].next, FirstOf(earlier));
    joined = uint64_t{earlier != 0 ? LastOf(earlier) : last} << 32 | first;
  } while (!__atomic_compare_exchange_n(&held_, &earlier, joined, true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST));
  return true;
}

void TaskTimeline::Adopt(TimelineStore& store, SessionBlock* blocks) {
  Follow(store);
  Publish(blocks_, JoinBlocks(blocks, blocks_));
}

void TaskTimeline::StoreHeld(TimelineStore& store) {
  // Too large for the program's stack. The lock guards it.
  static format::Unit units[KeptSessions::kBlockUnits];
  const uint64_t list = __atomic_exchange_n(&held_, 0, __ATOMIC_SEQ_CST);
  for (uint32_t index = FirstOf(list); index != 0;) {
    HeldPart part;
    index = ReadPart(index, &part, units);
    if (!store.kept().StorePart(part.tree, &part.header, units, part.count, &blocks_)) break;
  }
  FreePieces(list);
}

// Keeping the task may raise the bar to its own time, so `is_kept_` is set first and read last.
bool TaskTimeline::MayBeKept(const TimelineStore& store, uint64_t wall_ns) const {
  return store.kept().MayKeep(wall_ns) || LoadShared(is_kept_);
}

void TaskTimeline::Settle(TimelineStore& store, uint64_t task, uint64_t wall_ns) {
  if (!MayBeKept(store, wall_ns) && LoadShared(blocks_) == nullptr) return FreeHeld();
  const Exclusive exclusive;
  Follow(store);
  KeptSessions& kept = store.kept();
  if (!is_judged_) Publish(is_kept_, kept.MakeRoom(wall_ns));
  if (is_kept_) StoreHeld(store);
  if (!is_kept_) {
    kept.Free(blocks_);
  } else if (is_judged_) {
    kept.Extend(task, blocks_);
  } else {
    kept.Keep(wall_ns, blocks_, task);
  }
  is_judged_ = true;
  Publish(blocks_, nullptr);
}

void TaskTimeline::Preserve(TimelineStore& store) {
  Follow(store);
  StoreHeld(store);
  Publish(blocks_, nullptr);
}

void TaskTimeline::Clear(TimelineStore& store) {
  FreeHeld();
  if (blocks_ != nullptr && IsFor(store)) {
    const Exclusive exclusive;
    if (IsFor(store)) store.kept().Free(blocks_);
  }
  *this = {};
  store_ = &store;
  drops_ = store.drops();
}

}  // namespace callspan::runtime
