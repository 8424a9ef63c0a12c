// SPDX-License-Identifier: Apache-2.0
#include "runtime/timeline/kept_sessions.h"

#include <string.h>

#include "runtime/timeline/event_scan.h"

namespace callspan::runtime {
namespace {

using format::TimelineHeader;
using format::Unit;

template <typename T>
void Swap(T& a, T& b) {
  const T old = a;
  a = b;
  b = old;
}

}  // namespace

SessionBlock* JoinBlocks(SessionBlock* first, SessionBlock* rest) {
  SessionBlock** end = &first;
  while (*end != nullptr) end = &(*end)->next;
  *end = rest;
  return first;
}

void KeptSessions::RemoveQuickest() {
  Free(heap_[0].blocks);
  heap_[0] = heap_.end()[-1];
  heap_.Truncate(heap_.size() - 1);
  for (size_t parent = 0, child = 1; child < heap_.size(); parent = child, child = 2 * child + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].wall_ns < heap_[child].wall_ns) ++child;
    if (heap_[parent].wall_ns <= heap_[child].wall_ns) break;
    Swap(heap_[parent], heap_[child]);
  }
}

SessionBlock* KeptSessions::TakeBlock() {
  if (SessionBlock* block = free_blocks_) {
    free_blocks_ = block->next;
    return block;
  }
  if (blocks_taken_ == all_blocks_->size()) {
    auto* chunk =
        file_->AllocateChunk(format::ChunkKind::kTimeline, kBlockPayload, Need::kTimeline);
    auto* block = chunk != nullptr ? state.arena.New<SessionBlock>() : nullptr;
    if (block == nullptr || !all_blocks_->Append(state.arena, block)) return nullptr;
    block->chunk = chunk;
  }
  return (*all_blocks_)[blocks_taken_++];
}

bool KeptSessions::MayKeep(uint64_t wall_ns) const {
  const options::Options& options = state.options;
  return wall_ns >
         (options.keep == format::Keep::kOver ? options.keep_amount : LoadShared(bar_ns_));
}

bool KeptSessions::MakeRoom(uint64_t wall_ns) {
  if (!MayKeep(wall_ns)) return false;
  if (heap_.size() != 0 && heap_.size() >= state.options.keep_amount) RemoveQuickest();
  return true;
}

void KeptSessions::Keep(uint64_t wall_ns, SessionBlock* blocks, uint64_t task) {
  if (state.options.keep != format::Keep::kSlowest) return;
  if (!heap_.Append(state.arena, {wall_ns, blocks, task})) return Free(blocks);
  for (size_t child = heap_.size() - 1; child > 0; child = (child - 1) / 2) {
    Session& parent = heap_[(child - 1) / 2];
    if (parent.wall_ns <= heap_[child].wall_ns) break;
    Swap(parent, heap_[child]);
  }
  if (heap_.size() >= state.options.keep_amount) Publish(bar_ns_, heap_[0].wall_ns);
}

void KeptSessions::Extend(uint64_t task, SessionBlock* blocks) {
  if (state.options.keep != format::Keep::kSlowest) return;
  for (Session& session : heap_) {
    if (session.task != task) continue;
    session.blocks = JoinBlocks(blocks, session.blocks);
    return;
  }
  Free(blocks);
}

void KeptSessions::Free(SessionBlock* blocks) {
  while (blocks != nullptr) {
    SessionBlock* next = blocks->next;
    Publish(blocks->chunk->kind, format::ChunkKind::kFree);
    blocks->next = free_blocks_;
    free_blocks_ = blocks;
    blocks = next;
  }
}

bool KeptSessions::StorePart(uint32_t tree, TimelineHeader* header, const Unit* units, size_t count,
                             SessionBlock** blocks) {
  const Unit* const end = units + count;
  do {
    const Unit* cut = units;
    uint64_t ticks = 0;
    while (cut != end) {
      const ScannedEvent event = ScanEvent(cut, end);
      if (static_cast<size_t>(event.end - units) > kBlockUnits) break;
      ticks += event.ticks;
      cut = event.end;
    }
    SessionBlock* block = TakeBlock();
    if (block == nullptr) return false;
    block->next = *blocks;
    *blocks = block;
    format::ChunkHeader* chunk = block->chunk;
    const size_t bytes = (cut - units) * sizeof(Unit);
    *PayloadOf<TimelineHeader>(chunk) = *header;
    memcpy(PayloadOf<TimelineHeader>(chunk) + 1, units, bytes);
    chunk->tree = tree;
    Publish(chunk->used, sizeof(*header) + bytes);
    Publish(chunk->kind, format::ChunkKind::kTimeline);

    ++header->sequence;
    header->start_ticks += ticks;
    header->flags |= format::kTimelineContinues;
    units = cut;
  } while (units != end);
  return true;
}

}  // namespace callspan::runtime
