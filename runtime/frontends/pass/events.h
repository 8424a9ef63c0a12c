// SPDX-License-Identifier: Apache-2.0
// What the hooks do in all but their commonest case. The probes keep nothing in a function's frame,
// so each event names its call by the frame's address, and the stack settles any doubt.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_PASS_EVENTS_H_
#define CALLSPAN_RUNTIME_FRONTENDS_PASS_EVENTS_H_

#include <stdint.h>

#include "runtime/callers/site.h"

namespace callspan::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names that hooks_*.S use.
extern "C" {

// `gate` is the word in the function's record.
void callspan_step_enter(uint64_t gate, const Site* site);
void callspan_step_exit(uint64_t gate, const Site* site);
bool callspan_step_tail(uint64_t gate, const Site* site);
void callspan_step_rejoined(uint64_t gate, const Site* site);
void callspan_step_switched(uint64_t gate, const Site* site);
void callspan_step_line(uint64_t gate, const Site* site);

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

// An abi::UnwindHook.
void OnUnwind(uintptr_t pc, uintptr_t stack_pointer, uintptr_t frame_pointer, bool leaves);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_PASS_EVENTS_H_
