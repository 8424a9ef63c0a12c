// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_store.h"

#include "runtime/core/recording.h"
#include "runtime/modules/module_list.h"
#include "runtime/os/hash.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {
namespace {

using format::ChunkHeader;
using format::SampleFrameKind;
using format::TimedSample;

constexpr size_t kSmallestChunk = 4 << 10;
constexpr size_t kLargestChunk = 256 << 10;
constexpr size_t kFirstTableSize = 2048;

size_t ChunkSizeAfter(size_t bytes) { return Min(Max(bytes / 4, kSmallestChunk), kLargestChunk); }

// A hook around the allocator is a frame only while it is at work itself, and has none under it.
uint32_t CountInnermostInRuntime(const StackWalk& walk) {
  uint32_t count = 0;
  while (count < walk.size() && IsRuntimeCode(walk.frames()[count].address)) ++count;
  return count;
}

SampleFrame*& SlotOf(SampleFrame** table, size_t size, const SampleFrame& key) {
  const uint64_t mixed = key.address + (uint64_t{key.parent} << 24) + (uint64_t{key.owner} << 48);
  for (size_t index = HashToBits(mixed, 32);; ++index) {
    SampleFrame*& slot = table[index & (size - 1)];
    if (slot == nullptr || (slot->address == key.address && slot->parent == key.parent &&
                            slot->owner == key.owner && slot->kind == key.kind)) {
      return slot;
    }
  }
}

}  // namespace

bool SampleStore::GrowTable() {
  const size_t size = Max(2 * table_size_, kFirstTableSize);
  auto** table = static_cast<SampleFrame**>(MapPages(size * sizeof(void*)));
  if (table == nullptr) return false;
  for (size_t i = 0; i < table_size_; ++i) {
    if (SampleFrame* frame = table_[i]) SlotOf(table, size, *frame) = frame;
  }
  if (table_ != nullptr) UnmapPages(table_, table_size_ * sizeof(void*));
  table_ = table;
  table_size_ = size;
  return true;
}

bool SampleStore::MakeRoom(Need need) {
  if (need == Need::kPaths && (tree_full_ || frames_.size() >= state.options.max_paths)) {
    return false;
  }
  if (2 * frames_.size() >= table_size_ && !GrowTable()) return false;
  if (!frames_.Reserve(state.arena)) return false;
  if (frame_chunk_ != nullptr && RoomIn(frame_chunk_) >= sizeof(SampleFrame)) return true;
  const size_t size =
      tree_full_ ? kSmallestChunk / 4 : ChunkSizeAfter(frames_.size() * sizeof(SampleFrame));
  frame_chunk_ = recording().file.AllocateChunk(format::ChunkKind::kSampleFrames, size, need);
  tree_full_ |= frame_chunk_ == nullptr;
  return frame_chunk_ != nullptr;
}

SampleFrame* SampleStore::Intern(const SampleFrame& key, Need need) {
  SampleFrame* frame = table_ == nullptr ? nullptr : SlotOf(table_, table_size_, key);
  if (frame != nullptr || !MakeRoom(need)) return frame;
  frame = reinterpret_cast<SampleFrame*>(PayloadOf(frame_chunk_) + frame_chunk_->used);
  *frame = key;
  frames_.AppendReserved(frame);
  frame->id = static_cast<uint32_t>(frames_.size());
  Publish(frame_chunk_->used, frame_chunk_->used + sizeof(*frame));
  return SlotOf(table_, table_size_, key) = frame;
}

SampleFrame* SampleStore::Child(const SampleFrame* parent, SampleFrameKind kind, Need need,
                                uint32_t owner, uint64_t address) {
  return parent == nullptr ? nullptr : Intern({0, parent->id, kind, owner, address, {}}, need);
}

SampleFrame* SampleStore::CodeChild(const SampleFrame* parent, const StackFrame& code, Need need) {
  const uint32_t module =
      code.mapping != nullptr ? recording().modules.FileIdOfSampled(*code.mapping) : 0;
  return Child(parent, SampleFrameKind::kCode, need, module,
               module != 0 ? code.address - code.mapping->bias : 0);
}

SampleFrame* SampleStore::TalliedChild(const SampleFrame* parent, const FoundCall& call,
                                       Need need) {
  const uint32_t function = recording().functions.FileIdOf(FunctionWithId(IdOf(call.gate)));
  return function != 0 ? Child(parent, SampleFrameKind::kFunction, need, function) : nullptr;
}

TimedSample* SampleStore::Log(const TimedSample& sample) {
  if (log_end_.chunk < log_.size() && RoomIn(log_[log_end_.chunk]) < sizeof(sample)) {
    ++log_end_.chunk;
  }
  if (log_end_.chunk == log_.size()) {
    if (log_end_.is_full) return nullptr;
    ChunkHeader* chunk = recording().file.AllocateChunk(
        format::ChunkKind::kSamples, ChunkSizeAfter(log_.size() * 4 * kSmallestChunk),
        Need::kTimeline);
    log_end_.is_full = chunk == nullptr || !log_.Append(state.arena, chunk);
    if (log_end_.is_full) return nullptr;
  }
  ChunkHeader* chunk = log_[log_end_.chunk];
  auto* entry = reinterpret_cast<TimedSample*>(PayloadOf(chunk) + chunk->used);
  *entry = sample;
  Publish(chunk->used, chunk->used + sizeof(sample));
  return entry;
}

SampleFrame* SampleStore::ThreadFrame(uint32_t tree) {
  return Intern({0, 0, SampleFrameKind::kThread, tree, 0, {}}, Need::kTotals);
}

SampleFrame* SampleStore::UnsampledFrame(SampleFrame* thread) {
  return Child(thread, SampleFrameKind::kUnsampled, Need::kTotals);
}

SampleFrame* SampleStore::StackFrameOf(SampleFrame* thread, const StackWalk& walk) {
  SampleFrame* frame =
      walk.complete() ? thread : Child(thread, SampleFrameKind::kTruncated, Need::kTotals);
  for (uint32_t i = walk.size(); i-- > 0 && frame != nullptr;) {
    if (state.options.allocations && IsRuntimeCode(walk.frames()[i].address) &&
        i + 1 != CountInnermostInRuntime(walk)) {
      continue;
    }
    frame = CodeChild(frame, walk.frames()[i], Need::kPaths);
  }
  if (!walk.complete() || frame == nullptr)
    recording().file.NoteAnomaly(format::Anomaly::kStacksTruncated);
  if (frame != nullptr || walk.size() == 0) return frame;
  return CodeChild(Child(thread, SampleFrameKind::kTruncated, Need::kTotals), walk.frames()[0],
                   Need::kTotals);
}

SampleFrame* SampleStore::NodeFrame(SampleFrame* thread, const void* node) {
  return Child(thread, SampleFrameKind::kNode, Need::kTotals, 0, reinterpret_cast<uintptr_t>(node));
}

SampleFrame* SampleStore::ProbeFrame(SampleFrame* node) {
  return Child(node, SampleFrameKind::kProbe, Need::kTotals);
}

SampleFrame* SampleStore::TalliedFrame(SampleFrame* node, const ArenaVector<FoundCall>& calls) {
  SampleFrame* frame = node;
  for (size_t i = calls.size(); i-- > 0 && frame != nullptr;)
    frame = TalliedChild(frame, calls[i], Need::kPaths);
  return frame != nullptr || calls.size() == 0 ? frame
                                               : TalliedChild(node, calls[0], Need::kTotals);
}

void SampleStore::AddSamples(SampleFrame* frame, format::SampleState activity, uint64_t count,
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

void SampleStore::Drop() {
  for (SampleFrame* frame : frames_) {
    for (uint64_t& count : frame->samples) count = 0;
  }
  for (ChunkHeader* chunk : log_) Publish(chunk->used, 0U);
  log_end_ = {};
}

}  // namespace callspan::runtime
