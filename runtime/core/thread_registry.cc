// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/thread_registry.h"

#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/process/this_thread.h"

namespace callspan::runtime {

bool ThreadRegistry::RetireIfGone(Thread& thread) {
  if (thread.tid == 0) return true;
  if (!ThreadIsGone(state.pid, thread.tid)) return false;
  thread.tid = 0;
  thread.variables = nullptr;
  thread.record->flags |= format::kThreadEnded;
  thread.timeline.Release();
  thread.next_idle = idle_;
  idle_ = &thread;
  return true;
}

// A thread still makes calls after its key destructors, so its state is free only once the kernel
// has forgotten it. One that never ran them is found by a sweep, at a constant cost per thread.
void ThreadRegistry::RetireEndedThreads() {
  size_t kept = 0;
  for (Thread* thread : ending_) {
    if (!RetireIfGone(*thread)) ending_[kept++] = thread;
  }
  ending_.Truncate(kept);
  if (++adoptions_since_sweep_ * 2 > all_.size() + 32) {
    adoptions_since_sweep_ = 0;
    for (Thread* thread : all_) {
      if (thread->variables != nullptr) RetireIfGone(*thread);
    }
  }
}

// What was made before the room ran out is kept for the next try.
Thread* ThreadRegistry::NewThread(int tid) {
  if (unfinished_ == nullptr && (unfinished_ = state.arena.New<Thread>()) == nullptr)
    return nullptr;
  Thread* thread = unfinished_;
  if (thread->record == nullptr && (thread->record = AddRecord(tid)) == nullptr) return nullptr;
  thread->record->tid = tid;
  format::OverheadRecord overhead{};
  overhead.tree = thread->record->tree;
  if (thread->overhead == nullptr && (thread->overhead = records_.Append(overhead)) == nullptr)
    return nullptr;
  if (!all_.Reserve(state.arena) || !forest_.Plant(thread->tree, overhead.tree)) return nullptr;
  all_.AppendReserved(thread);
  unfinished_ = nullptr;
  return thread;
}

Thread* ThreadRegistry::ReuseThread() {
  Thread* thread = idle_;
  if (thread == nullptr) return nullptr;
  idle_ = thread->next_idle;
  thread->record->flags = format::kThreadPooled;
  ++thread->record->thread_count;
  thread->earlier_resources = thread->record->resources;
  file_.NoteAnomaly(format::Anomaly::kThreadsPooled);
  return thread;
}

Thread* ThreadRegistry::Adopt() {
  RetireEndedThreads();
  const int tid = ThreadId();
  Thread* thread = all_.size() >= kMaxSeparateThreads ? ReuseThread() : nullptr;
  if (thread == nullptr) thread = NewThread(tid);
  if (thread == nullptr) thread = ReuseThread();
  if (thread == nullptr) return nullptr;
  thread->variables = &local;
  thread->tid = tid;
  thread->parked = true;
  thread->in_session = false;
  thread->work.part = {};
  if (Stays* stays = thread->work.stays)
    stays->count = stays->interruption_count = stays->call_count = 0;
  thread->ClearQuietTime();
  thread->waits = {};
  thread->cut_span = nullptr;
  thread->cut_frames = {};
  thread->outermost_frame = 0;
  thread->is_sampled = false;
  thread->stack_top = StackTop();
  WatchThisThreadEnd();
  return thread;
}

format::ThreadRecord* ThreadRegistry::AddRecord(int tid) {
  format::ThreadRecord record{};
  record.tree = last_tree_ + 1;
  record.tid = tid;
  record.thread_count = 1;
  record.start_ticks = record.end_ticks = ReadTicks();
  format::ThreadRecord* stored = records_.Append(record);
  if (stored != nullptr) ++last_tree_;
  return stored;
}

void ThreadRegistry::MarkEnding(Thread& thread) {
  thread.variables = nullptr;
  thread.record->flags |= format::kThreadEnded;
  ending_.Append(state.arena, &thread);
}

}  // namespace callspan::runtime
