// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_store.h"

#include "runtime/core/recording.h"
#include "runtime/modules/module_list.h"

namespace callspan::runtime {
namespace {

using format::ChunkHeader;
using format::SampleFrameKind;
using format::TimedSample;

constexpr size_t kSmallestChunk = 4 << 10;
constexpr size_t kLargestChunk = 256 << 10;
constexpr size_t kFirstTableSize = 2048;

struct Store {
  SampleFrame** table;  // Open addressing, at most half full.
  size_t table_size;
  uint32_t frame_count;
  ChunkHeader* frames;
  bool tree_full;
  ArenaVector<ChunkHeader*> log;
  size_t log_position;  // The chunk that is being filled.
  bool log_full;
};
constinit Store store = {};

size_t ChunkSizeAfter(size_t bytes) { return Min(Max(bytes / 4, kSmallestChunk), kLargestChunk); }

SampleFrame*& SlotOf(SampleFrame** table, size_t size, const SampleFrame& key) {
  const uint64_t mixed = key.address + (uint64_t{key.parent} << 24) + (uint64_t{key.owner} << 48);
  for (size_t index = mixed * 0x9e3779b97f4a7c15 >> 32;; ++index) {
    SampleFrame*& slot = table[index & (size - 1)];
    if (slot == nullptr || (slot->address == key.address && slot->parent == key.parent &&
                            slot->owner == key.owner && slot->kind == key.kind)) {
      return slot;
    }
  }
}

bool GrowTable() {
  const size_t size = Max(2 * store.table_size, kFirstTableSize);
  auto** table = static_cast<SampleFrame**>(MapPages(size * sizeof(void*)));
  if (table == nullptr) return false;
  for (size_t i = 0; i < store.table_size; ++i) {
    if (SampleFrame* frame = store.table[i]) SlotOf(table, size, *frame) = frame;
  }
  if (store.table != nullptr) UnmapPages(store.table, store.table_size * sizeof(void*));
  store.table = table;
  store.table_size = size;
  return true;
}

bool MakeRoom(Need need) {
  if (need == Need::kPaths && (store.tree_full || store.frame_count >= state.options.max_paths)) {
    return false;
  }
  if (2 * size_t{store.frame_count} >= store.table_size && !GrowTable()) return false;
  if (store.frames != nullptr && RoomIn(store.frames) >= sizeof(SampleFrame)) return true;
  const size_t size = store.tree_full ? kSmallestChunk / 4
                                      : ChunkSizeAfter(store.frame_count * sizeof(SampleFrame));
  store.frames = recording().file.AllocateChunk(format::ChunkKind::kSampleFrames, size, need);
  store.tree_full |= store.frames == nullptr;
  return store.frames != nullptr;
}

SampleFrame* Intern(const SampleFrame& key, Need need) {
  SampleFrame* frame =
      store.table == nullptr ? nullptr : SlotOf(store.table, store.table_size, key);
  if (frame != nullptr || !MakeRoom(need)) return frame;
  frame = reinterpret_cast<SampleFrame*>(PayloadOf(store.frames) + store.frames->used);
  *frame = key;
  frame->id = ++store.frame_count;
  Publish(store.frames->used, store.frames->used + sizeof(*frame));
  return SlotOf(store.table, store.table_size, key) = frame;
}

SampleFrame* Child(const SampleFrame* parent, SampleFrameKind kind, Need need, uint32_t owner = 0,
                   uint64_t address = 0) {
  return parent == nullptr ? nullptr : Intern({0, parent->id, kind, owner, address, {}}, need);
}

SampleFrame* CodeChild(const SampleFrame* parent, const StackFrame& code, Need need) {
  const uint32_t module =
      code.mapping != nullptr ? recording().modules.FileIdOf(*code.mapping->module) : 0;
  return Child(parent, SampleFrameKind::kCode, need, module,
               module != 0 ? code.address - code.mapping->bias : 0);
}

TimedSample* Log(const TimedSample& sample) {
  if (store.log_position < store.log.size() &&
      RoomIn(store.log[store.log_position]) < sizeof(sample)) {
    ++store.log_position;
  }
  if (store.log_position == store.log.size()) {
    if (store.log_full) return nullptr;
    ChunkHeader* chunk = recording().file.AllocateChunk(
        format::ChunkKind::kSamples, ChunkSizeAfter(store.log.size() * 4 * kSmallestChunk),
        Need::kTimeline);
    store.log_full = chunk == nullptr || !store.log.Append(state.arena, chunk);
    if (store.log_full) return nullptr;
  }
  ChunkHeader* chunk = store.log[store.log_position];
  auto* entry = reinterpret_cast<TimedSample*>(PayloadOf(chunk) + chunk->used);
  *entry = sample;
  Publish(chunk->used, chunk->used + sizeof(sample));
  return entry;
}

}  // namespace

SampleFrame* ThreadFrame(uint32_t tree) {
  return Intern({0, 0, SampleFrameKind::kThread, tree, 0, {}}, Need::kTotals);
}

SampleFrame* UnsampledFrame(SampleFrame* thread) {
  return Child(thread, SampleFrameKind::kUnsampled, Need::kTotals);
}

SampleFrame* StackFrameOf(SampleFrame* thread, const StackWalk& walk) {
  SampleFrame* frame =
      walk.complete() ? thread : Child(thread, SampleFrameKind::kTruncated, Need::kTotals);
  for (uint32_t i = walk.size(); i-- > 0 && frame != nullptr;) {
    frame = CodeChild(frame, walk.frames()[i], Need::kPaths);
  }
  if (!walk.complete() || frame == nullptr)
    recording().file.NoteAnomaly(format::Anomaly::kStacksTruncated);
  if (frame != nullptr || walk.size() == 0) return frame;
  return CodeChild(Child(thread, SampleFrameKind::kTruncated, Need::kTotals), walk.frames()[0],
                   Need::kTotals);
}

SampleFrame* NodeFrame(SampleFrame* thread, const void* node) {
  return Child(thread, SampleFrameKind::kNode, Need::kTotals, 0, reinterpret_cast<uintptr_t>(node));
}

SampleFrame* ProbeFrame(SampleFrame* node) {
  return Child(node, SampleFrameKind::kProbe, Need::kTotals);
}

SampleFrame* TalliedFrame(SampleFrame* node, const ArenaVector<FoundCall>& calls) {
  const auto child = [](SampleFrame* parent, const FoundCall& call, Need need) {
    const uint32_t function = recording().functions.FileIdOf(FunctionWithId(IdOf(call.gate)));
    return function != 0 ? Child(parent, SampleFrameKind::kFunction, need, function) : nullptr;
  };
  SampleFrame* frame = node;
  for (size_t i = calls.size(); i-- > 0 && frame != nullptr;)
    frame = child(frame, calls[i], Need::kPaths);
  return frame != nullptr || calls.size() == 0 ? frame : child(node, calls[0], Need::kTotals);
}

void AddSamples(SampleFrame* frame, format::SampleState activity, uint64_t count,
                TimedSample*& last) {
  if (frame == nullptr) {
    recording().file.NoteAnomaly(format::Anomaly::kSamplesLost, count);
    return;
  }
  frame->samples[activity] += count;
  if (state.options.mode != format::Mode::kSample) return;
  count = Min<uint64_t>(count, TimedSample::kMaxCount);
  const auto bits = static_cast<uint32_t>(count << TimedSample::kStateBits);
  // A thread that stays blocked takes no more space.
  if (activity == format::kBlocked && last != nullptr && last->frame == frame->id &&
      last->state() == activity && last->count() + count <= TimedSample::kMaxCount) {
    last->ticks = ReadTicks();
    last->count_and_state += bits;
  } else {
    last = Log({ReadTicks(), frame->id, bits | activity});
  }
}

void DropSamples() {
  for (size_t i = 0; i < store.table_size; ++i) {
    if (store.table[i] == nullptr) continue;
    for (uint64_t& count : store.table[i]->samples) count = 0;
  }
  for (ChunkHeader* chunk : store.log) Publish(chunk->used, 0U);
  store.log_position = 0;
  store.log_full = false;
}

void ForgetSamples() { store = {}; }

}  // namespace callspan::runtime
