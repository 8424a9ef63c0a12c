// SPDX-License-Identifier: Apache-2.0
#include "runtime/entry/thread_tasks.h"

#include <pthread.h>

#include "runtime/api/api.h"
#include "runtime/core/task_stays.h"
#include "runtime/imports/rebinding.h"
#include "runtime/os/index_pool.h"

namespace callspan::runtime {
namespace {

// Held from the creation of a thread until it runs.
struct TaskLaunch {
  void* routine;
  void* argument;
  TaskId task;
  uint32_t index;
  uint32_t next;
};

constinit IndexPool<TaskLaunch, 1 << 16> task_launches;

int (*original_pthread_create)(pthread_t*, const pthread_attr_t*, void* (*)(void*),
                               void*) = nullptr;
int (*original_thrd_create)(pthread_t*, int (*)(void*), void*) = nullptr;

[[gnu::noinline]] void Lodge(TaskId task) { LodgeInTask(task, LooseFrame()); }

// Ends in a jump, so it leaves no frame in the thread's stacks.
template <typename Result>
Result RunForTask(void* held) {
  const TaskLaunch launch = *static_cast<TaskLaunch*>(held);
  task_launches.GiveBack(launch.index, launch.index);
  Lodge(launch.task);
  return reinterpret_cast<Result (*)(void*)>(launch.routine)(launch.argument);
}

// `create` takes a routine and its argument, and returns zero on success.
template <typename Result, typename Create>
int CreateForTask(Result (*routine)(void*), void* argument, Create create) {
  const TaskId task = api::CurrentTask();
  const uint32_t index = task != 0 ? task_launches.Take() : 0;
  if (index == 0) return create(routine, argument);
  task_launches[index] = {reinterpret_cast<void*>(routine), argument, task, index, 0};
  const int error = create(RunForTask<Result>, &task_launches[index]);
  if (error != 0) task_launches.GiveBack(index, index);
  return error;
}

int CreatePosixThread(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                      void* argument) {
  return CreateForTask(routine, argument, [&](auto* start, void* given) {
    return original_pthread_create(thread, attributes, start, given);
  });
}

int CreateStandardThread(pthread_t* thread, int (*routine)(void*), void* argument) {
  return CreateForTask(routine, argument, [&](auto* start, void* given) {
    return original_thrd_create(thread, start, given);
  });
}

}  // namespace

void FollowNewThreads() {
  ReplaceImport(ReplacementOf("pthread_create", CreatePosixThread, &original_pthread_create));
  ReplaceImport(ReplacementOf("thrd_create", CreateStandardThread, &original_thrd_create));
}

}  // namespace callspan::runtime
