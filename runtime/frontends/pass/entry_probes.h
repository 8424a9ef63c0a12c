// SPDX-License-Identifier: Apache-2.0
// Tells which function a piece of code is by reading its entry probe, which
// runtime/abi/probe_code.h defines. A visit needs that for the calls that were open before it, such
// as that of main.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_ENTRY_PROBES_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_ENTRY_PROBES_H_

#include <stdint.h>

#include "runtime/modules/module_list.h"

namespace callspan::runtime {

// The id of the function whose probe is in the code from `start` to `end`; zero if none is.
uint32_t IdOfEntryProbe(const Module& module, uintptr_t start, uintptr_t end);

// The same, but only for a function that has been called. The hooks learn the code of its first
// call, and a compiler may have made other copies, such as GCC's `.constprop`.
uint32_t IdOfCopy(const Module& module, uintptr_t start, uintptr_t end);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_ENTRY_PROBES_H_
