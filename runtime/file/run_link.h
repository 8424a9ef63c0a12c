// SPDX-License-Identifier: Apache-2.0
// The process's end of runtime/format/run_link.h. Without `callspan run`, every request fails.
#ifndef CALLSPAN_RUNTIME_FILE_RUN_LINK_H_
#define CALLSPAN_RUNTIME_FILE_RUN_LINK_H_

#include <stddef.h>

#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Connects at once, since a process that has entered a network namespace no longer can. From now
// on, what cannot be said on the standard error is said by `run`.
void LinkToRun(char* const* environment) CALLSPAN_LOCKED;

// The same link to `callspan attach`, which says everything: the standard error is the program's.
void LinkToVisitor(char* const* settings) CALLSPAN_LOCKED;
void UnlinkFromVisitor() CALLSPAN_LOCKED;

// Whether the process's file goes to `run`. The program may have chosen another place.
bool RecordsForRun();
bool IsChildOfRun();

// Returns the descriptor of a new, empty, locked file, and stores its path; or returns -1.
int AskRunForFile(char* path, size_t capacity);
void TellRunOfNoFile();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_RUN_LINK_H_
