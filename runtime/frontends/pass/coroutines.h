// SPDX-License-Identifier: Apache-2.0
// Follows C++20 coroutines from thread to thread, by what the plugins report of them.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_COROUTINES_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_COROUTINES_H_

#include "runtime/abi/probes.h"

namespace callspan::runtime {

// An abi::CoroutineHook.
void OnCoroutineEvent(abi::CoroutineEvent event, uintptr_t coroutine, abi::CoroutineSite* site);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_COROUTINES_H_
