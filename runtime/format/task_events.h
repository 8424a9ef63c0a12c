// SPDX-License-Identifier: Apache-2.0
// A task is a session that is made of parts. Each part is an outermost call of the task's function
// on the timeline of some thread, and these events say which belong together.
//
//   kTaskPart   task, age, is_first  The open outermost call is a part of a task that began `age`
//                                    ticks ago.
//   kTaskEnd    task, parts          The task ends, after so many parts.
//   kTaskWhole                       The open part is all of its task, and so an ordinary session.
#ifndef CALLSPAN_RUNTIME_FORMAT_TASK_EVENTS_H_
#define CALLSPAN_RUNTIME_FORMAT_TASK_EVENTS_H_

#include <stdint.h>

#include "runtime/format/timeline.h"

namespace callspan::format {

struct TaskPartEvent {
  uint64_t task;  // Unique in its process, and never zero.
  uint64_t age_ticks;
  bool is_first;
};

struct TaskEndEvent {
  uint64_t task;
  uint64_t parts;
};

inline TaskPartEvent GetTaskPart(const LongEvent& event) {
  SizedOperands operands(event);
  return {operands.Next(), operands.Next(), operands.Next() != 0};
}

inline TaskEndEvent GetTaskEnd(const LongEvent& event) {
  SizedOperands operands(event);
  return {operands.Next(), operands.Next()};
}

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_TASK_EVENTS_H_
