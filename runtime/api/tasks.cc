// SPDX-License-Identifier: Apache-2.0
// The task functions of <callspan/callspan.h>.
#include "runtime/api/api.h"
#include "runtime/core/recording.h"
#include "runtime/core/task_parts.h"
#include "runtime/core/task_stays.h"
#include "runtime/core/task_switch.h"

namespace callspan::runtime::api {

uint64_t BeginTask(const char* name) {
  const uint32_t gate = HasSessions() ? GateOfName(name) : 0;
  if ((gate & kGateRoot) == 0 || ReadyWorker() == nullptr) return 0;
  Task* task = NewTask(recording().timelines, gate);
  if (task == nullptr) return 0;
  NoteSharedTasks();
  task->is_explicit = true;
  task->begin_ticks = ReadTicks();
  return task->id;
}

void EnterTask(uint64_t task) {
  if (!runtime::EnterTask(task, LooseFrame()))
    recording().file.NoteAnomaly(format::Anomaly::kTaskEnteredLate);
}

void LeaveTask(uint64_t task) { runtime::LeaveTask(task); }

void EndTask(uint64_t task) {
  if (HasSessions() && !runtime::EndTask(task, LooseFrame()))
    recording().file.NoteAnomaly(format::Anomaly::kTaskEndedTwice);
}

uint64_t CurrentTask() {
  Thread* thread = local.cursor->depth != 0 ? ReadyWorker() : nullptr;
  return thread != nullptr ? runtime::CurrentTask(*thread) : 0;
}

}  // namespace callspan::runtime::api
