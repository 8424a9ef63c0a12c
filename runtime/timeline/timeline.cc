// SPDX-License-Identifier: Apache-2.0
#include "runtime/timeline/timeline.h"

#include <string.h>

#include "runtime/functions/gate.h"
#include "runtime/timeline/short_calls.h"

namespace callspan::runtime {
namespace {

using format::ChunkHeader;
using format::EventKind;
using format::TimelineHeader;
using format::Unit;

constexpr size_t kPartEventBytes = 96;

TimelineHeader* HeaderOf(ChunkHeader* chunk) { return PayloadOf<TimelineHeader>(chunk); }
Unit* UnitsOf(ChunkHeader* chunk) { return reinterpret_cast<Unit*>(HeaderOf(chunk) + 1); }

Unit* PutEvent(Unit* out, EventKind kind, std::initializer_list<uint64_t> operands) {
  *out++ = format::kEscape;
  *out++ = static_cast<Unit>(kind);
  for (const uint64_t operand : operands) out = format::PutNumber(out, operand);
  return out;
}

}  // namespace

size_t ThreadTimeline::CountUnits(const Unit* units) const {
  size_t count = store_->buffer_bytes() / sizeof(Unit);
  while (count > 0 && units[count - 1] == 0) --count;
  return count;
}

// A fast path that was interrupted may have put back an old size.
size_t ThreadTimeline::OwnUnitCount() const {
  const auto* units = reinterpret_cast<const Unit*>(local.events);
  const size_t count = local.events_size / sizeof(Unit);
  for (size_t i = 0; i < format::kZerosAtEnd; ++i) {
    if (units[count + i] != 0) return CountUnits(units);
  }
  return count;
}

// Readers ignore the buffer while it is being rewritten.
void ThreadTimeline::StartChunk(size_t dirty_units, uint32_t flags) {
  ChunkHeader* chunk = buffer_;
  local.events_size = 0;
  if (chunk == nullptr) {
    local.events = discard_;
    memset(local.events, 0, dirty_units * sizeof(Unit));
    return;
  }
  Publish(chunk->used, 0U);
  local.events = reinterpret_cast<char*>(UnitsOf(chunk));
  memset(local.events, 0, dirty_units * sizeof(Unit));
  const Node* place = local.cursor;
  while ((place->flags & kNodeOverflow) != 0) place = ParentOf(place);
  *HeaderOf(chunk) = {next_sequence_++, Now(),
                      place->timeline_depth == 0 ? 0 : reinterpret_cast<uint64_t>(place),
                      static_cast<uint32_t>(tid_), flags | format::kTimelineOpen};
  chunk->tree = tree_;
  Publish(chunk->kind, format::ChunkKind::kTimeline);
  Publish(chunk->used, sizeof(TimelineHeader) + store_->buffer_bytes());
}

// Leaves the buffer in the file as it is, and moves to the oldest one of the ring.
void ThreadTimeline::TurnRing() {
  // A copy of the file must not get the start of this buffer and then the next one.
  const MutexLock lock(live.mutex);
  if (ring_.size() < store_->ring_size() && ring_index_ + 1 >= ring_.size()) {
    if (ChunkHeader* added = store_->TakeBuffer()) ring_.Append(state.arena, added);
  }
  if (ring_.size() == 0) return;
  ring_index_ = (ring_index_ + 1) % ring_.size();
  buffer_ = ring_[ring_index_];
}

// Returns the buffer's events without the calls under MIN_TIME.
const Unit* ThreadTimeline::WithoutShortCalls(size_t* count) {
  const Unit* units = UnitsOf(buffer_);
  if (state.options.min_time_ns == 0) return units;
  if (filtered_ == nullptr) {
    filtered_ = static_cast<char*>(MapPages(ShortCallScratchBytes(store_->buffer_bytes())));
    if (filtered_ == nullptr) return units;
  }
  return DropShortCalls(units, count, NsToTicks(state.options.min_time_ns), filtered_);
}

// Copies the buffer's events to where they are kept.
bool ThreadTimeline::CopyOut(size_t count) {
  TimelineHeader header = *HeaderOf(buffer_);
  header.flags &= ~format::kTimelineOpen;
  const Unit* units = WithoutShortCalls(&count);
  if (WasDropped()) return true;
  if (!KeepsSessions()) return store_->file().WriteTimelineChunk(tree_, header, units, count);
  const bool stored = store_->kept().StorePart(tree_, &header, units, count, &session_blocks_);
  if (stored) next_sequence_ = header.sequence;
  return stored;
}

// Removes the calls under MIN_TIME from the buffer, if that frees three quarters of it. The thread
// then goes on in the same buffer, so a ring of buffers reaches further back.
bool ThreadTimeline::ThinInPlace(size_t count) {
  size_t kept = count;
  const Unit* units = WithoutShortCalls(&kept);
  if (kept > count / 4) return false;
  Publish(buffer_->used, 0U);
  memset(local.events, 0, store_->buffer_bytes());
  memcpy(local.events, units, kept * sizeof(Unit));
  local.events_size = static_cast<uint32_t>(kept * sizeof(Unit));
  Publish(buffer_->used, sizeof(TimelineHeader) + store_->buffer_bytes());
  return true;
}

void ThreadTimeline::UseDiscard() {
  // Threads that have no memory left share this: its contents never matter.
  alignas(8) static char last_resort[TimelineStore::kLargestBuffer];
  buffer_ = nullptr;
  if (discard_ == nullptr) discard_ = static_cast<char*>(MapPages(store_->buffer_bytes()));
  if (discard_ == nullptr) discard_ = last_resort;
}

void ThreadTimeline::Seal() {
  const size_t count = OwnUnitCount();
  if (buffer_ == nullptr || (KeepsSessions() && !in_session_)) {
    StartChunk(count, 0);
  } else if (store_->ring_size() != 0) {
    if (ThinInPlace(count)) return;
    TurnRing();
    StartChunk(store_->buffer_bytes() / sizeof(Unit), format::kTimelineContinues);
  } else if (const MutexLock lock(live.mutex); CopyOut(count)) {
    StartChunk(count, format::kTimelineContinues);
  } else {
    // The buffer stays in the file as the thread's last chunk.
    PutEvent(UnitsOf(buffer_) + count, EventKind::kUnwind,
             {0, static_cast<uint64_t>(format::UnwindReason::kStopped)});
    UseDiscard();
    StartChunk(store_->buffer_bytes() / sizeof(Unit), 0);
  }
}

void ThreadTimeline::Append(const Unit* head, size_t head_units, const char* text,
                            size_t text_bytes) {
  const size_t units = head_units + (text_bytes + 1) / 2;
  if ((OwnUnitCount() + units) * sizeof(Unit) > live.timeline_limit) Seal();
  const size_t start = OwnUnitCount();
  Unit* out = reinterpret_cast<Unit*>(local.events) + start;
  memcpy(out, head, head_units * sizeof(Unit));
  memcpy(out + head_units, text, text_bytes);
  local.events_size = static_cast<uint32_t>((start + units) * sizeof(Unit));
}

void ThreadTimeline::Assign(TimelineStore& store, uint32_t tree, int tid) {
  store_ = &store;
  tree_ = tree;
  tid_ = tid;
  in_session_ = false;
  FollowDrop();
}

void ThreadTimeline::FollowDrop() {
  drops_ = store_->drops();
  session_blocks_ = nullptr;
}

void ThreadTimeline::Open() {
  if (!state.has_timeline) return;
  const bool in_use = buffer_ != nullptr && store_->ring_size() == 0;
  if (store_->ring_size() != 0) {
    TurnRing();
  } else if (buffer_ == nullptr) {
    const MutexLock lock(live.mutex);
    buffer_ = store_->TakeBuffer();
  }
  if (buffer_ == nullptr) UseDiscard();
  // A spare buffer is already clear.
  const bool is_dirty = store_->ring_size() != 0 || buffer_ == nullptr;
  StartChunk(in_use ? OwnUnitCount() : is_dirty ? store_->buffer_bytes() / sizeof(Unit) : 0, 0);
}

void ThreadTimeline::Release() {
  ChunkHeader* buffer = buffer_;
  if (buffer == nullptr || store_->ring_size() != 0) return;
  const size_t count = CountUnits(UnitsOf(buffer));
  const bool wanted = count != 0 && (!KeepsSessions() || in_session_);
  const bool emptied = !wanted || CopyOut(count);
  buffer_ = nullptr;
  session_blocks_ = nullptr;
  if (!emptied) return;
  store_->GiveBack(buffer);
  memset(UnitsOf(buffer), 0, count * sizeof(Unit));
}

void ThreadTimeline::AppendEvent(EventKind kind, std::initializer_list<uint64_t> operands) {
  if (!state.has_timeline) return;
  Unit units[2 + 2 * format::kMaxNumberUnits];
  Append(units, PutEvent(units, kind, operands) - units);
}

void ThreadTimeline::AppendSizedEvent(EventKind kind, std::initializer_list<uint64_t> operands) {
  if (!state.has_timeline) return;
  constexpr size_t kHeadUnits = 3;
  Unit units[kHeadUnits + 8 * format::kMaxNumberUnits];
  Unit* end = units + kHeadUnits;
  for (const uint64_t operand : operands) end = format::PutNumber(end, operand);
  PutEvent(units, kind, {static_cast<uint64_t>(end - units) - kHeadUnits});
  Append(units, end - units);
}

void ThreadTimeline::AppendEnter(uint32_t function) {
  if (function > format::kMaxShortFunction) {
    AppendEvent(EventKind::kEnter, {function});
  } else if (state.has_timeline) {
    const Unit units[] = {1, static_cast<Unit>(function)};
    Append(units, 2);
  }
}

void ThreadTimeline::AppendExit() {
  if (state.has_timeline) Append(&format::kExitBit, 1);
}

void ThreadTimeline::AppendAdvance(uint64_t ticks, uint64_t wait_ns, uint64_t preempted_ns) {
  if (!state.has_timeline || ticks == 0) return;
  Unit units[4 + 3 * format::kMaxNumberUnits];
  Unit* end = PutEvent(units, EventKind::kAdvance, {ticks});
  if (wait_ns != 0) end = PutEvent(end, EventKind::kWait, {wait_ns, preempted_ns});
  Append(units, end - units);
}

void ThreadTimeline::AppendUnits(EventKind kind, const Unit* operands, size_t count) {
  Unit head[2 + format::kMaxNumberUnits];
  Append(head, PutEvent(head, kind, {count}) - head, reinterpret_cast<const char*>(operands),
         count * sizeof(Unit));
}

void ThreadTimeline::AppendText(EventKind kind, const char* text) {
  if (!state.has_timeline) return;
  size_t size = Min<size_t>(strlen(text), format::kMaxTextBytes);
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // Not inside a UTF-8 character.
  Unit units[2 + format::kMaxNumberUnits];
  Append(units, PutEvent(units, kind, {size}) - units, text, size);
}

void ThreadTimeline::BeginSession() {
  // After a session the buffer is clear, and needs only its time.
  if (buffer_ != nullptr && local.events_size == 0 && !WasDropped() &&
      HeaderOf(buffer_)->node == 0 && local.cursor->depth == 0 &&
      (HeaderOf(buffer_)->flags & format::kTimelineContinues) == 0) {
    HeaderOf(buffer_)->start_ticks = Now();
  } else {
    Open();
  }
  in_session_ = true;
}

bool ThreadTimeline::HasRoomForPart() const {
  return !state.has_timeline ||
         (buffer_ != nullptr && local.events_size + kPartEventBytes < live.timeline_limit);
}

void ThreadTimeline::MakeRoomForPart() {
  if (!HasRoomForPart() && buffer_ != nullptr) Seal();
}

void ThreadTimeline::AppendPartStart(uint64_t ticks, uint16_t function,
                                     const format::TaskPartEvent& part) {
  Unit* const units = reinterpret_cast<Unit*>(local.events);
  Unit* out = units + OwnUnitCount();
  const bool is_short = ticks <= format::kMaxDelta;
  if (!is_short) out = PutEvent(out, EventKind::kAdvance, {ticks});
  out[0] = static_cast<Unit>(is_short ? ticks + 1 : 1);
  out[1] = function;
  out[2] = format::kEscape;
  out[3] = static_cast<Unit>(EventKind::kTaskPart);
  Unit* const operands = out + 5;
  Unit* end = format::PutNumber(operands, part.task);
  end = format::PutNumber(format::PutNumber(end, part.age_ticks), part.is_first ? 1 : 0);
  format::PutNumber(out + 4, end - operands);
  local.events_size = static_cast<uint32_t>((end - units) * sizeof(Unit));
}

void ThreadTimeline::EndPart(TaskTimeline* task) {
  in_session_ = false;
  if (buffer_ == nullptr) return;
  const size_t count = OwnUnitCount();
  if (session_blocks_ != nullptr || (task != nullptr && count > KeptSessions::kBlockUnits)) {
    const Exclusive exclusive;
    if (!WasDropped() && task != nullptr && CopyOut(count)) {
      task->Adopt(*store_, session_blocks_);
    } else if (!WasDropped()) {
      store_->kept().Free(session_blocks_);
    }
    session_blocks_ = nullptr;
  } else if (task != nullptr && !WasDropped()) {
    TimelineHeader header = *HeaderOf(buffer_);
    header.flags &= ~format::kTimelineOpen;
    if (!task->Hold(*store_, tree_, header, UnitsOf(buffer_), count))
      store_->file().NoteAnomaly(format::Anomaly::kTasksLost);
  }
  StartChunk(count, 0);
}

void ThreadTimeline::EndSession(uint64_t wall_ns) {
  in_session_ = false;
  if (buffer_ == nullptr) return;
  const size_t count = OwnUnitCount();
  if (store_->kept().MayKeep(wall_ns) || session_blocks_ != nullptr) {
    const Exclusive exclusive;
    // The session that this one displaces goes first, so that its blocks can be used again.
    if (!WasDropped()) {
      if (store_->kept().MakeRoom(wall_ns) && CopyOut(count)) {
        store_->kept().Keep(wall_ns, session_blocks_);
      } else {
        store_->kept().Free(session_blocks_);
      }
    }
    session_blocks_ = nullptr;
  }
  StartChunk(count, 0);
}

}  // namespace callspan::runtime
