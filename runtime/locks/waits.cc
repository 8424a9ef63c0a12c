// SPDX-License-Identifier: Apache-2.0
#include "runtime/locks/waits.h"

#include "runtime/core/budget_keeping.h"
#include "runtime/core/call_path.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/format/lock_wait_event.h"
#include "runtime/os/hash.h"
#include "runtime/unwind/return_thunks.h"

namespace callspan::runtime {
namespace {

using format::LockPath;
using format::LockRole;

// Where the library call itself is recorded too, its caller is the one that waits or holds.
Node* NodeAt(const Site& site) {
  Node* node = CallPathAt(site);
  const ReturnSite* thunk = ReturnSiteAt(site.pc);
  return node != nullptr && thunk != nullptr && IdOf(node->gate) == thunk->function ? ParentOf(node)
                                                                                    : node;
}

uintptr_t PastThunks(uintptr_t return_address) {
  const ReturnSite* thunk = ReturnSiteAt(return_address);
  return thunk != nullptr ? thunk->caller_address : return_address;
}

// The part of a stretch that came after the latest pause.
uint64_t RecordedTicks(uint64_t start_ticks, uint64_t end_ticks) {
  return Excess(end_ticks, Max(start_ticks, LoadShared(recording().pauses.started_ticks)));
}

// A thread that takes a lock again and again before the waiter wakes has the sum of its holds.
void AddBlame(OpenWait& wait, uint64_t holder, uint64_t ticks) {
  if (wait.most_blamed.holder == holder) {
    wait.most_blamed.ticks += ticks;
    return;
  }
  Blame& latest = wait.latest_blamed;
  latest = {holder, ticks + (latest.holder == holder ? latest.ticks : 0)};
  if (latest.ticks <= wait.most_blamed.ticks) return;
  const Blame displaced = wait.most_blamed;
  wait.most_blamed = latest;
  latest = displaced;
}

// It is on the waiter's timeline, so that it is kept for as long as the waiter's session is.
void AppendLockWait(const format::LockWaitEvent& wait) {
  const SlowPath slow(false);
  Thread* thread = slow.thread();
  if (thread == nullptr || (!thread->in_session && state.options.roots.is_set())) return;
  thread->timeline.AppendSizedEvent(
      format::EventKind::kLockWait,
      {wait.lock, wait.ticks, wait.holder_tid, wait.holder_path, wait.held_ticks});
}

bool Holds(const ThreadLocks& thread, uintptr_t address) {
  for (uint32_t i = 0; i < thread.hold_count; ++i) {
    if (thread.record->held_addresses[i] == address) return true;
  }
  return false;
}

// A hot lock is taken thousands of times while one waiter wakes, and charging a hold costs more
// than a brief one lasts. So one of those, chosen by the clock's noise, stands for several.
uint64_t WeightOfHold(uint64_t held_ticks, uint64_t now_ticks) {
  constexpr uint64_t kLongestBriefHoldNs = 500;
  constexpr uint32_t kWeightBits = 4;
  if (TicksToNs(held_ticks) > kLongestBriefHoldNs) return 1;
  return HashToBits(now_ticks, kWeightBits) == 0 ? 1 << kWeightBits : 0;
}

// Takes the holder's part of a wait that has yet to be charged. Readers hold a lock together, so a
// part is no more than the others have left.
uint64_t ClaimTicks(OpenWait& wait, uintptr_t address, uint64_t held_ticks, uint64_t now_ticks) {
  uint64_t blamed = 0;
  uint64_t ticks = 0;
  do {
    // In this order, the exchange fails if the thread has gone on to another wait.
    blamed = LoadShared(wait.blamed_ticks);
    if (LoadShared(wait.address) != address) return 0;
    ticks = Min(Excess(now_ticks, blamed), held_ticks);
  } while (!__atomic_compare_exchange_n(&wait.blamed_ticks, &blamed, blamed + ticks, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return ticks;
}

}  // namespace

Wait::Wait(ThreadLocks& thread, const LockRef& lock, const Site& site, bool has_deadline)
    : thread_(thread), entry_(thread.book->Find(lock)) {
  LockBook& book = *thread.book;
  format::ThreadLocksRecord& record = *thread.record;
  if (entry_ == nullptr)
    entry_ = book.NoteUse(lock, LockBook::Use::kWait, record.other_acquisitions);
  if (entry_ == nullptr) entry_ = &book.Others(lock.kind);
  path_ = book.FindOrAddPath(
      {entry_->id, LockRole::kWaiter, record.tree, NodeAt(site), PastThunks(site.pc), false});
  AddShared(entry_->waits, 1);
  if (path_ != nullptr) AddInOneStep(path_->waits, 1);

  // A signal handler may have interrupted another wait, or have left one by longjmp.
  CloseWait(thread);
  record.wait_start_ticks = start_ticks_ = ReadTicks();
  record.awaited_lock = thread.wait.lock = entry_->id;
  record.wait_path = path_ != nullptr ? path_->id : 0;
  record.wait_has_deadline = has_deadline;
  Publish(record.awaited_address, lock.address);
  thread.wait.most_blamed = thread.wait.latest_blamed = {};
  if (lock.kind == format::LockKind::kCondition) return;
  Publish(thread.wait.blamed_ticks, start_ticks_);
  __atomic_fetch_add(&WaiterCountOf(lock.address), 1, __ATOMIC_RELAXED);
  Publish(thread.wait.address, lock.address);
}

void Wait::End() {
  // A shorter wait has not blocked, and an event would cost as much.
  constexpr uint64_t kShortestEventNs = 2 * kNsPerUs;
  const uint64_t end_ticks = ReadTicks();
  if (OwnThreadLocks() != &thread_) return;
  CloseWait(thread_);
  if (!IsRecording()) return;
  const uint64_t ticks = RecordedTicks(start_ticks_, end_ticks);
  AddShared(entry_->wait_ticks, ticks);
  RaiseShared(entry_->longest_wait_ticks, ticks);
  if (path_ != nullptr) AddInOneStep(path_->wait_ticks, ticks);
  if (!state.has_timeline || TicksToNs(ticks) < kShortestEventNs) return;
  const Blame blame = thread_.wait.most_blamed;
  AppendLockWait({entry_->id, ticks, static_cast<uint32_t>(blame.holder >> 32),
                  static_cast<uint32_t>(blame.holder), Min(blame.ticks, ticks)});
}

Release::Release(ThreadLocks& thread, uintptr_t address, const Hold& hold, const Site& site)
    : thread_(thread), site_(site), asker_(hold.asker), now_ticks_(ReadTicks()) {
  constexpr uint64_t kShortestLongWaitNs = 10 * kNsPerUs;
  const uint64_t held_ticks = RecordedTicks(hold.start_ticks, now_ticks_);
  const uint64_t weight = WeightOfHold(held_ticks, now_ticks_);
  if (weight == 0) return;
  // A recursive lock is charged when its outermost hold ends.
  if (Holds(thread, address)) return;
  const ArenaVector<ThreadLocks*>& threads = thread.book->threads();
  for (size_t i = 0, count = threads.size(); i < count; ++i) {
    OpenWait& wait = threads[i]->wait;
    const uint32_t lock = LoadShared(wait.address) == address ? LoadShared(wait.lock) : 0;
    const uint64_t ticks =
        lock != 0 ? ClaimTicks(wait, address, held_ticks * weight, now_ticks_) : 0;
    if (ticks == 0) continue;
    // The lock may have got its entry between two of the waits.
    if (lock != lock_) Finish();
    lock_ = lock;
    if (TicksToNs(ticks) >= kShortestLongWaitNs) {
      ChargeLongWait(wait, ticks);
    } else {
      short_waits_ += weight;
      short_ticks_ += ticks;
    }
  }
}

void Release::Finish() {
  if (short_waits_ != 0) Charge(OwnNode(), short_waits_, short_ticks_);
  short_waits_ = short_ticks_ = 0;
}

Node* Release::OwnNode() {
  if (own_node_ == nullptr) own_node_ = NodeAt(site_);
  return own_node_;
}

LockPath* Release::Charge(const Node* node, uint64_t waits, uint64_t ticks) {
  const bool lacks_asker = node == own_node_ && site_.stack_pointer > asker_.stack_pointer;
  LockPath* path =
      thread_.book->FindOrAddPath({lock_, LockRole::kHolder, thread_.record->tree, node,
                                   PastThunks(asker_.return_address), lacks_asker});
  if (path == nullptr) return nullptr;
  AddInOneStep(path->waits, waits);
  AddInOneStep(path->wait_ticks, ticks);
  return path;
}

// The calls in which the holder spent long gaps get their parts, and its own path gets the rest.
// The wait counts for the largest part.
void Release::ChargeLongWait(OpenWait& wait, uint64_t ticks) {
  Node* const own = OwnNode();
  // A gap goes to the innermost timed call, which may be far above the holder's untimed ones.
  const Node* const pool = own != nullptr ? PoolOf(own) : nullptr;
  uint64_t rest = ticks;
  uint64_t largest = 0;
  LockPath* blamed = nullptr;
  const auto charge = [&](const format::Node* node, uint64_t part) {
    if (part == 0) return;
    rest -= part;
    LockPath* path = Charge(node, 0, part);
    if (path == nullptr || part < largest) return;
    largest = part;
    blamed = path;
  };
  for (const LongGaps::Run& run : thread_.long_gaps.runs) {
    // One that has ended since is the call that releases the lock.
    if (run.end_ticks <= now_ticks_ && run.node != pool && run.node != own)
      charge(run.node, Min(rest, Excess(run.end_ticks, Max(run.start_ticks, now_ticks_ - ticks))));
  }
  charge(own, rest);
  if (blamed != nullptr) AddInOneStep(blamed->waits, 1);
  AddBlame(wait, uint64_t{thread_.record->tid} << 32 | (blamed != nullptr ? blamed->id : 0), ticks);
}

}  // namespace callspan::runtime
