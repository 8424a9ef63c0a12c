// SPDX-License-Identifier: Apache-2.0
// Each thread's open calls, for the front ends without a plugin.
//
// They get no event for a longjmp, an exception or a switch of stacks, so every event first checks
// that the innermost open call is still the one that is running, by the place of its frame and the
// return address in it. A push or pop commits in one instruction, and takes the slow path if a
// signal handler came between; all else is done with signals blocked.
#ifndef CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_STACK_H_
#define CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_STACK_H_

#include <stdint.h>

#include "runtime/core/step.h"
#include "runtime/frontends/shadow_stack/shadow_call.h"
#include "runtime/frontends/shadow_stack/suspended_calls.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {

struct ShadowStorage;

struct ShadowStack {
  static constexpr int kCountBits = 16;
  static constexpr uint64_t kOneCall = sizeof(ShadowCall) << kCountBits;

  // Null before the thread's first call.
  static ShadowCall* Innermost(uint64_t state) {
    return reinterpret_cast<ShadowCall*>(state >> kCountBits);
  }
  static uint64_t Counted(uint64_t state) {
    return (state >> kCountBits << kCountBits) | static_cast<uint16_t>(state + 1);
  }

  uint64_t LoadState() const {
    SignalFence();
    const uint64_t loaded = __atomic_load_n(&state, __ATOMIC_RELAXED);
    SignalFence();
    return loaded;
  }

  // The innermost call's address, with a count of pushes in the low bits, so that one comparison
  // shows whether a signal handler has used the stack meanwhile.
  uint64_t state;
  const ShadowCall* last;  // The last entry that the storage has room for.
  ShadowStorage* storage;
};

[[gnu::visibility("hidden"),
  gnu::tls_model("initial-exec")]] extern constinit __thread ShadowStack shadow_stack;

inline Token PlaceToken() { return reinterpret_cast<Token>(local.cursor) | kTagPlace; }

// Ends the calls that `call` shows to have been left, then pushes it. Null if there is no room.
const ShadowCall* PushSlow(ShadowCall call, bool may_be_inlined);
void EndCallSlow(uintptr_t function, uintptr_t return_address, uintptr_t position);

[[gnu::always_inline]] inline bool IsCaller(const ShadowCall& innermost, const ShadowCall& call) {
  if (innermost.stack_pointer - call.base < kNear) [[likely]]
    return innermost.IsIntact();
  // Far below, after code that is not recorded; or on another stack.
  return innermost.stack_pointer > call.base && !innermost.on_signal_stack &&
         !MayBeSuspendedNear(call.base);
}

// Whether `call` is inlined in the frame of `innermost`, rather than the next call from one place.
[[gnu::always_inline]] inline bool IsHost(const ShadowCall* innermost, const ShadowCall& call,
                                          bool may_be_inlined) {
  if (innermost->base != call.base || innermost->return_address != call.return_address)
    return false;
  for (; innermost->base == call.base; --innermost) {
    if (innermost->hook == call.hook) return false;
  }
  // GCC inlines a recursive function into itself.
  return may_be_inlined || innermost[1].function == call.function;
}

// Null, having done nothing, unless the innermost call is plainly the caller or the host.
[[gnu::always_inline]] inline const ShadowCall* TryPush(const ShadowCall& call,
                                                        bool may_be_inlined) {
  const uint64_t before = shadow_stack.LoadState();
  ShadowCall* outer = ShadowStack::Innermost(before);
  if (outer >= shadow_stack.last ||
      !(IsCaller(*outer, call) || IsHost(outer, call, may_be_inlined))) [[unlikely]] {
    return nullptr;
  }
  // Field by field: a copy of the whole goes through memory, and stalls.
  ShadowCall& pushed = outer[1];
  pushed.base = call.base;
  pushed.stack_pointer = call.stack_pointer;
  pushed.function = call.function;
  pushed.return_address = call.return_address;
  pushed.return_slot = call.return_slot;
  pushed.hook = call.hook;
  pushed.on_signal_stack = outer->on_signal_stack;
  pushed.token = PlaceToken();
  return ReplaceInOneStep(shadow_stack.state, before,
                          ShadowStack::Counted(before) + ShadowStack::kOneCall)
             ? &pushed
             : nullptr;
}

// Records the call that has just been pushed.
[[gnu::always_inline]] inline void EnterPushed(const ShadowCall* pushed, uint32_t gate) {
  const uintptr_t base = pushed->base;
  const uintptr_t frame = base - (kCallsPushReturnAddress ? sizeof(uintptr_t) : 0);
  // An inlined call goes just under its host, and may share that place with others.
  const Token token = Enter(gate, pushed[-1].base == base ? frame - abi::kFrameMayBeShared : frame);
  // A signal handler may have moved the stack.
  ShadowCall* innermost = ShadowStack::Innermost(shadow_stack.LoadState());
  if (token != 0 && innermost->base == base) innermost->token = token;
}

// `may_be_inlined` is false if the hook was called from the function's own code.
[[gnu::always_inline]] inline void BeginCall(const ShadowCall& call, uint32_t gate,
                                             bool may_be_inlined) {
  const ShadowCall* pushed = TryPush(call, may_be_inlined);
  if (pushed == nullptr && (pushed = PushSlow(call, may_be_inlined)) == nullptr) return;
  EnterPushed(pushed, gate);
}

// `position` is in the function's frame. Returns false, having done nothing, unless the call is the
// innermost.
[[gnu::always_inline]] inline bool TryEndCall(uintptr_t function, uintptr_t return_address,
                                              uintptr_t position) {
  const uint64_t before = shadow_stack.LoadState();
  const ShadowCall* call = ShadowStack::Innermost(before);
  if (call == nullptr || call->function != function || call->return_address != return_address ||
      (position >= call->base && call->return_slot != nullptr) ||
      position + kNear <= call->stack_pointer) {
    return false;
  }
  // It stays on the stack until it has left the tree, in case a signal handler never returns.
  const uintptr_t base = call->base;
  Exit(call->token);
  for (uint64_t now = before;
       !ReplaceInOneStep(shadow_stack.state, now, now - ShadowStack::kOneCall);) {
    now = shadow_stack.LoadState();
    if (ShadowStack::Innermost(now)->base != base) break;
  }
  return true;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FRONTENDS_SHADOW_STACK_SHADOW_STACK_H_
