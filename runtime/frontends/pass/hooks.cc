// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/hooks.h"

#include <stddef.h>

#include "runtime/callers/site.h"
#include "runtime/format/timeline.h"
#include "runtime/frontends/pass/layout.h"
#include "runtime/functions/gate.h"
#include "runtime/process/process_state.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names that hooks_*.S use.
extern "C" {
void callspan_hook_enter();
void callspan_hook_exit();
void callspan_hook_tail();
void callspan_hook_rejoined();
void callspan_hook_switched();
void callspan_hook_line();
#ifdef __x86_64__
void callspan_hook_quick_tail();
void callspan_hook_enter_time();
void callspan_hook_exit_time();
void callspan_hook_enter_trace();
void callspan_hook_exit_trace();
void callspan_hook_enter_time_budget();
void callspan_hook_exit_time_budget();
void callspan_hook_enter_trace_budget();
void callspan_hook_exit_trace_budget();
#endif
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

static_assert(NODE_GATE == offsetof(Node, gate));
static_assert(NODE_CALLS == offsetof(Node, calls));
static_assert(NODE_SELF == offsetof(Node, self_ticks));
static_assert(NODE_PARENT == offsetof(Node, parent));
static_assert(NODE_FRAME == offsetof(Node, frame));
static_assert(NODE_DEPTH == offsetof(Node, depth));
static_assert(NODE_FLAGS == offsetof(Node, flags));
static_assert(NODE_SLOTS == offsetof(Node, slots));
static_assert(NODE_DISTANCE == offsetof(Node, frame_distance));
static_assert(NODE_RANGE == offsetof(Node, frame_range));
static_assert(LOCAL_CURSOR == offsetof(ThreadVariables, cursor));
static_assert(LOCAL_ADMITTED == offsetof(ThreadVariables, admitted_gates));
static_assert(LOCAL_EPOCH == offsetof(ThreadVariables, epoch));
static_assert(LOCAL_LAST == offsetof(ThreadVariables, last_ticks));
static_assert(LOCAL_POLL == offsetof(ThreadVariables, poll_ticks));
static_assert(LOCAL_EVENTS == offsetof(ThreadVariables, events));
static_assert(LOCAL_EVENTS_SIZE == offsetof(ThreadVariables, events_size));
static_assert(LOCAL_CREDIT == offsetof(ThreadVariables, credit));
static_assert(LOCAL_SKIPPED == offsetof(ThreadVariables, skipped_ps));
static_assert(LOCAL_TALLIES == offsetof(ThreadVariables, tallies));
static_assert(LIVE_GAP == offsetof(LiveState, gap_ticks));
static_assert(LIVE_LIMIT == offsetof(LiveState, timeline_limit));
static_assert(LIVE_EPOCH == offsetof(LiveState, epoch));
static_assert(LIVE_SKIPPED == offsetof(LiveState, skipped_ps));
static_assert(NODE_FLAGS + 2 == offsetof(Node, event_code));
static_assert(SLOT_MASK == kGateSlotMask);
static_assert(GATE_ID_SHIFT == kGateIdShift && GATE_ID_MASK == kMaxFunctionId);
static_assert(GATE_TIMED == kGateTimed);
static_assert(SPECIAL_NODES == kNodeSpecial);
static_assert(TAIL_CALL_DEPTH == abi::kTailCallDepth);
static_assert(EXIT_BIT == format::kExitBit);
static_assert(offsetof(Site, frame_pointer) == 8 && offsetof(Site, stack_pointer) == 24 &&
              sizeof(Site) == 40);

abi::Hooks GeneralHooks() {
  return {callspan_hook_enter,    callspan_hook_exit,     callspan_hook_tail,
          callspan_hook_rejoined, callspan_hook_switched, callspan_hook_line};
}

abi::Hooks RecordingHooks() {
  abi::Hooks hooks = GeneralHooks();
#ifdef __x86_64__
  hooks.tail = callspan_hook_quick_tail;
  if (state.monotonic_clock) return hooks;
  if (HasBudget()) {
    hooks.enter =
        state.has_timeline ? callspan_hook_enter_trace_budget : callspan_hook_enter_time_budget;
    hooks.exit =
        state.has_timeline ? callspan_hook_exit_trace_budget : callspan_hook_exit_time_budget;
  } else {
    hooks.enter = state.has_timeline ? callspan_hook_enter_trace : callspan_hook_enter_time;
    hooks.exit = state.has_timeline ? callspan_hook_exit_trace : callspan_hook_exit_time;
  }
#endif
  return hooks;
}

}  // namespace callspan::runtime
