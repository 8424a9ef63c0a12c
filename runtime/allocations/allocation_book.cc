// SPDX-License-Identifier: Apache-2.0
#include "runtime/allocations/allocation_book.h"

#include "runtime/callers/quick_walk.h"
#include "runtime/os/hash.h"

namespace callspan::runtime {
namespace {

using format::SampleFrameKind;

constexpr size_t kFewestFramesInChunk = 8;
constexpr size_t kMostFramesInChunk = 4096;
// Stacks may outnumber frames once those are cut short.
constexpr size_t kMostRemembered = 1 << 20;

}  // namespace

AllocationBook* AllocationBook::Of(uint32_t tree) {
  AllocationBooks*& books = recording().allocations;
  if (books == nullptr && (books = state.arena.New<AllocationBooks>()) == nullptr) return nullptr;
  if (AllocationBook* const* known = books->by_tree.Find(tree)) return *known;
  auto* book = state.arena.New<AllocationBook>();
  if (book == nullptr || !books->by_tree.Add(state.arena, tree, book)) return nullptr;
  book->tree_ = tree;
  return book;
}

void AllocationBook::Remember(uint64_t key, AllocationFrame* frame) {
  // An unload has changed every stack's hash.
  if (unloads_ != UnloadCount() || remembered_count_ == kMostRemembered) {
    remembered_.Clear();
    remembered_count_ = 0;
    unloads_ = UnloadCount();
  }
  if (remembered_.Add(state.arena, key, frame)) ++remembered_count_;
}

bool AllocationBook::MakeRoom(Need need) {
  AllocationBooks& books = *recording().allocations;
  books.is_full |= books.frame_count >= state.options.max_paths;
  if (need == Need::kPaths && books.is_full) return false;
  if (!places_.Reserve(state.arena, frame_count_ + 1)) return false;
  if (chunk_frames_ < chunk_capacity_) return true;
  const size_t capacity = Min(
      Max<size_t>(books.is_full ? 0 : frame_count_ / 4, kFewestFramesInChunk), kMostFramesInChunk);
  format::ChunkHeader* chunk = recording().file.AllocateChunk(
      format::ChunkKind::kAllocations, capacity * sizeof(AllocationFrame), need, tree_);
  books.is_full |= chunk == nullptr;
  if (chunk == nullptr) return false;
  chunk_ = chunk;
  chunk_frames_ = 0;
  chunk_capacity_ = capacity;
  return true;
}

bool AllocationBook::Descend(Place& place, SampleFrameKind kind, Need need, uint32_t owner,
                             uint64_t address) {
  const uint64_t key =
      Mix(Mix(Mix(place.id, static_cast<uint64_t>(kind) << 32), uint64_t{owner} << 32), address) |
      1;
  if (const Place* known = places_.Find(key)) {
    place = *known;
    return true;
  }
  if (!MakeRoom(need)) return false;
  AllocationFrame* frame = PayloadOf<AllocationFrame>(chunk_) + chunk_frames_++;
  *frame = {++frame_count_, place.id, kind, owner, address, 0, 0};
  Publish(chunk_->used, chunk_frames_ * sizeof(*frame));
  ++recording().allocations->frame_count;
  place = {frame, frame_count_};
  return places_.Add(state.arena, key, place);
}

bool AllocationBook::Descend(Place& place, const StackFrame& code, Need need) {
  const uint32_t module =
      code.mapping != nullptr ? recording().modules.FileIdOfSampled(*code.mapping) : 0;
  return Descend(place, SampleFrameKind::kCode, need, module,
                 module != 0 ? code.address - code.mapping->bias : 0);
}

AllocationFrame* AllocationBook::FrameOf(const Node* node) {
  Place place = {};
  Descend(place, SampleFrameKind::kNode, Need::kTotals, 0, reinterpret_cast<uintptr_t>(node));
  return place.frame;
}

AllocationFrame* AllocationBook::FrameOf(const AllocatingStack& stack) {
  Place place = {};
  bool fits = stack.complete || Descend(place, SampleFrameKind::kTruncated, Need::kTotals);
  for (uint32_t i = stack.size; i-- > 0 && fits;)
    fits = Descend(place, stack.frames[i], Need::kPaths);
  if (fits && place.frame != nullptr) return place.frame;

  // The innermost frame may be `operator new`, which says nothing without its caller.
  constexpr uint32_t kKeptFrames = 2;
  recording().file.NoteAnomaly(format::Anomaly::kPathsFolded);
  place = {};
  fits = Descend(place, SampleFrameKind::kTruncated, Need::kTotals);
  for (uint32_t i = Min(stack.size, kKeptFrames); i-- > 0 && fits;)
    fits = Descend(place, stack.frames[i], Need::kTotals);
  return place.frame;
}

void AllocationBook::PrepareHasher() {
  if (hasher_ == nullptr) hasher_ = state.arena.New<StackHasher>();
}

void AllocationBook::ClearCounts() {
  places_.ForEach(
      [](uintptr_t, Place& place) { place.frame->allocations = place.frame->bytes = 0; });
}

void ClearAllocations() {
  if (recording().allocations == nullptr) return;
  recording().allocations->by_tree.ForEach([](uintptr_t, AllocationBook* book) {
    AssumeLocked();
    book->ClearCounts();
  });
}

}  // namespace callspan::runtime
