// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/thread_state.h"

#include <pthread.h>
#include <sys/auxv.h>

#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// glibc keeps the values of this many keys in the thread itself; later ones need calloc.
constexpr pthread_key_t kKeysWithoutAllocation = 32;

struct Registry {
  ArenaVector<Thread*> all;
  ArenaVector<Thread*> ending;
  Thread* idle = nullptr;
  uint32_t last_tree = 0;
  size_t adoptions_since_sweep = 0;
};

Registry registry;
pthread_key_t end_key = kKeysWithoutAllocation;
uintptr_t main_stack_top = 0;
uintptr_t main_thread_pointer = 0;

bool RetireIfGone(Thread& thread) {
  if (thread.tid == 0) return true;
  if (!ThreadIsGone(state.pid, thread.tid)) return false;
  thread.tid = 0;
  thread.local = nullptr;
  thread.record->flags |= format::kThreadEnded;
  ReleaseTimelineBuffer(thread);
  thread.next_idle = registry.idle;
  registry.idle = &thread;
  return true;
}

// A thread still makes calls after its key destructors, so its state is free only once the kernel
// has forgotten it. One that never ran them is found by a sweep, at a constant cost per thread.
void RetireEndedThreads() {
  size_t kept = 0;
  for (Thread* thread : registry.ending) {
    if (!RetireIfGone(*thread)) registry.ending[kept++] = thread;
  }
  registry.ending.Truncate(kept);
  if (++registry.adoptions_since_sweep * 2 > registry.all.size() + 32) {
    registry.adoptions_since_sweep = 0;
    for (Thread* thread : registry.all) {
      if (thread->local != nullptr) RetireIfGone(*thread);
    }
  }
}

Thread* NewThread(int tid) {
  Thread* thread = state.arena.New<Thread>();
  if (thread == nullptr || (thread->record = AddThreadRecord(tid)) == nullptr) return nullptr;
  if (!PlantTree(thread->tree, thread->record->tree)) return nullptr;
  return registry.all.Append(state.arena, thread) ? thread : nullptr;
}

Thread* ReuseThread() {
  Thread* thread = registry.idle;
  if (thread == nullptr) return nullptr;
  registry.idle = thread->next_idle;
  thread->record->flags = format::kThreadPooled;
  ++thread->record->thread_count;
  thread->earlier_resources = thread->record->resources;
  NoteAnomaly(format::Anomaly::kThreadsPooled);
  return thread;
}

}  // namespace

constinit Node no_node = EmptyNode();
constinit __thread ThreadLocal local = {};

Thread* AdoptThread() {
  RetireEndedThreads();
  const int tid = ThreadId();
  Thread* thread = registry.all.size() >= kMaxSeparateThreads ? ReuseThread() : nullptr;
  if (thread == nullptr) thread = NewThread(tid);
  if (thread == nullptr) thread = ReuseThread();
  if (thread == nullptr) return nullptr;
  thread->local = &local;
  thread->tid = tid;
  thread->generation = state.generation;
  thread->drops = state.drops;
  thread->parked = true;
  thread->in_session = false;
  ForgetChargedAhead(*thread);
  thread->cpu = {};
  thread->cut_span = nullptr;
  // Another thread may have begun the recording.
  if (main_thread_pointer == 0 && tid == state.pid) main_thread_pointer = ThreadPointer();
  // glibc puts a thread's control block above its stack.
  thread->stack_top = ThreadPointer() == main_thread_pointer ? main_stack_top : ThreadPointer();
  WatchThisThreadEnd();
  return thread;
}

const ArenaVector<Thread*>& AllThreads() { return registry.all; }

void ForgetThreads() { registry = {}; }

format::ThreadRecord* AddThreadRecord(int tid) {
  format::ThreadRecord record{};
  record.tree = registry.last_tree + 1;
  record.tid = tid;
  record.thread_count = 1;
  record.start_ticks = record.end_ticks = ReadTicks();
  format::ThreadRecord* stored = AppendRecord(record);
  if (stored != nullptr) ++registry.last_tree;
  return stored;
}

void WatchThreadEnds(void (*on_end)(void*)) {
  pthread_key_create(&end_key, on_end);
  // The kernel puts these bytes above the first stack.
  main_stack_top = getauxval(AT_RANDOM);
  if (ThreadId() == ProcessId()) main_thread_pointer = ThreadPointer();
}

void WatchThisThreadEnd() {
  if (end_key < kKeysWithoutAllocation) pthread_setspecific(end_key, &local);
}

void MarkThreadEnding(Thread& thread) {
  thread.local = nullptr;
  thread.record->flags |= format::kThreadEnded;
  registry.ending.Append(state.arena, &thread);
}

}  // namespace callspan::runtime
