// SPDX-License-Identifier: Apache-2.0
// The life of a recording: from the first module's constructor, through forks, to the exit.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_START_STOP_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_START_STOP_H_

#include "runtime/abi/attachment.h"
#include "runtime/lifecycle/front_end.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Reads the environment and begins to record if it says so. Only the first call does anything.
void Initialize(const FrontEnds& front_ends, char** environment);

void Attach(const abi::Attachment* attachment);
void Detach(const abi::Attachment* attachment);

// Lets the sampler know of the calling thread at once, and of its end.
void AnnounceThread();
// At exit. Calls that come later are still recorded.
void Finish();

// Creates the file, with the recording paused. Returns false, having said why, if it cannot.
bool BeginRecording() CALLSPAN_LOCKED;

// Whether the process has a file of its own, which a forked child gets here.
bool HasRecording() CALLSPAN_LOCKED;

// The same, leaving out a visit, which the program must not notice.
bool HasOwnRecording() CALLSPAN_LOCKED;

// For a visit, paused or inherited: gives up its file and descriptors.
void CloseRecording() CALLSPAN_LOCKED;

// Charges the time of all open calls, so that the file is whole up to now.
void BringFileUpToDate() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_START_STOP_H_
