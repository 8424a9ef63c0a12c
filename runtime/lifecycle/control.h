// SPDX-License-Identifier: Apache-2.0
// Starting and pausing, at the word of the program, the clock or `callspan control`. Needs an
// Exclusive, and a file.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_

#include "runtime/format/process.h"

namespace callspan::runtime {

// Sets the first start by CALLSPAN_START.
void ScheduleStart();

// Does at once what `callspan control` would ask for.
void RequestActivity(format::Activity activity);

// For a forked child's new file: goes on as its parent was.
void InheritActivity(bool was_recording);

// Obeys requests and deadlines, and does periodic work.
void ServeDueWork();

// Brings the file's clocks and totals up to date.
void Checkpoint();

// Forgets all that has been recorded.
void DropRecording();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_CONTROL_H_
