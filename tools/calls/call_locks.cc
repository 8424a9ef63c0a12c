// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/call_locks.h"

#include <algorithm>

#include "tools/stream/recording_files.h"

namespace callspan {
namespace {

void AddHolder(const BlamedHolder& holder, std::vector<BlamedHolder>& holders) {
  const auto same = std::ranges::find_if(holders, [&](const BlamedHolder& known) {
    return known.tid == holder.tid && known.place == holder.place;
  });
  if (same == holders.end()) {
    holders.push_back(holder);
  } else {
    same->wait_ns += holder.wait_ns;
  }
}

}  // namespace

void CallLocks::Add(const LockWait& wait) {
  Total& total = totals_[wait.lock];
  ++total.waits;
  total.wait_ns += wait.end_ns - wait.start_ns;
  if (wait.holder_tid != 0) total.held_ns[{wait.holder_tid, wait.holder_path}] += wait.held_ns;
}

std::vector<AwaitedLock> CallLocks::Describe(const Profile& profile, const Call& call) const {
  const ProcessLocks* recorded =
      profile.files->processes[profile.threads[call.thread].process].locks.get();
  if (recorded == nullptr) return {};
  std::map<uint32_t, AwaitedLock> by_id;
  const auto add = [&](uint32_t id, uint64_t waits, uint64_t wait_ns) -> AwaitedLock& {
    const Lock& lock = recorded->locks.at(id);
    AwaitedLock& awaited = by_id.try_emplace(id, AwaitedLock{lock.name, lock.kind}).first->second;
    awaited.waits += waits;
    awaited.wait_ns += wait_ns;
    return awaited;
  };
  for (const auto& [id, total] : totals_) {
    if (!recorded->locks.contains(id)) continue;
    AwaitedLock& awaited = add(id, total.waits, total.wait_ns);
    for (const auto& [holder, held_ns] : total.held_ns) {
      const auto place = recorded->places.find(holder.second);
      AddHolder(
          {holder.first, place != recorded->places.end() ? place->second : LockPlace(), held_ns},
          awaited.holders);
    }
  }
  for (const OpenLockWait& wait : recorded->open_waits) {
    // A call that a pause has closed ends before the wait begins.
    if ((call.flags & kSpanUnclosed) == 0 || wait.tid != call.tid ||
        wait.start_ns < call.start_ns || wait.start_ns > call.start_ns + call.wall_ns) {
      continue;
    }
    AwaitedLock& awaited = add(wait.lock, 1, wait.wait_ns);
    awaited.still_waiting = true;
    for (const LockHolder& holder : wait.holders)
      AddHolder({holder.tid, holder.place, wait.wait_ns}, awaited.holders);
  }
  std::vector<AwaitedLock> locks;
  for (auto& [id, awaited] : by_id) {
    std::ranges::stable_sort(awaited.holders, std::greater(), &BlamedHolder::wait_ns);
    locks.push_back(std::move(awaited));
  }
  std::ranges::stable_sort(locks, std::greater(), &AwaitedLock::wait_ns);
  return locks;
}

}  // namespace callspan
