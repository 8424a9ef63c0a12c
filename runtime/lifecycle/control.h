// SPDX-License-Identifier: Apache-2.0
// Starting and pausing, at the word of the program, the clock or `callspan control`. The process
// must have a recording.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_

#include "runtime/format/process.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Sets the first start by CALLSPAN_START.
void ScheduleStart() CALLSPAN_LOCKED;

// Does at once what `callspan control` would ask for.
void RequestActivity(format::Activity activity) CALLSPAN_LOCKED;

// Starts now, unless CALLSPAN_START says otherwise.
void StartUnlessDeferred() CALLSPAN_LOCKED;

// For a forked child's new file: goes on as its parent was.
void InheritActivity(bool was_recording) CALLSPAN_LOCKED;

// Obeys requests and deadlines, and does periodic work.
void ServeDueWork() CALLSPAN_LOCKED;

// Brings the file's clocks and totals up to date.
void Checkpoint() CALLSPAN_LOCKED;

// Forgets all that has been recorded.
void DropRecording() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_
