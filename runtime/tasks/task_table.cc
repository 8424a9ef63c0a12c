// SPDX-License-Identifier: Apache-2.0
#include "runtime/tasks/task_table.h"

#include "runtime/os/index_pool.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kIndexBits = 18;
constexpr uint32_t kTaskSlots = 1U << kIndexBits;
constexpr uint32_t kReferenceBits = 24;

// A forked child goes on with its copy, so the ids that it has inherited stay valid.
constinit IndexPool<Task, kTaskSlots> tasks;
uint32_t next_victim = 0;

uint32_t IndexOf(TaskId id) { return id % kTaskSlots; }
uint64_t ReferencesIn(uint64_t state) { return state & ((1U << kReferenceBits) - 1); }

// Tasks that never end would fill the table for good, so a full one gives up a task for each new
// one.
uint32_t TakeSlot(TimelineStore& store) {
  constexpr int kTries = 16;
  uint32_t index = tasks.Take();
  for (int i = 0; index == 0 && i < kTries; ++i) {
    const Task* victim = tasks.Find(IndexOf(__atomic_add_fetch(&next_victim, 1, __ATOMIC_RELAXED)));
    if (victim == nullptr || ReferencesIn(LoadShared(victim->state)) != 1) continue;
    if (DiscardTask(store, LoadShared(victim->id)))
      store.file().NoteAnomaly(format::Anomaly::kTasksLost);
    index = tasks.Take();
  }
  if (index == 0) store.file().NoteAnomaly(format::Anomaly::kTasksLost);
  return index;
}

}  // namespace

Task* NewTask(TimelineStore& store, uint32_t gate) {
  const uint32_t index = TakeSlot(store);
  if (index == 0) return nullptr;
  Task& task = tasks[index];
  const uint64_t uses = (task.state >> kReferenceBits) + 1;
  task.id = uses << kIndexBits | index;
  task.begin_ticks = task.end_ticks = 0;
  task.gate = gate;
  task.epoch = LoadShared(live.epoch);
  task.parts = 0;
  task.is_explicit = task.is_shared = task.has_lodgers = false;
  task.timeline.Clear(store);
  Publish(task.state, uses << kReferenceBits | 1);
  return &task;
}

Task* AcquireTask(TimelineStore& store, TaskId id) {
  Task* task = tasks.Find(IndexOf(id));
  if (task == nullptr) return nullptr;
  uint64_t seen = LoadShared(task->state);
  do {
    if (seen >> kReferenceBits != id >> kIndexBits || ReferencesIn(seen) == 0) return nullptr;
  } while (!__atomic_compare_exchange_n(&task->state, &seen, seen + 1, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE));
  if (!task->HasEnded()) return task;
  ReleaseTask(store, *task);
  return nullptr;
}

void ReleaseTask(TimelineStore& store, Task& task) {
  if (ReferencesIn(__atomic_sub_fetch(&task.state, 1, __ATOMIC_ACQ_REL)) != 0) return;
  task.timeline.Clear(store);
  tasks.GiveBack(IndexOf(task.id), IndexOf(task.id));
}

bool HasOtherWorkers(const Task& task) { return ReferencesIn(LoadShared(task.state)) > 1; }

bool MarkEnded(Task& task, uint64_t ticks) {
  uint64_t open = 0;
  if (!__atomic_compare_exchange_n(&task.end_ticks, &open, Max<uint64_t>(ticks, 1), false,
                                   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    return false;
  }
  __atomic_sub_fetch(&task.state, 1, __ATOMIC_ACQ_REL);
  return true;
}

bool DiscardTask(TimelineStore& store, TaskId id) {
  Task* task = AcquireTask(store, id);
  if (task == nullptr) return false;
  const bool was_open = MarkEnded(*task, ReadTicks());
  ReleaseTask(store, *task);
  return was_open;
}

void DiscardAllTasks(TimelineStore& store) {
  for (uint32_t index = 1; index <= tasks.last_index(); ++index) {
    if (const Task* slot = tasks.Find(index)) DiscardTask(store, LoadShared(slot->id));
  }
}

void AccountOpenTasks(TimelineStore& store) {
  constexpr uint32_t kMostPreserved = 100;
  const bool is_fork = (store.file().process().flags & format::kForked) != 0;
  uint32_t open = 0;
  uint64_t never_ended = 0;
  for (uint32_t index = 1; index <= tasks.last_index(); ++index) {
    const Task* slot = tasks.Find(index);
    Task* task = slot != nullptr ? AcquireTask(store, LoadShared(slot->id)) : nullptr;
    if (task == nullptr) continue;
    // A task that a child has inherited is its parent's to end.
    if (task->is_explicit && (!is_fork || task->epoch == live.epoch)) ++never_ended;
    if (KeepsSessions() && task->parts != 0 && open++ < kMostPreserved)
      task->timeline.Preserve(store);
    ReleaseTask(store, *task);
  }
  if (never_ended != 0) store.file().NoteAnomaly(format::Anomaly::kTaskNeverEnded, never_ended);
}

}  // namespace callspan::runtime
