// SPDX-License-Identifier: Apache-2.0
// The hook that a probe calls.
#ifndef CALLSPAN_PLUGIN_POLICY_HOOK_H_
#define CALLSPAN_PLUGIN_POLICY_HOOK_H_

#include <cstddef>
#include <cstdint>

#include "runtime/abi/probes.h"

namespace callspan::policy {

// Offsets in abi::Module.
enum class Hook : uint8_t {
  kEnter = offsetof(abi::Module, hooks.enter),
  kExit = offsetof(abi::Module, hooks.exit),
  kTail = offsetof(abi::Module, hooks.tail),
  kRejoined = offsetof(abi::Module, hooks.rejoined),
  kSwitched = offsetof(abi::Module, hooks.switched),
  kLine = offsetof(abi::Module, hooks.line),
};

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_HOOK_H_
