// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/typical_calls.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "absl/functional/function_ref.h"
#include "tools/base/status_macros.h"
#include "tools/calls/call_list.h"
#include "tools/calls/time_distribution.h"

namespace callspan {
namespace {

// Follows a walk of calls or of nodes, and tells which members of the populations are open.
class OpenMembers {
 public:
  struct Member {
    size_t population;
    std::vector<PathId> path;  // One for each open frame, from the member down.
  };

  OpenMembers(const Profile& profile, const std::vector<Population>& populations,
              FoldedPaths& paths)
      : paths_(paths), levels_(profile.functions.size()), wanted_(profile.functions.size()) {
    for (size_t i = 0; i < populations.size(); ++i) {
      places_[populations[i]] = i;
      wanted_[populations[i].function] = true;
    }
  }

  const std::vector<Member>& members() const { return members_; }

  void Enter(FunctionId function) {
    for (Member& member : members_)
      member.path.push_back(paths_.Enter(member.path.back(), function));
    if (!wanted_[function]) return;
    const auto place = places_.find({function, levels_[function]++});
    if (place != places_.end()) {
      members_.push_back({place->second, {paths_.Enter(kEmptyPath, function)}});
    }
  }

  void Leave(FunctionId function) {
    if (wanted_[function]) --levels_[function];
    for (Member& member : members_) member.path.pop_back();
    if (!members_.empty() && members_.back().path.empty()) members_.pop_back();
  }

 private:
  FoldedPaths& paths_;
  std::map<Population, size_t> places_;
  std::vector<uint32_t> levels_;
  std::vector<bool> wanted_;
  std::vector<Member> members_;
};

// Hands over each member on the timeline with its costs by path.
class MemberReader : public SpanVisitor {
 public:
  using Visit = absl::FunctionRef<void(size_t population, const Span&, const PathCosts&)>;

  MemberReader(Profile& profile, const std::vector<Population>& populations, FoldedPaths& paths,
               Visit visit)
      : profile_(profile),
        open_(profile, populations, paths),
        costs_(populations.size()),
        visit_(visit) {}

  absl::Status Read(const Tasks& tasks) {
    for (uint32_t thread = 0; thread < profile_.threads.size(); ++thread) {
      RETURN_IF_ERROR(tasks.Stream(profile_, thread, *this));
    }
    return absl::OkStatus();
  }

  void OnOpen(const Span& span) override { open_.Enter(span.function); }

  void OnClose(const Span& span) override {
    for (const OpenMembers::Member& member : open_.members()) {
      PathCosts& costs = costs_[member.population];
      costs[member.path.back()].Add(PathCost::Of(span));
      if (member.path.size() > 1) continue;
      visit_(member.population, span, costs);
      // Clearing takes time for every bucket, and one call may have left very many.
      if (costs.bucket_count() > 8 * costs.size() + 64) costs = PathCosts();
      costs.clear();
    }
    open_.Leave(span.function);
  }

 private:
  Profile& profile_;
  OpenMembers open_;
  std::vector<PathCosts> costs_;  // Of each population's open member.
  Visit visit_;
};

void AddCosts(const PathCosts& costs, double factor, PathCosts& sum) {
  for (const auto& [path, cost] : costs) sum[path].Add(cost, factor);
}

struct Survey {
  // These three are of the calls that the totals have and the timeline lacks.
  int64_t calls = 0;
  PathCosts costs;
  std::unordered_set<PathId> untimed;
  TimeDistribution times;  // Of the calls on the timeline.
  bool has_tasks = false;
};

void AddTotals(const Profile& profile, OpenMembers open, std::vector<Survey>& surveys) {
  std::vector<NodeId> stack;
  for (NodeId id{}; id < profile.nodes.size(); ++id) {
    const Node& node = profile.nodes[id];
    for (; stack.size() > node.depth; stack.pop_back()) {
      open.Leave(profile.nodes[stack.back()].function);
    }
    stack.push_back(id);
    open.Enter(node.function);
    const Amount& self = node.costs.self;
    const PathCost cost = {static_cast<double>(node.costs.calls), static_cast<double>(self.wall_ns),
                           static_cast<double>(profile.has.cpu ? self.wait_ns() : 0),
                           static_cast<double>(self.preempted_ns)};
    for (const OpenMembers::Member& member : open.members()) {
      Survey& survey = surveys[member.population];
      survey.costs[member.path.back()].Add(cost);
      if (member.path.size() == 1) survey.calls += static_cast<int64_t>(node.costs.calls);
      if ((node.costs.timing & kSampled) != 0) survey.untimed.insert(member.path.back());
    }
  }
}

std::vector<PathId> PathsOffTimeline(const Profile& profile, const Survey& survey,
                                     const FoldedPaths& paths) {
  uint64_t min_ns = 0;
  for (const Process& process : profile.processes) {
    min_ns = std::max(min_ns, process.header.min_time_ns);
  }
  std::map<PathId, double, std::greater<>> total_ns;  // Callees come first.
  for (const auto& [path, cost] : survey.costs) total_ns[path] = cost.wall_ns;
  std::vector<PathId> off_timeline;
  for (const auto& [path, ns] : total_ns) {
    if (paths.parent(path) == kEmptyPath) continue;
    total_ns[paths.parent(path)] += ns;
    if (ns < survey.costs.at(path).calls * static_cast<double>(min_ns) ||
        survey.untimed.contains(path)) {
      off_timeline.push_back(path);
    }
  }
  return off_timeline;
}

// The slow sessions that were not kept still raise the mean, but the median of all is known. What
// the mean has beyond it is taken out of the waiting first, where such tails mostly come from.
void TrimToMedian(const Profile& profile, const Population& population, bool has_tasks,
                  FoldedPaths& paths, TypicalCall& typical) {
  const auto recorded = profile.session_times.find(population.function);
  if (recorded == profile.session_times.end() || population.level != 0) return;
  const auto median_ns = static_cast<double>(TimeDistribution(recorded->second).Percentile(50));
  PathCost sum;
  for (const auto& [path, cost] : typical.costs) sum.Add(cost);
  if (sum.wall_ns <= median_ns) {
    // The totals have only the parts of tasks.
    const double queued_ns = median_ns - sum.wall_ns;
    if (has_tasks)
      typical.queued[paths.Enter(kEmptyPath, population.function)] = {.wall_ns = queued_ns,
                                                                      .queued_ns = queued_ns};
    return;
  }
  const double cpu_share = sum.cpu_ns() > median_ns ? median_ns / sum.cpu_ns() : 1;
  const double wait_share =
      sum.cpu_ns() >= median_ns ? 0 : (median_ns - sum.cpu_ns()) / sum.wait_ns;
  for (auto& [path, cost] : typical.costs) {
    cost = {cost.calls, cost.cpu_ns() * cpu_share + cost.wait_ns * wait_share,
            cost.wait_ns * wait_share, cost.preempted_ns * wait_share};
  }
}

// The timeline is used if it has most of the calls: its middle is then near the true one.
TypicalBasis BasisOf(const Survey& survey) {
  if (survey.calls * 2 > static_cast<int64_t>(survey.times.count())) return TypicalBasis::kNotKept;
  return survey.times.count() == 0 ? TypicalBasis::kNone : TypicalBasis::kMiddleHalf;
}

template <typename Visit>
void ForEachTaskOf(const Tasks& tasks, const Population& population, Visit visit) {
  for (const Task& task : tasks.all()) {
    if (task.totals.function == population.function && population.level == 0) visit(task);
  }
}

absl::Status AddMiddleHalves(Profile& profile, const Tasks& tasks,
                             const std::vector<Population>& populations,
                             const std::vector<Survey>& surveys, FoldedPaths& paths,
                             std::vector<TypicalCall>& typicals) {
  std::vector<std::pair<uint64_t, uint64_t>> quartiles;
  for (const Survey& survey : surveys) {
    const uint64_t last = std::max<uint64_t>(survey.times.count(), 1) - 1;
    quartiles.emplace_back(survey.times.AtRank(last / 4).from_ns,
                           survey.times.AtRank(last * 3 / 4).to_ns);
  }
  const auto is_typical = [&](size_t population, const Span& whole) {
    const auto [low_ns, high_ns] = quartiles[population];
    return typicals[population].basis == TypicalBasis::kMiddleHalf && IsWhole(whole.flags) &&
           whole.wall_ns() >= low_ns && whole.wall_ns() <= high_ns;
  };
  for (size_t i = 0; i < populations.size(); ++i) {
    ForEachTaskOf(tasks, populations[i], [&](const Task& task) {
      if (!is_typical(i, task.totals)) return;
      ++typicals[i].count;
      AddQueuedCosts(tasks, task, paths, typicals[i].queued);
    });
  }
  const auto add = [&](size_t population, const Span& span, const PathCosts& costs) {
    const Task* task = tasks.Find(span.id.process, span.task);
    if (!is_typical(population, task != nullptr ? task->totals : span)) return;
    if (task == nullptr) ++typicals[population].count;
    AddCosts(costs, 1, typicals[population].costs);
  };
  return MemberReader(profile, populations, paths, add).Read(tasks);
}

}  // namespace

PathCost PathCost::Of(const Span& span) {
  return {(span.flags & kSpanResumed) != 0 ? 0.0 : 1.0, static_cast<double>(span.self_wall_ns),
          static_cast<double>(span.self_wait_ns), static_cast<double>(span.self_preempted_ns)};
}

void PathCost::Add(const PathCost& other, double factor) {
  calls += other.calls * factor;
  wall_ns += other.wall_ns * factor;
  wait_ns += other.wait_ns * factor;
  preempted_ns += other.preempted_ns * factor;
  queued_ns += other.queued_ns * factor;
}

PathId QueuePathOf(const Tasks& tasks, const Task& task, const QueuedTime& time,
                   FoldedPaths& paths) {
  const PathId root = paths.Enter(kEmptyPath, task.totals.function);
  if (time.before == nullptr) return root;
  const std::vector<FunctionId> last = tasks.PathOf(*time.before);
  return last.size() > 1 ? paths.Enter(root, last[1]) : root;
}

void AddQueuedCosts(const Tasks& tasks, const Task& task, FoldedPaths& paths, PathCosts& costs) {
  for (const QueuedTime& time : task.QueuedTimes()) {
    const auto ns = static_cast<double>(time.end_ns - time.start_ns);
    costs[QueuePathOf(tasks, task, time, paths)].Add({.calls = 1, .wall_ns = ns, .queued_ns = ns});
  }
}

absl::StatusOr<std::vector<TypicalCall>> FindTypicalCalls(
    Profile& profile, const Tasks& tasks, const std::vector<Population>& populations,
    FoldedPaths& paths) {
  std::vector<Survey> surveys(populations.size());
  AddTotals(profile, OpenMembers(profile, populations, paths), surveys);
  const auto take_out = [&](size_t population, const Span& span, const PathCosts& costs) {
    Survey& survey = surveys[population];
    AddCosts(costs, -1, survey.costs);
    if ((span.flags & kSpanResumed) == 0) --survey.calls;
    if (IsWhole(span.flags) && span.task == 0) survey.times.Add(span.wall_ns());
  };
  RETURN_IF_ERROR(MemberReader(profile, populations, paths, take_out).Read(tasks));

  std::vector<TypicalCall> typicals(populations.size());
  for (size_t i = 0; i < typicals.size(); ++i) {
    ForEachTaskOf(tasks, populations[i], [&](const Task& task) {
      surveys[i].has_tasks = true;
      if (IsWhole(task.totals.flags)) surveys[i].times.Add(task.totals.wall_ns());
    });
    typicals[i].basis = BasisOf(surveys[i]);
    typicals[i].population = surveys[i].times.count();
    if (typicals[i].basis != TypicalBasis::kNotKept) continue;
    typicals[i].count = surveys[i].calls;
    typicals[i].off_timeline = PathsOffTimeline(profile, surveys[i], paths);
    typicals[i].costs = std::move(surveys[i].costs);
  }
  if (std::ranges::count(typicals, TypicalBasis::kMiddleHalf, &TypicalCall::basis) > 0) {
    RETURN_IF_ERROR(AddMiddleHalves(profile, tasks, populations, surveys, paths, typicals));
  }
  for (size_t i = 0; i < typicals.size(); ++i) {
    TypicalCall& typical = typicals[i];
    for (PathCosts* costs : {&typical.costs, &typical.queued}) {
      const PathCosts sums = std::exchange(*costs, {});
      if (typical.count != 0) AddCosts(sums, 1 / static_cast<double>(typical.count), *costs);
    }
    if (typical.basis == TypicalBasis::kNotKept)
      TrimToMedian(profile, populations[i], surveys[i].has_tasks, paths, typical);
  }
  return typicals;
}

}  // namespace callspan
