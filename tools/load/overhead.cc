// SPDX-License-Identifier: Apache-2.0
#include "tools/load/overhead.h"

#include <algorithm>

#include "tools/base/arithmetic.h"
#include "tools/load/thread_tree.h"

namespace callspan {

void EstimateOverhead(const format::ProbeCost& cost, bool correct, ThreadTree& tree) {
  // Probe cost beyond a node's own CPU time is charged to its caller: how the cost divides between
  // them is less certain than its sum, and a counted node may have caught no sample.
  std::vector<uint64_t> owed_ps(tree.nodes.size());
  for (size_t i = tree.nodes.size(); i-- > 0;) {
    ThreadNode& node = tree.nodes[i];
    uint64_t outside_ps = 0;
    owed_ps[i] += node.self.overhead_ns * 1000;
    if ((node.flags & format::kNodeLine) != 0) {
      owed_ps[i] += node.calls * cost.line_ps;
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
  const uint64_t time_ns = profile.has.TimeNs(amount);
  return amount.overhead_ns > (profile.corrected ? time_ns : time_ns / 2);
}

}  // namespace callspan
