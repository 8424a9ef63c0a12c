// SPDX-License-Identifier: Apache-2.0
// A thread that is started under a root works for that session while it lasts.
#ifndef CALLSPAN_RUNTIME_ENTRY_THREAD_TASKS_H_
#define CALLSPAN_RUNTIME_ENTRY_THREAD_TASKS_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Registers the replacements of pthread_create and thrd_create.
void FollowNewThreads() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ENTRY_THREAD_TASKS_H_
