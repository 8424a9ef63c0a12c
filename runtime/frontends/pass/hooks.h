// SPDX-License-Identifier: Apache-2.0
// The entry points of hooks_*.S.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_

#include "runtime/abi/probes.h"

namespace callspan::runtime {

// Hooks that work in any mode, and while paused.
abi::Hooks GeneralHooks();
// The quickest hooks for the current mode, valid only while recording.
abi::Hooks RecordingHooks();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_
