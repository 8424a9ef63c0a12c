// SPDX-License-Identifier: Apache-2.0
#include "runtime/libcalls/library_calls.h"

#include <stddef.h>

#include "runtime/core/call_path.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/step.h"
#include "runtime/frontends/pass/events.h"
#include "runtime/functions/selection.h"
#include "runtime/functions/tallies.h"
#include "runtime/libcalls/layout.h"
#include "runtime/libcalls/library_values.h"
#include "runtime/libcalls/return_sites.h"
#include "runtime/libcalls/under_caller.h"
#include "runtime/os/own_code.h"

namespace callspan::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names that trampolines_*.S use.
extern "C" {
void callspan_trampoline_enter();
void callspan_trampoline_exit();
#ifdef __x86_64__
void callspan_trampoline_enter_time();
void callspan_trampoline_exit_time();
void callspan_trampoline_enter_trace();
void callspan_trampoline_exit_trace();
#endif
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

static_assert(BINDING_TARGET == offsetof(Binding, target));
static_assert(BINDING_SLOT == offsetof(Binding, slot));
static_assert(BINDING_CONTEXT == offsetof(Binding, context));
static_assert(FUNCTION_ENTRY == offsetof(LibraryFunction, entry));
static_assert(FUNCTION_ID == offsetof(LibraryFunction, id));
static_assert(ENTRY_GATE == offsetof(FunctionEntry, gate));
static_assert(ENTRY_TALLY == offsetof(FunctionEntry, tally));
static_assert(SITE_RETURN == offsetof(ReturnSite, return_address));
static_assert(SITE_FUNCTION == offsetof(ReturnSite, function));
static_assert(SITE_CALLER_GATE == offsetof(ReturnSite, caller_gate));
static_assert(SITE_SLOT == offsetof(ReturnSite, slot));
static_assert(SITE_SHOWS_CALLER == offsetof(ReturnSite, shows_caller));
static_assert(TALLY_BIAS == abi::kTallyBias && TALLIED_NODE == format::kNodeTallied);
static_assert(UNCOMMON_NODES == (kNodeSpecial & ~kNodeUnderTallied));
static_assert(sizeof(CallRegisters) == 144);

namespace {

void (*trampoline)() = callspan_trampoline_enter;

void Intercept(const ImportedFunction& imported, Binding& binding) {
  AssumeLocked();
  binding.context = SelectLibraryFunction(imported);
  if (binding.context != nullptr) binding.entry = reinterpret_cast<uintptr_t>(trampoline);
}

// The other front ends keep their own stacks, and their calls need not be frames of the real one.
bool HasShadowStacks() { return HasFunctions() && !HasPluginProbes(); }

void Tally(uint32_t tally, const Site& site) {
  const uint64_t word = abi::kTallyBias + tally * sizeof(uint64_t);
  const uint64_t table = IsUpToDate() ? LoadShared(local.tallies[TallySize()]) : 0;
  if (table == 0) return callspan_step_enter(word, &site);
  AddInOneStep(*reinterpret_cast<uint64_t*>(table + word), 1);
}

void EnterCall(const FunctionEntry& entry, uint32_t gate, ReturnSite& place, const Site& site) {
  if (IsTallied(gate)) return Tally(entry.tally, site);
  if (!HasFunctions()) return EnterUnderCaller(gate, place, site);
  if (HasShadowStacks()) {
    Enter(gate, site.frame);
    return;
  }
  if (place.slot != (gate & kGateSlotMask)) place.slot = gate & kGateSlotMask;
  callspan_step_enter(gate, &site);
}

void ExitCall(uint32_t id, const Site& site) {
  const Node* node = local.cursor;
  const bool is_cursor = IsCallOf(node, id);
  if (is_cursor && node->frame == site.frame && IsUpToDate()) return Exit(TokenOf(node));
  // The call has no node: it was tallied, hidden or outside a session.
  if (!is_cursor && node->frame > site.frame && IsUpToDate()) return;
  if (!HasShadowStacks()) {
    return callspan_step_exit(abi::kGateHooked | kGateTimed | id << kGateIdShift, &site);
  }
  while (node->frame < site.frame) node = ParentOf(node);
  if (IsCallOf(node, id)) Exit(TokenOf(node));
}

// The trampoline's frame stands for that of the call.
[[gnu::always_inline]] inline Site SiteInTrampoline(const CallRegisters& registers) {
  Site site = SiteOfCaller();
  site.frame = registers.frame;
  site.base_pointer = registers.base_pointer;
  return site;
}

}  // namespace

void InterceptLibraryCalls() {
  SetThunkExit(callspan_trampoline_exit);
#ifdef __x86_64__
  if (!state.options.value_functions.is_set() && !state.monotonic_clock) {
    trampoline =
        state.has_timeline ? callspan_trampoline_enter_trace : callspan_trampoline_enter_time;
    SetThunkExit(state.has_timeline ? callspan_trampoline_exit_trace
                                    : callspan_trampoline_exit_time);
  }
#endif
  InterceptImports(Intercept);
}

uintptr_t callspan_library_enter(const CallRegisters* registers, const Binding* binding,
                                 uintptr_t return_address) {
  // A runtime that is linked into the program may share the program's PLT.
  if (IsRuntimeCode(return_address) || (!IsUpToDate() && IsSurelyPaused())) return 0;
  auto& function = *static_cast<LibraryFunction*>(binding->context);
  if (LoadShared(function.entry->gate) == 0) return 0;
  ReturnSite* place = SiteFor(function, return_address);
  const uint32_t gate = LoadShared(function.entry->gate);
  if (gate == 0) return 0;
  const Site site = SiteInTrampoline(*registers);
  ReturnSite no_place = {};
  EnterCall(*function.entry, gate, place != nullptr ? *place : no_place, site);
  RecordLibraryArguments(function.id, registers->integers, registers->floats, site.frame);
  if (place == nullptr || function.treatment == Return::kIgnored) {
    ExitCall(function.id, site);
    return 0;
  }
  NoteRecentSite(*place);
  return ThunkOf(*place);
}

void callspan_library_exit(const CallRegisters* registers, const ReturnSite* place) {
  RecordLibraryResult(place->function, registers->integers, registers->floats, registers->frame);
  ExitCall(place->function, SiteInTrampoline(*registers));
}

}  // namespace callspan::runtime
