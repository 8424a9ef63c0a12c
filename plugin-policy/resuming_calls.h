// SPDX-License-Identifier: Apache-2.0
// The calls after which a plugin puts a probe, since the thread may have been elsewhere meanwhile.
// The runtime finds any other such jump at the next event; these make the times exact as well.
#ifndef CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_
#define CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_

#include <optional>
#include <string_view>

#include "plugin-policy/hook.h"

namespace callspan::policy {

// kSwitched if another stack may run during the call, kRejoined if it may return twice, and else
// nothing. `returns_twice` is whether the compiler knows that of the callee.
std::optional<Hook> HookAfterCall(std::string_view symbol, bool returns_twice);

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_
