// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/shadow_stack.h"

#include <signal.h>
#include <string.h>

#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kFirstCapacity = 64;
// An exit looks for its call under at most this many that still seem to be open.
constexpr uint32_t kMaxSkippedCalls = 256;
// A position that replaces no call.
constexpr uintptr_t kOnAnotherStack = 0;

constinit ShadowCall outermost = {UINTPTR_MAX, UINTPTR_MAX, 0, 0, 0, 0, 0, 0};
// What a thread has before its first call.
constinit ShadowStack no_stack = {0, &outermost, 0, 0, 0};

ArenaVector<ShadowStack*> all_stacks;
size_t next_to_check = 0;

void SetDepth(ShadowStack& stack, uint32_t depth) {
  stack.state = stack.state - stack.depth() + ShadowStack::kOneChange + depth;
}

// A thread makes calls until its very end, so its stack is free only once the kernel has forgotten
// it. Checking a few for each new thread keeps their number within a small multiple of the threads.
ShadowStack* ObtainStack() {
  constexpr int kChecks = 4;
  const int pid = ProcessId();
  ShadowStack* stack = nullptr;
  for (int i = 0; i < kChecks && stack == nullptr && all_stacks.size() != 0; ++i) {
    ShadowStack* other = all_stacks[next_to_check++ % all_stacks.size()];
    if (other->pid == pid && ThreadIsGone(pid, other->tid)) stack = other;
  }
  if (stack == nullptr) {
    // A line of its own: threads must not share one.
    stack = static_cast<ShadowStack*>(state.arena.Allocate(Max<size_t>(sizeof(ShadowStack), 64)));
    if (stack == nullptr || !all_stacks.Append(state.arena, stack)) return nullptr;
    *stack = no_stack;
  }
  SetDepth(*stack, 0);
  stack->pid = pid;
  stack->tid = ThreadId();
  return stack;
}

// Outgrown storage stays, since an interrupted hook may still use it.
bool Reserve(uint32_t depth) {
  if (depth <= shadow_stack->deepest) return true;
  const MutexLock lock(live.mutex);
  ShadowStack* stack = shadow_stack == &no_stack ? ObtainStack() : shadow_stack;
  if (stack == nullptr) return false;
  shadow_stack = stack;
  if (depth <= stack->deepest) return true;
  const uint32_t capacity = Max(kFirstCapacity, 2 * depth);
  auto* calls = state.arena.New<ShadowCall>(capacity);
  if (calls == nullptr) return false;
  memcpy(calls, stack->calls, (stack->depth() + 1) * sizeof(ShadowCall));
  stack->calls = calls;
  stack->deepest = capacity - 1;
  SetDepth(*stack, stack->depth());
  return true;
}

// Moves the cursor out of the call, unless a probe of another front end has done so.
void CloseIfOpen(Token token) {
  const Node* node = NodeOf(token);
  const Node* open = local.cursor;
  while (open->depth > node->depth) open = ParentOf(open);
  if (open->depth == node->depth && open->gate == node->gate) Resume(open->parent);
}

// Removes the calls over `depth`, which have not returned.
void Abandon(ShadowStack& stack, uint32_t depth) {
  for (uint32_t index = depth + 1; index <= stack.depth(); ++index) {
    const Token token = stack.calls[index].token;
    if ((token & abi::kTokenTagMask) == kTagPlace) continue;
    CloseIfOpen(token);
    break;
  }
  if (depth != stack.depth()) SetDepth(stack, depth);
}

// Keeps those calls over `depth` that may go on later. Code that runs in their place or just above
// it has ended them; code far away may be on another stack.
void SuspendOver(const ShadowStack& stack, uint32_t depth, uintptr_t position) {
  for (uint32_t last = stack.depth(); last > depth;) {
    const ShadowCall* calls = stack.calls;
    uint32_t first = last;
    while (first - 1 > depth && (calls[first - 1].base == calls[first].base ||
                                 calls[first - 1].stack_pointer - calls[first].base < kReach)) {
      --first;
    }
    const bool replaced =
        position >= calls[last].stack_pointer && position < calls[first].base + kReach;
    if (!replaced && !calls[last].on_signal_stack && calls[last].IsMappedAndIntact()) {
      const MutexLock lock(live.mutex);
      Suspend(&calls[first], last - first + 1);
    }
    last = first - 1;
  }
}

// Empty unless the thread is running on its alternate signal stack.
struct SignalStack {
  SignalStack() {
    stack_t stack{};
    Syscall(SYS_sigaltstack, nullptr, &stack);
    low = reinterpret_cast<uintptr_t>(stack.ss_sp);
    size = (stack.ss_flags & SS_ONSTACK) != 0 ? stack.ss_size : 0;
  }
  bool in_use() const { return size != 0; }
  bool Holds(const ShadowCall& call) const { return call.stack_pointer - low < size; }

  uintptr_t low;
  size_t size;
};

// The depth of the innermost call that code at `position` may be running under.
uint32_t SurvivingDepth(const ShadowStack& stack, uintptr_t position,
                        const SignalStack& signal_stack) {
  uint32_t depth = stack.depth();
  for (; depth > 0; --depth) {
    const ShadowCall& call = stack.calls[depth];
    if (signal_stack.in_use() && !signal_stack.Holds(call)) break;  // Interrupted by the signal.
    if (call.on_signal_stack && !signal_stack.in_use()) continue;
    if (call.base > position && call.IsMappedAndIntact()) break;
  }
  return depth;
}

// Goes on with suspended calls, if the thread has switched to their stack.
void ResumeSuspended(uintptr_t position, const SignalStack& signal_stack) {
  SuspendedCalls* suspended = nullptr;
  {
    const MutexLock lock(live.mutex);
    const ShadowCall& innermost = shadow_stack->calls[shadow_stack->depth()];
    suspended = TakeSuspended(position, innermost.base);
    if (suspended == nullptr) return;
    const bool has_room = Reserve(suspended->count);
    if (has_room) {
      SuspendOver(*shadow_stack, 0, kOnAnotherStack);
      memcpy(&shadow_stack->calls[1], suspended->calls, suspended->count * sizeof(ShadowCall));
      SetDepth(*shadow_stack, suspended->count);
    }
    Release(suspended);
    if (!has_room) return;
  }
  ShadowStack& stack = *shadow_stack;
  Resume(stack.calls[stack.depth()].token);
  Abandon(stack, SurvivingDepth(stack, position, signal_stack));
}

// Makes the innermost call one that code at `position` is running under. Returns whether that code
// is on the alternate signal stack.
bool Settle(uintptr_t position, bool is_entry) {
  const SignalStack signal_stack;
  ShadowStack& stack = *shadow_stack;
  uint32_t depth = SurvivingDepth(stack, position, signal_stack);
  if (!signal_stack.in_use()) {
    // A call that begins inside another's frame is on a stack that is a local array.
    const ShadowCall& survivor = stack.calls[depth];
    const bool switched =
        is_entry && position + 1 < survivor.base && position > survivor.stack_pointer + kNear;
    if (switched) depth = 0;
    SuspendOver(stack, depth, switched ? kOnAnotherStack : position);
  }
  Abandon(stack, depth);
  if (!signal_stack.in_use() && MayBeSuspendedNear(position))
    ResumeSuspended(position, signal_stack);
  return signal_stack.in_use();
}

}  // namespace

constinit __thread ShadowStack* shadow_stack = &no_stack;

bool PrepareEntry(ShadowCall& call, bool may_be_inlined) {
  const SignalBlock block;
  // Calls with the same base are kept for now, since they may be the host of an inlined one.
  call.on_signal_stack = Settle(call.base - 1, true);
  for (ShadowStack& stack = *shadow_stack;;) {
    const ShadowCall* innermost = &stack.calls[stack.depth()];
    if (innermost->base != call.base || IsHost(innermost, call, may_be_inlined)) break;
    Abandon(stack, stack.depth() - 1);
  }
  if (Reserve(shadow_stack->depth() + 1)) return true;
  if (IsRecording()) NoteAnomaly(format::Anomaly::kCallsLost);
  return false;
}

// There may be no such call: it may have begun before the recording did.
void EndCallSlow(uintptr_t function, uintptr_t return_address, uintptr_t position) {
  if (shadow_stack->depth() == 0 && !MayBeSuspendedNear(position)) return;
  const SignalBlock block;
  Settle(position, false);
  ShadowStack& stack = *shadow_stack;
  for (uint32_t depth = stack.depth(); depth > Excess(stack.depth(), kMaxSkippedCalls); --depth) {
    const ShadowCall& call = stack.calls[depth];
    if (call.function != function || call.return_address != return_address) continue;
    SetDepth(stack, depth - 1);
    return Exit(call.token);
  }
}

}  // namespace callspan::runtime
