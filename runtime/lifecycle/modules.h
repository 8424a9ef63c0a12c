// SPDX-License-Identifier: Apache-2.0
// The instrumented modules that are loaded now. Needs an Exclusive.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_MODULES_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_MODULES_H_

#include "runtime/abi/attachment.h"
#include "runtime/lifecycle/front_end.h"

namespace callspan::runtime {

void SetFrontEnds(const FrontEnds& front_ends);
format::ProbeCost MeasureProbeCost();

void AddModule(const abi::Attachment* attachment);
void RemoveModule(const abi::Attachment* attachment);

// Switches on the modules that have been added, and from now on each new one.
void EnableModules();

// Tells the front ends of a change of phase.
void UpdateModules();

// In a forked child, probes may not step inline until the forking thread has left its parent's
// tree.
void AllowInlineSteps(bool allowed);

// Needs no lock. Does what the kernel does at a fork, for emulators that do not.
void ClearLivePages();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_MODULES_H_
