// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/kept_sessions.h"

#include <string.h>

#include "runtime/core/event_scan.h"
#include "runtime/core/process_state.h"
#include "runtime/core/recording_file.h"

namespace callspan::runtime {

struct SessionBlock {
  format::ChunkHeader* chunk;
  SessionBlock* next;
};

namespace {

using format::TimelineHeader;
using format::Unit;

constexpr size_t kBlockPayload = 2048 - sizeof(format::ChunkHeader);
constexpr size_t kBlockUnits = (kBlockPayload - sizeof(TimelineHeader)) / sizeof(Unit);

struct KeptSession {
  uint64_t wall_ns;
  SessionBlock* blocks;
};

struct Store {
  ArenaVector<KeptSession> heap;  // The quickest first.
  ArenaVector<SessionBlock*> all_blocks;
  SessionBlock* free_blocks = nullptr;
  uint64_t bar_ns = 0;  // A session must be slower than this to enter a full heap.
};
Store store;

void Swap(KeptSession& a, KeptSession& b) {
  const KeptSession old = a;
  a = b;
  b = old;
}

void RemoveQuickest() {
  ArenaVector<KeptSession>& heap = store.heap;
  FreeSessionBlocks(heap[0].blocks);
  heap[0] = heap.end()[-1];
  heap.Truncate(heap.size() - 1);
  for (size_t parent = 0, child = 1; child < heap.size(); parent = child, child = 2 * child + 1) {
    if (child + 1 < heap.size() && heap[child + 1].wall_ns < heap[child].wall_ns) ++child;
    if (heap[parent].wall_ns <= heap[child].wall_ns) break;
    Swap(heap[parent], heap[child]);
  }
}

SessionBlock* TakeBlock() {
  if (SessionBlock* block = store.free_blocks) {
    store.free_blocks = block->next;
    return block;
  }
  auto* chunk = AllocateChunk(format::ChunkKind::kTimeline, kBlockPayload, Need::kTimeline);
  auto* block = chunk != nullptr ? state.arena.New<SessionBlock>() : nullptr;
  if (block == nullptr || !store.all_blocks.Append(state.arena, block)) return nullptr;
  block->chunk = chunk;
  return block;
}

void FreeBlock(SessionBlock* block) {
  Publish(block->chunk->kind, format::ChunkKind::kFree);
  block->next = store.free_blocks;
  store.free_blocks = block;
}

}  // namespace

void ForgetKeptSessions() { store = {}; }

void DropKeptSessions() {
  store.heap.Truncate(0);
  store.free_blocks = nullptr;
  store.bar_ns = 0;
  for (SessionBlock* block : store.all_blocks) FreeBlock(block);
}

bool MayKeepSession(uint64_t wall_ns) {
  const options::Options& options = state.options;
  return wall_ns >
         (options.keep == format::Keep::kOver ? options.keep_amount : LoadShared(store.bar_ns));
}

bool MakeRoomForSession(uint64_t wall_ns) {
  if (!MayKeepSession(wall_ns)) return false;
  if (store.heap.size() != 0 && store.heap.size() >= state.options.keep_amount) RemoveQuickest();
  return true;
}

void KeepSession(uint64_t wall_ns, SessionBlock* blocks) {
  ArenaVector<KeptSession>& heap = store.heap;
  if (state.options.keep != format::Keep::kSlowest) return;
  if (!heap.Append(state.arena, {wall_ns, blocks})) return FreeSessionBlocks(blocks);
  for (size_t child = heap.size() - 1; child > 0; child = (child - 1) / 2) {
    KeptSession& parent = heap[(child - 1) / 2];
    if (parent.wall_ns <= heap[child].wall_ns) break;
    Swap(parent, heap[child]);
  }
  if (heap.size() >= state.options.keep_amount) Publish(store.bar_ns, heap[0].wall_ns);
}

void FreeSessionBlocks(SessionBlock* blocks) {
  while (blocks != nullptr) {
    SessionBlock* next = blocks->next;
    FreeBlock(blocks);
    blocks = next;
  }
}

bool StoreSessionPart(uint32_t tree, TimelineHeader* header, const Unit* units, size_t count,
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
