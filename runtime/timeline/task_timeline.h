// SPDX-License-Identifier: Apache-2.0
// The finished parts of a task, while CALLSPAN_KEEP cannot yet know whether it is slow. Short parts
// wait in memory, so that the file does not grow with the tasks in flight. Any thread may call
// these, with signals unblocked.
#ifndef CALLSPAN_RUNTIME_TIMELINE_TASK_TIMELINE_H_
#define CALLSPAN_RUNTIME_TIMELINE_TASK_TIMELINE_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/timeline/timeline_store.h"

namespace callspan::runtime {

// Zeroed memory has no parts.
class TaskTimeline {
 public:
  // Copies a part that fits one SessionBlock. Returns false if no memory is left for it.
  bool Hold(TimelineStore& store, uint32_t tree, const format::TimelineHeader& header,
            const format::Unit* units, size_t count);

  // Takes a part that is in the file already.
  void Adopt(TimelineStore& store, SessionBlock* blocks) CALLSPAN_LOCKED;

  // For a task that has ended. May answer yes in error.
  bool MayBeKept(const TimelineStore& store, uint64_t wall_ns) const;

  // Keeps or forgets the parts so far. Call it at the task's end, and after each later part.
  void Settle(TimelineStore& store, uint64_t task, uint64_t wall_ns);

  // Puts the parts in the file for good, beside the sessions that are kept.
  void Preserve(TimelineStore& store) CALLSPAN_LOCKED;

  // Forgets the parts that are not kept. No other thread may be using it.
  void Clear(TimelineStore& store);

 private:
  bool IsFor(const TimelineStore& store) const;
  void Follow(TimelineStore& store) CALLSPAN_LOCKED;
  void StoreHeld(TimelineStore& store) CALLSPAN_LOCKED;
  void FreeHeld();

  // Parts from before a fork or a drop belong to trees and blocks that are gone.
  const TimelineStore* store_;
  uint32_t drops_;
  uint64_t held_;  // A list of pieces of memory.
  SessionBlock* blocks_;
  bool is_judged_;
  bool is_kept_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_TASK_TIMELINE_H_
