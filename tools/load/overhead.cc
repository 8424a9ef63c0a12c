// SPDX-License-Identifier: Apache-2.0
#include "tools/load/overhead.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_format.h"
#include "tools/base/arithmetic.h"
#include "tools/load/pools.h"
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
  std::vector<uint64_t> efforts(tree.nodes.size());
  uint64_t all_effort = 0;
  uint64_t all_cpu_ns = 0;
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    const ThreadNode& node = tree.nodes[i];
    all_cpu_ns += node.self.cpu_ns;
    if ((node.flags & format::kNodeTallied) != 0 || node.calls == 0) continue;
    efforts[i] += kCallsLikeANewPath + node.calls;
    all_effort += efforts[i];
    // What follows a library call's return falls on its caller, which may have no calls of its own.
    if (node.front_end != format::FrontEnd::kLibrary) continue;
    efforts[node.parent] += efforts[i] / 2;
    efforts[i] -= efforts[i] / 2;
  }
  const uint64_t other_ps =
      tree.overhead.skipped_ps + tree.overhead.sampling_ps +
      tree.unshown_tallied_calls * CostOf(process, format::FrontEnd::kPass).tallied_ps;
  std::vector<uint64_t> ps;
  ps.reserve(tree.nodes.size());
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    ps.push_back(Prorated(tree.overhead.bookkeeping_ps, efforts[i], all_effort) +
                 Prorated(other_ps, tree.nodes[i].self.cpu_ns, all_cpu_ns));
  }
  return ps;
}

// Samples divide a pool's time as it would be without the hooks of its counted calls. Their cost is
// therefore spread evenly over the pool, so that taking it out leaves those proportions.
void SpreadCountingCosts(const Process& process, const ThreadTree& tree,
                         std::vector<uint64_t>& owed_ps) {
  struct Pool {
    uint64_t cpu_ns = 0;
    uint64_t cost_ps = 0;
  };
  const std::vector<uint32_t> heads = PoolHeads(tree);
  std::vector<Pool> pools(tree.nodes.size());
  for (uint32_t i = 0; i < tree.nodes.size(); ++i) {
    const ThreadNode& node = tree.nodes[i];
    pools[heads[i]].cpu_ns += node.self.cpu_ns;
    if ((node.flags & (format::kNodeCounted | format::kNodeTallied)) != format::kNodeCounted)
      continue;
    pools[heads[i]].cost_ps += node.calls * CostOf(process, node.front_end).cost.counted_ps;
  }
  for (uint32_t i = 0; i < tree.nodes.size(); ++i) {
    const Pool& pool = pools[heads[i]];
    owed_ps[i] += pool.cpu_ns == 0 && heads[i] == i
                      ? pool.cost_ps
                      : Prorated(pool.cost_ps, tree.nodes[i].self.cpu_ns, pool.cpu_ns);
  }
}

double SlowdownWith(double overhead_ns, double recorded_ns) {
  return overhead_ns < recorded_ns
             ? std::min(recorded_ns / (recorded_ns - overhead_ns), kHighestEstimate)
             : kHighestEstimate;
}

}  // namespace

void EstimateOverhead(const Process& process, bool correct, ThreadTree& tree) {
  // Probe cost beyond a node's own CPU time is charged to its caller: how the cost divides between
  // them is less certain than its sum, and a counted node may have caught no sample.
  std::vector<uint64_t> owed_ps = SpreadThreadCosts(process, tree);
  const bool has_pools = process.header.budget_ppm != 0;
  if (has_pools) SpreadCountingCosts(process, tree, owed_ps);
  uint64_t unplaced_ps = 0;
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
      if (!tree.has_counted_overhead && !has_pools) owed_ps[i] += node.calls * cost.counted_ps;
    } else {
      owed_ps[i] += node.calls * cost.timed_inside_ps;
      outside_ps = node.calls * cost.timed_outside_ps;
    }
    node.self.overhead_ns = std::min(owed_ps[i] / 1000, node.self.cpu_ns);
    const uint64_t rest_ps = outside_ps + owed_ps[i] - node.self.overhead_ns * 1000;
    (i != 0 ? owed_ps[node.parent] : unplaced_ps) += rest_ps;
  }
  // What no caller had time for may have been spent in other probes. It at most doubles their cost,
  // so a calibration that is too high takes nothing from a function that has few.
  const auto room_ns = [](const Amount& self) {
    return std::min(self.cpu_ns - self.overhead_ns, self.overhead_ns);
  };
  uint64_t all_room_ns = 0;
  for (const ThreadNode& node : tree.nodes) all_room_ns += room_ns(node.self);
  const uint64_t unplaced_ns = std::min(unplaced_ps / 1000, all_room_ns);
  for (ThreadNode& node : tree.nodes) {
    Amount& self = node.self;
    self.overhead_ns += Prorated(unplaced_ns, room_ns(self), all_room_ns);
    if (!correct) continue;
    self.cpu_ns -= self.overhead_ns;
    self.wall_ns -= std::min(self.wall_ns, self.overhead_ns);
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

std::optional<std::pair<double, double>> SlowdownRange(const Profile& profile) {
  // How far the probes' cost in real programs has been from their calibration.
  constexpr double kLeast = 0.7;
  constexpr double kMost = 1.3;
  const std::optional<double> slowdown = EstimatedSlowdown(profile);
  if (!slowdown) return std::nullopt;
  return std::pair(SlowdownWith(kLeast * (*slowdown - 1), *slowdown),
                   SlowdownWith(kMost * (*slowdown - 1), *slowdown));
}

std::string SlowdownText(const Profile& profile) {
  // A range narrower than this part of the added time, or than these points, is given as one
  // figure.
  constexpr double kNarrowPart = 0.5;
  constexpr double kNarrowWidth = 0.1;
  const double slowdown = *EstimatedSlowdown(profile);
  const auto [low, high] = *SlowdownRange(profile);
  if (high == kHighestEstimate) return absl::StrFormat("%.1fx or more", low);
  if (high - low <= std::max(kNarrowWidth, kNarrowPart * (slowdown - 1)))
    return absl::StrFormat("%.2fx", slowdown);
  const int digits = high < 2 ? 2 : 1;
  return absl::StrFormat("%.*fx to %.*fx", digits, low, digits, high);
}

bool IsTooShortToTime(const Profile& profile, const Costs& costs) {
  // A load that misses every cache takes about half of this.
  constexpr uint64_t kShortestTrustedNs = 500;
  constexpr uint64_t kRowsThatMatter = 100;
  return costs.timing == kMeasured && profile.has.cpu && profile.mode != format::Mode::kLines &&
         costs.total.cpu_ns < kShortestTrustedNs * costs.calls &&
         costs.self.cpu_ns * kRowsThatMatter >= profile.costs.total.cpu_ns &&
         costs.calls >= kRowsThatMatter;
}

bool IsMostlyOverhead(const Profile& profile, const Amount& amount) {
  const uint64_t time_ns = profile.has.cpu ? amount.cpu_ns + amount.blocked_ns() : amount.wall_ns;
  // What is left over from rounding, or from a call that did nothing, is not worth a mark.
  constexpr uint64_t kLeastMarkedShare = 1000;
  if (amount.overhead_ns * kLeastMarkedShare < profile.costs.total.cpu_ns) return false;
  return amount.overhead_ns > (profile.corrected ? time_ns : time_ns / 2);
}

}  // namespace callspan
