// SPDX-License-Identifier: Apache-2.0
// Where link flags come before the objects, the stub's personality routines refer only weakly to
// what they call. So an object that uses one must ask for that itself.
#ifndef CALLSPAN_PLUGIN_POLICY_PERSONALITY_NEEDS_H_
#define CALLSPAN_PLUGIN_POLICY_PERSONALITY_NEEDS_H_

#include <string>

namespace callspan::plugin {

// Assembler directives that make the linker find the unwinder, and the routine that is `replaced`
// unless that is null.
inline std::string PersonalityNeeds(const char* replaced) {
  const std::string unwinder = ".globl _Unwind_GetIP, _Unwind_GetCFA, _Unwind_GetGR";
  return replaced != nullptr ? unwinder + ", " + replaced + "\n" : unwinder + "\n";
}

}  // namespace callspan::plugin

#endif  // CALLSPAN_PLUGIN_POLICY_PERSONALITY_NEEDS_H_
