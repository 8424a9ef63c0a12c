// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/shadow_stack/shadow_stack.h"

#include <signal.h>
#include <string.h>

#include "runtime/core/recording.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/signal_action.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {

struct ShadowStorage {
  ShadowCall* calls;  // From 1. The one at 0 is above every frame.
  uint32_t capacity;
  int pid;  // The owner.
  int tid;
};

namespace {

constexpr uint32_t kFirstCapacity = 64;
// An exit looks for its call under at most this many that still seem to be open.
constexpr uint32_t kMaxSkippedCalls = 256;
// A position that replaces no call.
constexpr uintptr_t kOnAnotherStack = 0;

ArenaVector<ShadowStorage*> all_storage;
size_t next_to_check = 0;

ShadowCall* Calls() { return shadow_stack.storage->calls; }
ShadowCall& Innermost() { return *ShadowStack::Innermost(shadow_stack.state); }
uint32_t Depth() { return static_cast<uint32_t>(&Innermost() - Calls()); }

void SetDepth(uint32_t depth) {
  shadow_stack.state = reinterpret_cast<uint64_t>(Calls() + depth) << ShadowStack::kCountBits |
                       static_cast<uint16_t>(shadow_stack.state + 1);
}

// A thread makes calls until its very end, so its stack is free only once the kernel has forgotten
// it. Checking a few for each new thread keeps their number within a small multiple of the threads.
ShadowStorage* ObtainStorage() CALLSPAN_LOCKED {
  constexpr int kChecks = 4;
  const int pid = ProcessId();
  ShadowStorage* storage = nullptr;
  for (int i = 0; i < kChecks && storage == nullptr && all_storage.size() != 0; ++i) {
    ShadowStorage* other = all_storage[next_to_check++ % all_storage.size()];
    if (other->pid == pid && ThreadIsGone(pid, other->tid)) storage = other;
  }
  if (storage == nullptr) {
    storage = state.arena.New<ShadowStorage>();
    if (storage == nullptr ||
        (storage->calls = state.arena.New<ShadowCall>(kFirstCapacity)) == nullptr ||
        !all_storage.Append(state.arena, storage)) {
      return nullptr;
    }
    storage->capacity = kFirstCapacity;
    storage->calls[0].base = storage->calls[0].stack_pointer = UINTPTR_MAX;
  }
  storage->pid = pid;
  storage->tid = ThreadId();
  return storage;
}

bool EnsureStorage() {
  if (shadow_stack.storage != nullptr) return true;
  const MutexLock lock(live.mutex);
  if ((shadow_stack.storage = ObtainStorage()) == nullptr) return false;
  shadow_stack.last = Calls() + shadow_stack.storage->capacity - 1;
  SetDepth(0);
  return true;
}

// Outgrown calls stay in the arena, since an interrupted hook may still use them.
bool Reserve(uint32_t wanted_depth) {
  ShadowStorage& storage = *shadow_stack.storage;
  if (wanted_depth < storage.capacity) return true;
  const MutexLock lock(live.mutex);
  auto* calls = state.arena.New<ShadowCall>(size_t{2} * wanted_depth);
  if (calls == nullptr) return false;
  const uint32_t depth = Depth();
  memcpy(calls, storage.calls, (depth + 1) * sizeof(ShadowCall));
  storage.calls = calls;
  storage.capacity = 2 * wanted_depth;
  shadow_stack.last = calls + storage.capacity - 1;
  SetDepth(depth);
  return true;
}

// Moves the cursor back to where the call was made. Returns false if it is not in the call: a probe
// of another front end may have taken it elsewhere since.
bool Leave(Token token) {
  const Node* node = NodeOf(token);
  const Node* open = local.cursor;
  while (open->depth > node->depth) open = ParentOf(open);
  const bool is_open = open->depth == node->depth && open->gate == node->gate;
  const bool is_place = (token & kTagMask) == kTagPlace;
  if (is_open) Resume(is_place ? reinterpret_cast<Token>(open) : open->parent);
  return is_open;
}

// Removes the calls over `depth`, which have not returned.
void Abandon(uint32_t depth) {
  if (depth == Depth()) return;
  // The outermost may have left the tree just before a signal handler, the next call, began.
  if (!Leave(Calls()[depth + 1].token) &&
      (depth + 1 == Depth() || !Leave(Calls()[depth + 2].token))) {
    Resume(PlaceToken());  // Puts the timeline right, if a probe was cut short.
  }
  SetDepth(depth);
}

// Keeps those calls over `depth` that may go on later. Code that runs in their place or just above
// it has ended them; code far away may be on another stack.
void SuspendOver(uint32_t depth, uintptr_t position) {
  for (uint32_t last = Depth(); last > depth;) {
    const ShadowCall* calls = Calls();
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
    const stack_t stack = CurrentSignalStack();
    low = reinterpret_cast<uintptr_t>(stack.ss_sp);
    size = (stack.ss_flags & SS_ONSTACK) != 0 ? stack.ss_size : 0;
  }
  bool in_use() const { return size != 0; }
  bool Holds(const ShadowCall& call) const { return call.stack_pointer - low < size; }

  uintptr_t low;
  size_t size;
};

// The depth of the innermost call that code at `position` may be running under.
uint32_t SurvivingDepth(uintptr_t position, const SignalStack& signal_stack) {
  uint32_t depth = Depth();
  for (; depth > 0; --depth) {
    const ShadowCall& call = Calls()[depth];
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
    suspended = TakeSuspended(position, Innermost().base);
    if (suspended == nullptr) return;
    const bool has_room = Reserve(suspended->count);
    if (has_room) {
      SuspendOver(0, kOnAnotherStack);
      memcpy(&Calls()[1], suspended->calls, suspended->count * sizeof(ShadowCall));
      SetDepth(suspended->count);
    }
    Release(suspended);
    if (!has_room) return;
  }
  Resume(Innermost().token);
  Abandon(SurvivingDepth(position, signal_stack));
}

// Makes the innermost call one that code at `position` is running under. Returns whether that code
// is on the alternate signal stack.
bool Settle(uintptr_t position, bool is_entry) {
  const SignalStack signal_stack;
  uint32_t depth = SurvivingDepth(position, signal_stack);
  if (!signal_stack.in_use()) {
    // A call that begins inside another's frame is on a stack that is a local array.
    const ShadowCall& survivor = Calls()[depth];
    const bool switched =
        is_entry && position + 1 < survivor.base && position > survivor.stack_pointer + kNear;
    if (switched) depth = 0;
    SuspendOver(depth, switched ? kOnAnotherStack : position);
  }
  Abandon(depth);
  if (!signal_stack.in_use() && MayBeSuspendedNear(position))
    ResumeSuspended(position, signal_stack);
  return signal_stack.in_use();
}

}  // namespace

constinit __thread ShadowStack shadow_stack = {};

const ShadowCall* PushSlow(ShadowCall call, bool may_be_inlined) {
  const SignalBlock block;
  if (EnsureStorage()) {
    // Calls with the same base are kept for now, since they may be the host of an inlined one.
    call.on_signal_stack = Settle(call.base - 1, true);
    while (Innermost().base == call.base && !IsHost(&Innermost(), call, may_be_inlined))
      Abandon(Depth() - 1);
    if (Reserve(Depth() + 1)) {
      SetDepth(Depth() + 1);
      call.token = PlaceToken();
      return &(Innermost() = call);
    }
  }
  if (IsRecording()) recording().file.NoteAnomaly(format::Anomaly::kCallsLost);
  return nullptr;
}

// There may be no such call: it may have begun before the recording did.
void EndCallSlow(uintptr_t function, uintptr_t return_address, uintptr_t position) {
  if (shadow_stack.storage == nullptr && !MayBeSuspendedNear(position)) return;
  const SignalBlock block;
  if (!EnsureStorage()) return;
  Settle(position, false);
  for (uint32_t depth = Depth(); depth > Excess(Depth(), kMaxSkippedCalls); --depth) {
    const ShadowCall& call = Calls()[depth];
    if (call.function != function || call.return_address != return_address) continue;
    SetDepth(depth - 1);
    return Exit(call.token);
  }
}

}  // namespace callspan::runtime
