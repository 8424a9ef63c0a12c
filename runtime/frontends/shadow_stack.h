// SPDX-License-Identifier: Apache-2.0
// Each thread's open calls, for the front ends that cannot keep a token in the function's frame.
//
// They get no event for a longjmp, an exception or a switch of stacks, so every event first checks
// that the innermost open call is still the one that is running, by the place of its frame and the
// return address in it. A push or pop commits in one instruction, and tries again if a signal
// handler came between; all else is done with signals blocked.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_H_
#define CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_H_

#include <stdint.h>

#include "runtime/core/step.h"
#include "runtime/frontends/shadow_call.h"
#include "runtime/frontends/suspended_calls.h"
#include "runtime/sampler/machine.h"

namespace callspan::runtime {

struct ShadowStack {
  static constexpr uint64_t kOneChange = uint64_t{1} << 32;

  static uint32_t DepthOf(uint64_t state) { return static_cast<uint32_t>(state); }
  uint64_t LoadState() const {
    const uint64_t loaded = __atomic_load_n(&state, __ATOMIC_RELAXED);
    SignalFence();
    return loaded;
  }
  uint32_t depth() const { return DepthOf(LoadState()); }

  uint64_t state;     // The depth, and above it a count of changes.
  ShadowCall* calls;  // From 1. The one at 0 is above every frame.
  uint32_t deepest;   // The greatest depth that there is room for.
  int pid;            // The owner.
  int tid;
};

[[gnu::visibility("hidden"),
  gnu::tls_model("initial-exec")]] extern constinit __thread ShadowStack* shadow_stack;

// Ends the calls that `call` shows to have been left, and makes room. False if there is none.
bool PrepareEntry(ShadowCall& call, bool may_be_inlined);
void EndCallSlow(uintptr_t function, uintptr_t return_address, uintptr_t position);

inline bool IsCaller(const ShadowCall& innermost, const ShadowCall& call) {
  if (innermost.stack_pointer - call.base < kNear) [[likely]]
    return innermost.IsIntact();
  // Far below, after code that is not recorded; or on another stack.
  return innermost.stack_pointer > call.base && !innermost.on_signal_stack &&
         !MayBeSuspendedNear(call.base);
}

// Whether `call` is inlined in the frame of `innermost`, rather than the next call from one place.
inline bool IsHost(const ShadowCall* innermost, const ShadowCall& call, bool may_be_inlined) {
  if (innermost->base != call.base || innermost->return_address != call.return_address)
    return false;
  for (; innermost->base == call.base; --innermost) {
    if (innermost->hook == call.hook) return false;
  }
  // GCC inlines a recursive function into itself.
  return may_be_inlined || innermost[1].function == call.function;
}

// Fills in the token. `may_be_inlined` is false if the hook was called from the function's own
// code.
[[gnu::always_inline]] inline void BeginCall(ShadowCall call, uint32_t gate, bool may_be_inlined) {
  ShadowStack* stack = shadow_stack;
  uint32_t depth = stack->depth();
  if (depth >= stack->deepest ||
      !(IsCaller(stack->calls[depth], call) || IsHost(&stack->calls[depth], call, may_be_inlined)))
      [[unlikely]] {
    ShadowCall prepared = call;  // Only this copy escapes, so `call` stays in registers.
    if (!PrepareEntry(prepared, may_be_inlined)) return;
    call.on_signal_stack = prepared.on_signal_stack;
    stack = shadow_stack;
    depth = stack->depth();
  }
  const ShadowCall& outer = stack->calls[depth];
  call.on_signal_stack |= outer.on_signal_stack;
  // An inlined call goes just under its host, and may share that place with others.
  const uintptr_t frame = call.base - (kCallsPushReturnAddress ? sizeof(uintptr_t) : 0);
  call.token = Enter(gate, outer.base == call.base ? frame - abi::kFrameMayBeShared : frame);
  if (call.token == 0) call.token = reinterpret_cast<Token>(local.cursor) | kTagPlace;
  for (;;) {
    const uint64_t before = stack->LoadState();
    if (ShadowStack::DepthOf(before) >= stack->deepest) return;
    stack->calls[ShadowStack::DepthOf(before) + 1] = call;
    if (ReplaceInOneStep(stack->state, before, before + ShadowStack::kOneChange + 1)) return;
  }
}

// `position` is in the function's frame. Returns false, having done nothing, unless the call is the
// innermost.
[[gnu::always_inline]] inline bool TryEndCall(uintptr_t function, uintptr_t return_address,
                                              uintptr_t position) {
  ShadowStack* stack = shadow_stack;
  const uint64_t before = stack->LoadState();
  const ShadowCall& call = stack->calls[ShadowStack::DepthOf(before)];
  const Token token = call.token;
  if (call.function != function || call.return_address != return_address ||
      (position >= call.base && call.return_slot != 0) || position + kNear <= call.stack_pointer ||
      !ReplaceInOneStep(stack->state, before, before + ShadowStack::kOneChange - 1)) {
    return false;
  }
  Exit(token);
  return true;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_H_
