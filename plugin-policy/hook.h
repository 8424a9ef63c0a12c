// SPDX-License-Identifier: Apache-2.0
// The hook that a probe calls.
#ifndef CALLSPAN_PLUGIN_POLICY_HOOK_H_
#define CALLSPAN_PLUGIN_POLICY_HOOK_H_

#include <cstddef>
#include <cstdint>

#include "runtime/abi/probes.h"

namespace callspan::policy {

// Offsets in abi::ModuleState.
enum class Hook : uint8_t {
  kEnter = offsetof(abi::ModuleState, hooks.enter),
  kExit = offsetof(abi::ModuleState, hooks.exit),
  kTail = offsetof(abi::ModuleState, hooks.tail),
  kRejoined = offsetof(abi::ModuleState, hooks.rejoined),
  kSwitched = offsetof(abi::ModuleState, hooks.switched),
  kLine = offsetof(abi::ModuleState, hooks.line),
  kWord = offsetof(abi::ModuleState, value_hooks.word),
  kArguments = offsetof(abi::ModuleState, value_hooks.arguments),
  kResult = offsetof(abi::ModuleState, value_hooks.result),
};

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_HOOK_H_
