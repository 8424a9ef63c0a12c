// SPDX-License-Identifier: Apache-2.0
// Runs of the functions in CALLSPAN_ROOTS. For the owning thread.
#ifndef CALLSPAN_RUNTIME_CORE_SESSIONS_H_
#define CALLSPAN_RUNTIME_CORE_SESSIONS_H_

#include "runtime/core/thread.h"

namespace callspan::runtime {

// Whether these two may do without blocking signals, for a session of this node.
bool IsSessionSimple(const Node* root);

// `whole` is false for one that is resumed; its time is left out of the percentiles.
void BeginSession(Thread& thread, bool whole);
void EndSession(Thread& thread, const Node& root);

// The two halves of EndSession that a part of a task has too.
void CountSession(uint32_t function, uint64_t wall_ns);
void BecomeIdle(Thread& thread);

// A part begins and ends with signals unblocked. A handler that finds this true records nothing.
inline bool IsSwitchingTasks(const Thread& thread) {
  return thread.work.part.task != nullptr && local.cursor->depth == 0;
}

// The gates that matter to a thread which is in no session. A budget must see all that are timed.
inline uint32_t GatesWhileIdle() { return HasBudget() ? kAllGates : kGatesOutsideSessions; }

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_SESSIONS_H_
