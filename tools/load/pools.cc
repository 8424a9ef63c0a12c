// SPDX-License-Identifier: Apache-2.0
#include "tools/load/pools.h"

#include <algorithm>
#include <vector>

#include "tools/base/arithmetic.h"

namespace callspan {
namespace {

// Blocked time goes only to where the thread was seen blocked, unless the probes could not tell it
// from CPU time.
Amount ShareOf(const Amount& measured, const Amount& seen, const Amount& all_seen, bool has_waits) {
  if (!has_waits) {
    const uint64_t ns = Prorated(measured.wall_ns, seen.wall_ns, all_seen.wall_ns);
    return {.wall_ns = ns, .cpu_ns = ns, .samples = seen.samples};
  }
  const uint64_t cpu_ns = Prorated(measured.cpu_ns, seen.cpu_ns, all_seen.cpu_ns);
  const uint64_t preempted_ns = Prorated(measured.preempted_ns, seen.cpu_ns, all_seen.cpu_ns);
  const uint64_t blocked_ns =
      Prorated(measured.blocked_ns(), seen.blocked_ns(), all_seen.blocked_ns());
  return {.wall_ns = cpu_ns + preempted_ns + blocked_ns,
          .cpu_ns = cpu_ns,
          .preempted_ns = preempted_ns,
          .samples = seen.samples};
}

Amount WithoutProbes(Amount seen) {
  seen.wall_ns -= seen.overhead_ns;
  seen.cpu_ns -= seen.overhead_ns;
  return seen;
}

// A timed node and the counted nodes that hang from it.
struct Pool {
  Amount measured;
  Amount seen;
  Amount given;
  uint64_t timed_probes_ps = 0;
  bool may_be_running = false;  // When the program was killed or read.
};

}  // namespace

std::vector<uint32_t> PoolHeads(const ThreadTree& tree) {
  std::vector<uint32_t> heads(tree.nodes.size());
  for (uint32_t i = 1; i < tree.nodes.size(); ++i)
    heads[i] = IsCounted(tree.nodes[i]) ? heads[tree.nodes[i].parent] : i;
  return heads;
}

void ShareOutPools(const Sightings& sightings, const format::Process& header, ThreadTree& tree) {
  const bool has_waits = header.cpu_time != format::CpuTime::kOff;
  const std::vector<uint32_t> heads = PoolHeads(tree);
  std::map<uint32_t, Pool> pools;
  for (uint32_t i = 1; i < tree.nodes.size(); ++i) {
    ThreadNode& node = tree.nodes[i];
    if (!IsCounted(node)) continue;
    pools[heads[i]].measured += std::exchange(node.self, {});
    tree.nodes[heads[i]].self_estimated |= node.timing == kSampled;
  }
  for (uint32_t i = 1; i < tree.nodes.size(); ++i) {
    const ThreadNode& node = tree.nodes[i];
    if (IsCounted(node)) continue;
    const format::ProbeCost& cost = header.probe_cost;
    if (pools.contains(i)) pools[i].timed_probes_ps += node.calls * cost.timed_inside_ps;
    const uint32_t caller = heads[node.parent];
    if (pools.contains(caller)) pools[caller].timed_probes_ps += node.calls * cost.timed_outside_ps;
  }
  for (const auto& [nodes, seen] : sightings) {
    if (pools.contains(heads[nodes.first])) pools[heads[nodes.first]].seen += seen;
  }
  for (uint32_t i = 0; i < tree.nodes.size() && (header.flags & format::kExited) == 0; ++i) {
    if (tree.nodes[i].open && pools.contains(heads[i])) pools[heads[i]].may_be_running = true;
  }
  for (auto& [head, pool] : pools) {
    pool.measured += std::exchange(tree.nodes[head].self, {});
    // The time of an open call is measured only up to the thread's last timed event.
    if (tree.nodes[head].open && header.budget_ppm == 0 &&
        pool.seen.wall_ns > pool.measured.wall_ns) {
      pool.measured = pool.seen;
    } else if (pool.may_be_running && header.budget_ppm != 0) {
      // Samples show CPU time for which the kernel's clock was not read, and perhaps a later end.
      const uint64_t unmeasured_ns = Excess(pool.seen.cpu_ns, pool.measured.cpu_ns);
      const uint64_t unread_ns =
          head == heads[tree.innermost_open] ? std::min(unmeasured_ns, tree.silence.unread_ns) : 0;
      const uint64_t later_ns =
          (tree.silence.lower_bounds & kWallAtLeast) != 0 ? unmeasured_ns - unread_ns : 0;
      pool.measured += {.wall_ns = later_ns, .cpu_ns = unread_ns + later_ns};
    }
    // The timed calls' probes are charged later, by their counts.
    if (!tree.has_counted_overhead) continue;
    pool.measured.overhead_ns =
        Excess(Prorated(pool.measured.cpu_ns, pool.seen.overhead_ns, pool.seen.cpu_ns),
               pool.timed_probes_ps / 1000);
  }
  for (const auto& [nodes, seen] : sightings) {
    const auto pool = pools.find(heads[nodes.first]);
    if (pool == pools.end()) continue;
    const Amount& measured = pool->second.measured;
    Amount share =
        ShareOf(measured, WithoutProbes(seen), WithoutProbes(pool->second.seen), has_waits);
    share.overhead_ns = Prorated(measured.overhead_ns, share.cpu_ns, measured.cpu_ns);
    tree.nodes[nodes.second].self += share;
    pool->second.given += share;
  }
  for (const auto& [head, pool] : pools) {
    tree.nodes[head].self += {.wall_ns = pool.measured.wall_ns - pool.given.wall_ns,
                              .cpu_ns = pool.measured.cpu_ns - pool.given.cpu_ns,
                              .preempted_ns = pool.measured.preempted_ns - pool.given.preempted_ns};
    tree.nodes[head].self.overhead_ns += pool.measured.overhead_ns - pool.given.overhead_ns;
  }
}

}  // namespace callspan
