// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/timeline.h"

#include <string.h>

#include "runtime/core/kept_sessions.h"
#include "runtime/core/process_state.h"
#include "runtime/core/recording_file.h"
#include "runtime/core/short_calls.h"
#include "runtime/core/thread_state.h"

namespace callspan::runtime {
namespace {

using format::ChunkHeader;
using format::EventKind;
using format::Keep;
using format::TimelineHeader;
using format::Unit;

constexpr size_t kLargestBuffer = 64 << 10;
constexpr size_t kSmallestBuffer = 2 << 10;
// Past the limit: the longest event of a fast path, and the one that ends the timeline.
constexpr size_t kTailBytes = 48;

size_t buffer_bytes = 0;
size_t ring_size = 0;
ArenaVector<ChunkHeader*> spare_buffers;

TimelineHeader* HeaderOf(ChunkHeader* chunk) { return PayloadOf<TimelineHeader>(chunk); }
Unit* UnitsOf(ChunkHeader* chunk) { return reinterpret_cast<Unit*>(HeaderOf(chunk) + 1); }

size_t CountUnits(const Unit* units) {
  size_t count = buffer_bytes / sizeof(Unit);
  while (count > 0 && units[count - 1] == 0) --count;
  return count;
}

// A fast path that was interrupted may have put back an old size.
size_t OwnUnitCount() {
  const auto* units = reinterpret_cast<const Unit*>(local.events);
  const size_t count = local.events_size / sizeof(Unit);
  for (size_t i = 0; i < format::kZerosAtEnd; ++i) {
    if (units[count + i] != 0) return CountUnits(units);
  }
  return count;
}

// Readers ignore the buffer while it is being rewritten.
void StartChunk(Thread& thread, size_t dirty_units, uint32_t flags) {
  ChunkHeader* chunk = thread.timeline.buffer;
  local.events_size = 0;
  if (chunk == nullptr) {
    local.events = thread.timeline.discard;
    memset(local.events, 0, dirty_units * sizeof(Unit));
    return;
  }
  Publish(chunk->used, 0U);
  local.events = reinterpret_cast<char*>(UnitsOf(chunk));
  memset(local.events, 0, dirty_units * sizeof(Unit));
  const Node* place = local.cursor;
  if ((place->flags & kNodeOverflow) != 0) place = ParentOf(&thread.tree.overflow->node);
  *HeaderOf(chunk) = {thread.timeline.next_sequence++, TimelineTicks(thread, local),
                      place->timeline_depth == 0 ? 0 : reinterpret_cast<uint64_t>(place),
                      static_cast<uint32_t>(thread.tid), flags | format::kTimelineOpen};
  chunk->tree = thread.tree.id;
  Publish(chunk->kind, format::ChunkKind::kTimeline);
  Publish(chunk->used, sizeof(TimelineHeader) + buffer_bytes);
}

ChunkHeader* TakeBuffer() {
  const MutexLock lock(live.mutex);
  if (spare_buffers.size() == 0) {
    return AllocateChunk(format::ChunkKind::kTimeline, sizeof(TimelineHeader) + buffer_bytes,
                         Need::kTimeline);
  }
  ChunkHeader* buffer = spare_buffers.end()[-1];
  spare_buffers.Truncate(spare_buffers.size() - 1);
  return buffer;
}

// Leaves the buffer in the file as it is, and moves to the oldest one of the ring.
void TurnRing(ThreadTimeline& timeline) {
  // A copy of the file must not get the start of this buffer and then the next one.
  const MutexLock lock(live.mutex);
  if (timeline.ring.size() < ring_size && timeline.ring_index + 1 >= timeline.ring.size()) {
    if (ChunkHeader* added = TakeBuffer()) timeline.ring.Append(state.arena, added);
  }
  if (timeline.ring.size() == 0) return;
  timeline.ring_index = (timeline.ring_index + 1) % timeline.ring.size();
  timeline.buffer = timeline.ring[timeline.ring_index];
}

// Returns the buffer's events without the calls under MIN_TIME.
const Unit* WithoutShortCalls(ThreadTimeline& timeline, size_t* count) {
  const Unit* units = UnitsOf(timeline.buffer);
  if (state.options.min_time_ns == 0) return units;
  if (timeline.filtered == nullptr) {
    timeline.filtered = static_cast<char*>(MapPages(ShortCallScratchBytes(buffer_bytes)));
    if (timeline.filtered == nullptr) return units;
  }
  return DropShortCalls(units, count, NsToTicks(state.options.min_time_ns), timeline.filtered);
}

// Copies the buffer's events to where they are kept.
bool CopyOut(Thread& thread, size_t count) {
  ThreadTimeline& timeline = thread.timeline;
  TimelineHeader header = *HeaderOf(timeline.buffer);
  header.flags &= ~format::kTimelineOpen;
  const Unit* units = WithoutShortCalls(timeline, &count);
  const MutexLock lock(live.mutex);
  if (thread.drops != state.drops) return true;
  if (!KeepsSessions()) return WriteTimelineChunk(thread.tree.id, header, units, count);
  const bool stored =
      StoreSessionPart(thread.tree.id, &header, units, count, &timeline.session_blocks);
  if (stored) timeline.next_sequence = header.sequence;
  return stored;
}

// With MIN_TIME, a ring holds a longer past if a buffer is thinned before it is left.
bool ThinInPlace(ThreadTimeline& timeline, size_t count) {
  size_t kept = count;
  const Unit* units = WithoutShortCalls(timeline, &kept);
  if (kept > count / 4) return false;
  Publish(timeline.buffer->used, 0U);
  memset(local.events, 0, buffer_bytes);
  memcpy(local.events, units, kept * sizeof(Unit));
  local.events_size = static_cast<uint32_t>(kept * sizeof(Unit));
  Publish(timeline.buffer->used, sizeof(TimelineHeader) + buffer_bytes);
  return true;
}

Unit* PutEvent(Unit* out, EventKind kind, std::initializer_list<uint64_t> operands) {
  *out++ = format::kEscape;
  *out++ = static_cast<Unit>(kind);
  for (const uint64_t operand : operands) out = format::PutNumber(out, operand);
  return out;
}

void UseDiscard(Thread& thread) {
  // Threads that have no memory left share this: its contents never matter.
  alignas(8) static char last_resort[kLargestBuffer];
  ThreadTimeline& timeline = thread.timeline;
  timeline.buffer = nullptr;
  if (timeline.discard == nullptr) timeline.discard = static_cast<char*>(MapPages(buffer_bytes));
  if (timeline.discard == nullptr) timeline.discard = last_resort;
}

void Seal(Thread& thread) {
  ThreadTimeline& timeline = thread.timeline;
  const size_t count = OwnUnitCount();
  if (timeline.buffer == nullptr || (KeepsSessions() && !thread.in_session)) {
    StartChunk(thread, count, 0);
  } else if (ring_size != 0) {
    if (ThinInPlace(timeline, count)) return;
    TurnRing(timeline);
    StartChunk(thread, buffer_bytes / sizeof(Unit), format::kTimelineContinues);
  } else if (CopyOut(thread, count)) {
    StartChunk(thread, count, format::kTimelineContinues);
  } else {
    // The buffer stays in the file as the thread's last chunk.
    PutEvent(UnitsOf(timeline.buffer) + count, EventKind::kUnwind,
             {0, static_cast<uint64_t>(format::UnwindReason::kStopped)});
    UseDiscard(thread);
    StartChunk(thread, buffer_bytes / sizeof(Unit), 0);
  }
}

void Append(Thread& thread, const Unit* head, size_t head_units, const char* text = nullptr,
            size_t text_bytes = 0) {
  const size_t units = head_units + (text_bytes + 1) / 2;
  if ((OwnUnitCount() + units) * sizeof(Unit) > live.timeline_limit) Seal(thread);
  const size_t start = OwnUnitCount();
  Unit* out = reinterpret_cast<Unit*>(local.events) + start;
  memcpy(out, head, head_units * sizeof(Unit));
  memcpy(out + head_units, text, text_bytes);
  local.events_size = static_cast<uint32_t>((start + units) * sizeof(Unit));
}

}  // namespace

void ConfigureTimeline() {
  const options::Options& options = state.options;
  const bool is_ring = options.keep == Keep::kLast;
  const uint64_t share = Min(options.max_size / 32, is_ring ? options.keep_amount / 4 : UINT64_MAX);
  buffer_bytes = Min(Max(share, kSmallestBuffer), kLargestBuffer) / 64 * 64;
  // One more than the size asks for, since the newest is never full.
  ring_size = is_ring ? (options.keep_amount + buffer_bytes - 1) / buffer_bytes + 1 : 0;
  live.timeline_limit = static_cast<uint32_t>(buffer_bytes - kTailBytes);
  spare_buffers = {};
  ForgetKeptSessions();
}

void OpenTimeline(Thread& thread) {
  if (!state.has_timeline) return;
  ThreadTimeline& timeline = thread.timeline;
  const bool in_use = timeline.buffer != nullptr && ring_size == 0;
  if (ring_size != 0) {
    TurnRing(timeline);
  } else if (timeline.buffer == nullptr) {
    timeline.buffer = TakeBuffer();
  }
  if (timeline.buffer == nullptr) UseDiscard(thread);
  // A spare buffer is already clear.
  const bool is_dirty = ring_size != 0 || timeline.buffer == nullptr;
  StartChunk(thread, in_use ? OwnUnitCount() : is_dirty ? buffer_bytes / sizeof(Unit) : 0, 0);
}

void ReleaseTimelineBuffer(Thread& thread) {
  ChunkHeader* buffer = thread.timeline.buffer;
  if (buffer == nullptr || ring_size != 0) return;
  const size_t count = CountUnits(UnitsOf(buffer));
  const bool wanted = count != 0 && (!KeepsSessions() || thread.in_session);
  const bool emptied = !wanted || CopyOut(thread, count);
  thread.timeline.buffer = nullptr;
  thread.timeline.session_blocks = nullptr;
  if (!emptied) return;
  Publish(buffer->kind, format::ChunkKind::kFree);
  memset(UnitsOf(buffer), 0, count * sizeof(Unit));
  spare_buffers.Append(state.arena, buffer);
}

void AppendEvent(Thread& thread, EventKind kind, std::initializer_list<uint64_t> operands) {
  if (!state.has_timeline) return;
  Unit units[2 + 2 * format::kMaxNumberUnits];
  Append(thread, units, PutEvent(units, kind, operands) - units);
}

void AppendEnter(Thread& thread, uint32_t function) {
  if (function > format::kMaxShortFunction) {
    AppendEvent(thread, EventKind::kEnter, {function});
  } else if (state.has_timeline) {
    const Unit units[] = {1, static_cast<Unit>(function)};
    Append(thread, units, 2);
  }
}

void AppendExit(Thread& thread) {
  if (state.has_timeline) Append(thread, &format::kExitBit, 1);
}

void AppendAdvance(Thread& thread, uint64_t ticks, uint64_t wait_ns, uint64_t preempted_ns) {
  if (!state.has_timeline || ticks == 0) return;
  Unit units[4 + 3 * format::kMaxNumberUnits];
  Unit* end = PutEvent(units, EventKind::kAdvance, {ticks});
  if (wait_ns != 0) end = PutEvent(end, EventKind::kWait, {wait_ns, preempted_ns});
  Append(thread, units, end - units);
}

void AppendText(Thread& thread, EventKind kind, const char* text) {
  if (!state.has_timeline) return;
  size_t size = Min<size_t>(strlen(text), format::kMaxTextBytes);
  while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // Not inside a UTF-8 character.
  Unit units[2 + format::kMaxNumberUnits];
  Append(thread, units, PutEvent(units, kind, {size}) - units, text, size);
}

bool KeepsSessions() {
  return state.options.keep == Keep::kSlowest || state.options.keep == Keep::kOver;
}

void EndSessionTimeline(Thread& thread, uint64_t wall_ns) {
  ThreadTimeline& timeline = thread.timeline;
  if (!KeepsSessions() || timeline.buffer == nullptr) return;
  const size_t count = OwnUnitCount();
  if (MayKeepSession(wall_ns) || timeline.session_blocks != nullptr) {
    const MutexLock lock(live.mutex);
    // The session that this one displaces goes first, so that its blocks can be used again.
    if (thread.drops == state.drops) {
      if (MakeRoomForSession(wall_ns) && CopyOut(thread, count)) {
        KeepSession(wall_ns, timeline.session_blocks);
      } else {
        FreeSessionBlocks(timeline.session_blocks);
      }
    }
    timeline.session_blocks = nullptr;
  }
  StartChunk(thread, count, 0);
}

}  // namespace callspan::runtime
