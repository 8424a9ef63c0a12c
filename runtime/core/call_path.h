// SPDX-License-Identifier: Apache-2.0
// The call path of something that is no recorded call itself, such as a lock or an allocation.
#ifndef CALLSPAN_RUNTIME_CORE_CALL_PATH_H_
#define CALLSPAN_RUNTIME_CORE_CALL_PATH_H_

#include <stdint.h>

#include "runtime/callers/code_owners.h"
#include "runtime/callers/site.h"
#include "runtime/functions/gate.h"

namespace callspan::runtime {

// Where the calling function will return to. Use it in the very function that the program called.
[[gnu::always_inline]] inline Site SiteOfCaller() {
  const auto stack_pointer = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  return {FrameBelow(stack_pointer), *static_cast<const uintptr_t*>(__builtin_frame_address(0)), 0,
          stack_pointer, reinterpret_cast<uintptr_t>(__builtin_return_address(0))};
}

// The node, in the file and of the calling thread's tree, for the code at a site that SiteOfCaller
// gave. The path has the recorded calls, tallied ones too. In a program without probes it has the
// innermost kMostCallers functions on the stack instead, which readers name by their addresses.
//
// Null if the thread is not recording, or the site is in the runtime; otherwise CurrentThread() is
// set. Outside a session or in a hidden call the node has kNodeIdle or kNodeBarrier. It is safe in
// a signal handler, keeps errno, and makes no system call on a path that it has seen before.
Node* CallPathAt(const Site& site);

inline constexpr uint32_t kMostCallers = 96;

// The gate of the node that stands for code without probes on a path. Zero if there is no room.
// Needs signals blocked.
uint32_t CallerGateOf(CodeOwner& code);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_CALL_PATH_H_
