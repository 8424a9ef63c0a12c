// SPDX-License-Identifier: Apache-2.0
// The entry points of hooks_*.S.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_

#include "runtime/abi/probes.h"

namespace callspan::runtime {

// Those that are right at any time, and the quickest for the mode while it records.
abi::Hooks GeneralHooks();
abi::Hooks RecordingHooks();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_HOOKS_H_
