// SPDX-License-Identifier: Apache-2.0
// The scope of an event that is done with signals blocked. It brings the calling thread up to date,
// and counts its own time as overhead.
#ifndef CALLSPAN_RUNTIME_CORE_SLOW_PATH_H_
#define CALLSPAN_RUNTIME_CORE_SLOW_PATH_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/os/exclusion.h"

namespace callspan::runtime {

class SlowPath {
 public:
  // Only if `may_begin` does it give the thread a tree, or a forked child a file.
  explicit SlowPath(bool may_begin);
  ~SlowPath();
  SlowPath(const SlowPath&) = delete;
  SlowPath& operator=(const SlowPath&) = delete;

  // With its time charged up to now. Null if it is not recording.
  Thread* thread() const { return thread_; }

  // Charges the scope to a function, for which the budget may cease to time it.
  void Blame(uint32_t gate) { blamed_gate_ = gate; }

 private:
  void Finish();

  uint64_t start_ticks_ = ReadTicks();
  SignalBlock block_;
  const bool is_counted_ = LoadShared(state.was_visited);
  uint64_t ready_ticks_;
  Thread* thread_;
  uint32_t blamed_gate_ = 0;
};

// Calls Callbacks::poll if that is due. Needs signals blocked.
void TryPoll();

// Whether the recording is paused, and nothing is due that would restart it.
bool IsSurelyPaused();

// Follows the program while nothing is recorded, without writing to any node.
void MoveParkedCursor(Node* node);

// For a thread that makes calls which are not timed.
void RequireSamples(Thread& thread);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_SLOW_PATH_H_
