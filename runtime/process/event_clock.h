// SPDX-License-Identifier: Apache-2.0
// The clock that times events, and the length of its tick.
#ifndef CALLSPAN_RUNTIME_PROCESS_EVENT_CLOCK_H_
#define CALLSPAN_RUNTIME_PROCESS_EVENT_CLOCK_H_

#include "runtime/format/process.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Picks the clock and takes a first reading. FinishTickRate waits for a second one, so other work
// can fill the time between. It also times a system call.
void BeginTickRate() CALLSPAN_LOCKED;
void FinishTickRate() CALLSPAN_LOCKED;

// Writes the start of the recording into the file's header.
void MarkRecordingStart(format::Process& header) CALLSPAN_LOCKED;

// Writes a later reading, so that the file of a killed program has one.
void MarkClocks(format::Process& header) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_PROCESS_EVENT_CLOCK_H_
