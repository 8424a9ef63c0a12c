// SPDX-License-Identifier: Apache-2.0
#include "tools/locks/deadlocks.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>

namespace callspan {

// A depth-first search, without recursion: a chain of waiters may be as long as there are threads.
std::vector<LockCycle> FindDeadlocks(const std::vector<OpenLockWait>& waits) {
  struct Visit {
    const OpenLockWait* wait;
    size_t next_holder = 0;
  };
  std::map<uint32_t, const OpenLockWait*> unvisited;
  for (const OpenLockWait& wait : waits) {
    if (!wait.has_deadline) unvisited[wait.tid] = &wait;
  }
  std::vector<LockCycle> cycles;
  std::vector<Visit> chain;
  const auto visit = [&](uint32_t tid) {
    if (auto entry = unvisited.extract(tid)) chain.push_back({entry.mapped()});
  };
  while (!chain.empty() || !unvisited.empty()) {
    if (chain.empty()) visit(unvisited.begin()->first);
    Visit& last = chain.back();
    if (last.next_holder == last.wait->holders.size()) {
      chain.pop_back();
      continue;
    }
    const LockHolder& holder = last.wait->holders[last.next_holder++];
    if (holder.ended) continue;
    const auto first = std::ranges::find(chain, holder.tid,
                                         [](const Visit& earlier) { return earlier.wait->tid; });
    if (first == chain.end()) {
      visit(holder.tid);
      continue;
    }
    LockCycle& cycle = cycles.emplace_back();
    for (auto member = first; member != chain.end(); ++member) cycle.push_back(*member->wait);
    chain.erase(first, chain.end());
  }
  return cycles;
}

}  // namespace callspan
