// SPDX-License-Identifier: Apache-2.0
// The instrumented modules that are loaded now.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_ATTACHED_MODULES_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_ATTACHED_MODULES_H_

#include "runtime/abi/attachment.h"
#include "runtime/lifecycle/front_end.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

void SetFrontEnds(const FrontEnds& front_ends);
void MeasureFrontEnds() CALLSPAN_LOCKED;

void AddModule(const abi::Attachment* attachment) CALLSPAN_LOCKED;
void RemoveModule(const abi::Attachment* attachment) CALLSPAN_LOCKED;

// Switches on the modules that have been added, and from now on each new one.
void EnableModules() CALLSPAN_LOCKED;

// Makes the plugins' probes as cheap as they were before that. Nothing may be recording.
void DisableModules() CALLSPAN_LOCKED;

// Tells the front ends of a change of phase.
void UpdateModules() CALLSPAN_LOCKED;

// In a forked child, probes may not tally until the forking thread has left its parent's
// tables.
void AllowTallies(bool allowed) CALLSPAN_LOCKED;

// Does what the kernel does at a fork, for emulators that do not.
void ClearLivePages() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_ATTACHED_MODULES_H_
