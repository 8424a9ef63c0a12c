// SPDX-License-Identifier: Apache-2.0
// A thread's timeline. Events go to a mapped buffer in the file, which survives any death. When
// that is full it is sealed: copied to the end of the file, or left as part of a ring. Unless it
// says otherwise, all of it is for the owning thread, with signals blocked.
#ifndef CALLSPAN_RUNTIME_TIMELINE_TIMELINE_H_
#define CALLSPAN_RUNTIME_TIMELINE_TIMELINE_H_

#include <stddef.h>
#include <stdint.h>

#include <initializer_list>

#include "runtime/format/task_events.h"
#include "runtime/format/timeline.h"
#include "runtime/process/thread_variables.h"
#include "runtime/timeline/task_timeline.h"
#include "runtime/timeline/timeline_store.h"

namespace callspan::runtime {

class ThreadTimeline {
 public:
  // For each thread that comes to own the tree.
  void Assign(TimelineStore& store, uint32_t tree, int tid);

  // Begins a chunk that does not continue the one before, at the cursor and the thread's time.
  void Open();

  // Whether the recording has been dropped since Assign or FollowDrop.
  bool WasDropped() const { return drops_ != store_->drops(); }
  void FollowDrop();

  // For a thread that is gone.
  void Release() CALLSPAN_LOCKED;

  // Append before changing the cursor or the thread's time, from which a new chunk starts.
  void AppendEvent(format::EventKind kind, std::initializer_list<uint64_t> operands);
  // For a kind from kFirstSizedKind, whose operands are at most eight numbers.
  void AppendSizedEvent(format::EventKind kind, std::initializer_list<uint64_t> operands);
  void AppendEnter(uint32_t function);
  void AppendExit();
  void AppendAdvance(uint64_t ticks, uint64_t wait_ns, uint64_t preempted_ns);
  // For a sized kind.
  void AppendUnits(format::EventKind kind, const format::Unit* operands, size_t count);
  void AppendText(format::EventKind kind, const char* text);

  // Only where KeepsSessions().
  void BeginSession();
  void EndSession(uint64_t wall_ns);
  // Ends a session that is a part of a task, and gives it to `task` unless that is null.
  void EndPart(TaskTimeline* task);

  // Whether the events that begin or end a part fit the buffer. Adding them then takes no lock, so
  // signals need not be blocked, as long as no handler's call can be recorded meanwhile.
  bool HasRoomForPart() const;
  // Keeps those events together in one chunk.
  void MakeRoomForPart();
  // Where there is such room: the entry of a part's root, so many ticks after the last event, and
  // its kTaskPart.
  void AppendPartStart(uint64_t ticks, uint16_t function, const format::TaskPartEvent& part);

  // The thread's time, which never steps back.
  uint64_t Now() const { return local.last_ticks + clock_offset_; }
  uint64_t clock_offset() const { return clock_offset_; }
  void UndoClockStep(uint64_t ticks) { clock_offset_ += ticks; }

 private:
  size_t CountUnits(const format::Unit* units) const;
  size_t OwnUnitCount() const;
  void StartChunk(size_t dirty_units, uint32_t flags);
  void TurnRing();
  const format::Unit* WithoutShortCalls(size_t* count);
  bool CopyOut(size_t count) CALLSPAN_LOCKED;
  bool ThinInPlace(size_t count);
  void UseDiscard();
  void Seal();
  void Append(const format::Unit* head, size_t head_units, const char* text = nullptr,
              size_t text_bytes = 0);

  // Zeroed memory is a timeline without a buffer.
  TimelineStore* store_;
  uint32_t tree_;
  int tid_;
  uint32_t drops_;
  uint64_t clock_offset_;
  format::ChunkHeader* buffer_;  // Null once the timeline has ended; events then go to `discard_`.
  char* discard_;
  char* filtered_;  // Room to leave out short calls.
  uint64_t next_sequence_;
  ArenaVector<format::ChunkHeader*> ring_;
  size_t ring_index_;
  bool in_session_;
  SessionBlock* session_blocks_;  // What the open session has sealed so far.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_TIMELINE_H_
