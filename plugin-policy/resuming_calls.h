// SPDX-License-Identifier: Apache-2.0
// The calls after which a plugin puts a probe, since the thread may have been elsewhere meanwhile.
// The runtime finds any other such jump at the next event; these make the times exact as well.
#ifndef CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_
#define CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_

#include <string_view>

namespace callspan::policy {

enum class Resumption {
  kNone,
  kRejoined,  // The call may return twice, and gets the `rejoined` hook.
  kSwitched,  // Another stack may run during the call, which gets the `switched` hook.
};

// `returns_twice` is whether the compiler knows that of the callee.
Resumption ResumptionAfter(std::string_view symbol, bool returns_twice);

}  // namespace callspan::policy

#endif  // CALLSPAN_PLUGIN_POLICY_RESUMING_CALLS_H_
