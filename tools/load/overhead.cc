// SPDX-License-Identifier: Apache-2.0
#include "tools/load/overhead.h"

#include <algorithm>

#include "tools/base/arithmetic.h"
#include "tools/load/thread_tree.h"

namespace callspan {

namespace {

format::ProbeCostRecord CostOf(const Process& process, format::FrontEnd front_end) {
  const auto found =
      std::ranges::find(process.probe_costs, front_end, &format::ProbeCostRecord::front_end);
  if (found != process.probe_costs.end() && front_end != format::FrontEnd::kOther) return *found;
  format::ProbeCostRecord usual{};
  usual.cost = process.header.probe_cost;
  return usual;
}

// The runtime knows these costs only by thread. Its bookkeeping follows new paths and calls that
// reach the hooks; the rest follows CPU time.
std::vector<uint64_t> SpreadThreadCosts(const Process& process, const ThreadTree& tree) {
  constexpr uint64_t kCallsLikeANewPath = 50;
  const auto effort = [](const ThreadNode& node) {
    return (node.flags & format::kNodeTallied) != 0 || node.calls == 0
               ? 0
               : kCallsLikeANewPath + node.calls;
  };
  uint64_t all_effort = 0;
  uint64_t all_cpu_ns = 0;
  for (const ThreadNode& node : tree.nodes) {
    all_effort += effort(node);
    all_cpu_ns += node.self.cpu_ns;
  }
  const uint64_t other_ps =
      tree.overhead.skipped_ps + tree.overhead.sampling_ps +
      tree.unshown_tallied_calls * CostOf(process, format::FrontEnd::kPass).tallied_ps;
  std::vector<uint64_t> ps;
  ps.reserve(tree.nodes.size());
  for (const ThreadNode& node : tree.nodes) {
    ps.push_back(Prorated(tree.overhead.bookkeeping_ps, effort(node), all_effort) +
                 Prorated(other_ps, node.self.cpu_ns, all_cpu_ns));
  }
  return ps;
}

}  // namespace

void EstimateOverhead(const Process& process, bool correct, ThreadTree& tree) {
  // Probe cost beyond a node's own CPU time is charged to its caller: how the cost divides between
  // them is less certain than its sum, and a counted node may have caught no sample.
  std::vector<uint64_t> owed_ps = SpreadThreadCosts(process, tree);
  for (size_t i = tree.nodes.size(); i-- > 0;) {
    ThreadNode& node = tree.nodes[i];
    const format::ProbeCostRecord record = CostOf(process, node.front_end);
    const format::ProbeCost& cost = record.cost;
    uint64_t outside_ps = 0;
    owed_ps[i] += node.self.overhead_ns * 1000;
    if ((node.flags & format::kNodeLine) != 0) {
      owed_ps[i] += node.calls * cost.line_ps;
    } else if ((node.flags & format::kNodeTallied) != 0) {
      owed_ps[i] += node.calls * record.tallied_ps;
    } else if ((node.flags & format::kNodeCounted) != 0) {
      if (!tree.has_counted_overhead) owed_ps[i] += node.calls * cost.counted_ps;
    } else {
      owed_ps[i] += node.calls * cost.timed_inside_ps;
      outside_ps = node.calls * cost.timed_outside_ps;
    }
    node.self.overhead_ns = std::min(owed_ps[i] / 1000, node.self.cpu_ns);
    owed_ps[node.parent] += outside_ps + owed_ps[i] - node.self.overhead_ns * 1000;
    if (correct) {
      node.self.cpu_ns -= node.self.overhead_ns;
      node.self.wall_ns -= std::min(node.self.wall_ns, node.self.overhead_ns);
    }
  }
}

std::optional<double> EstimatedSlowdown(const Profile& profile) {
  Amount all;
  for (const Thread& thread : profile.threads) all += thread.AllTime();
  const uint64_t plain_ns = profile.corrected ? all.cpu_ns : all.cpu_ns - all.overhead_ns;
  if (!profile.has.overhead || plain_ns + all.overhead_ns == 0) return std::nullopt;
  if (plain_ns == 0) return kHighestEstimate;
  return std::min(1 + Fraction(all.overhead_ns, plain_ns), kHighestEstimate);
}

bool IsMostlyOverhead(const Profile& profile, const Amount& amount) {
  const uint64_t time_ns = profile.has.cpu ? amount.cpu_ns : amount.wall_ns;
  return amount.overhead_ns > (profile.corrected ? time_ns : time_ns / 2);
}

}  // namespace callspan
