// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/explain.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <tuple>

#include "tools/base/status_macros.h"
#include "tools/calls/calling_time.h"
#include "tools/calls/queued_time.h"

namespace callspan {
namespace {

constexpr size_t kMostWaits = 3;
constexpr size_t kMostCallsWithValues = 5;
// A wait matters if it is more than this share of the call.
constexpr double kLeastWaitShare = 0.02;
// Preemption of over this many times the CPU time of some extra calls is a cause by itself.
constexpr double kMostPreemptionPerCpu = 100;

bool Matters(uint64_t wait_ns, const Call& call) {
  return static_cast<double>(wait_ns) > kLeastWaitShare * static_cast<double>(call.wall_ns);
}

struct TargetWait {
  Wait wait;
  PathId path;
  uint32_t thread;
};

struct Target {
  bool found = false;
  const Task* task = nullptr;
  Call call;
  uint32_t level = 0;
  PathCosts costs;
  std::vector<TargetWait> waits;  // Longest first.
  std::vector<Call> calls_with_values;
  CallLocks locks;
};

void KeepIfLong(const Span& span, uint32_t thread, std::vector<Call>& longest) {
  if (longest.size() == kMostCallsWithValues) {
    if (span.wall_ns() <= longest.back().wall_ns) return;
    longest.pop_back();
  }
  longest.emplace(std::ranges::upper_bound(longest, span.wall_ns(), std::greater(), &Call::wall_ns),
                  span, thread);
}

using PlaceInThread = std::pair<uint64_t, uint32_t>;     // Sequence and ordinal.
using ThreadTargets = std::map<PlaceInThread, Target*>;  // A task is there for each part.

class TargetReader : public SpanVisitor {
 public:
  TargetReader(const Profile& profile, uint32_t thread, ThreadTargets& targets, FoldedPaths& paths)
      : thread_(thread),
        targets_(targets),
        next_(targets.begin()),
        paths_(paths),
        levels_(profile.functions.size()) {}

  // Calls open in the order of their ids.
  void OnOpen(const Span& span) override {
    for (Open& open : open_) open.path.push_back(paths_.Enter(open.path.back(), span.function));
    const uint32_t level = levels_[span.function]++;
    const PlaceInThread place = {span.id.sequence, span.id.ordinal};
    while (next_ != targets_.end() && next_->first < place) ++next_;
    if (next_ == targets_.end() || next_->first != place) return;
    Target& target = *(next_++)->second;
    target.found = true;
    target.level = level;
    open_.push_back({&target, {paths_.Enter(kEmptyPath, span.function)}});
  }

  void OnClose(const Span& span) override {
    --levels_[span.function];
    for (Open& open : open_) {
      open.target->costs[open.path.back()].Add(PathCost::Of(span));
      open.path.pop_back();
      if (span.values != nullptr && !open.path.empty())
        KeepIfLong(span, thread_, open.target->calls_with_values);
    }
    if (open_.empty() || !open_.back().path.empty()) return;
    open_.back().target->call = Call(span, thread_);
    open_.pop_back();
  }

  void OnWait(const Wait& wait) override {
    for (const Open& open : open_) {
      auto& waits = open.target->waits;
      const auto shorter = std::ranges::find_if(
          waits, [&](const auto& known) { return known.wait.wait_ns < wait.wait_ns; });
      waits.insert(shorter, {wait, open.path.back(), thread_});
      if (waits.size() > kMostWaits) waits.pop_back();
    }
  }

  void OnLockWait(const LockWait& wait) override {
    for (const Open& open : open_) open.target->locks.Add(wait);
  }

  bool OnProgress(uint64_t /*bytes*/) override { return next_ != targets_.end() || !open_.empty(); }

 private:
  struct Open {
    Target* target;
    std::vector<PathId> path;
  };

  const uint32_t thread_;
  ThreadTargets& targets_;
  ThreadTargets::iterator next_;
  FoldedPaths& paths_;
  std::vector<uint32_t> levels_;  // Open calls, by function.
  std::vector<Open> open_;
};

// The typical call as the timeline would show it: the time of calls that it lacks is their
// caller's.
PathCosts ComparableCosts(const TypicalCall& typical, const Target& target,
                          const FoldedPaths& paths) {
  PathCosts costs = typical.costs;
  for (const PathId path : typical.off_timeline) {
    if (target.costs.contains(path)) continue;
    PathCost moved = std::exchange(costs[path], {});
    moved.calls = 0;
    costs[paths.parent(path)].Add(moved);
  }
  for (auto& [path, cost] : costs) {
    cost.calls = std::max(cost.calls, 0.0);
    cost.wall_ns = std::max(cost.wall_ns, 0.0);
    cost.wait_ns = std::clamp(cost.wait_ns, 0.0, cost.wall_ns);
    cost.preempted_ns = std::clamp(cost.preempted_ns, 0.0, cost.wait_ns);
  }
  return costs;
}

// Either the extra calls explain much of the CPU time at their usual cost, or there are several
// times as many.
bool HasMoreCalls(const PathCost& actual, const PathCost& typical, const PathCost& extra) {
  if (actual.calls < 2 || extra.calls < 1) return false;
  const PathCost& usual = typical.calls > 0 ? typical : actual;
  const double by_calls_ns = extra.calls * usual.cpu_ns() / usual.calls;
  return by_calls_ns * 2 >= extra.cpu_ns() || extra.calls > 3 * typical.calls;
}

CauseKind KindOf(const PathCost& actual, const PathCost& typical) {
  PathCost extra = actual;
  extra.Add(typical, -1);
  const bool more_calls = HasMoreCalls(actual, typical, extra);
  if (extra.wait_ns <= extra.cpu_ns())
    return more_calls ? CauseKind::kMoreCalls : CauseKind::kMoreCpu;
  if (extra.preempted_ns * 2 <= extra.wait_ns) return CauseKind::kWaiting;
  // On a busy machine a thread is preempted because it runs for long. The more the calls have
  // multiplied, the more of the preemption is put down to them.
  const double growth =
      std::min(actual.calls / std::max(typical.calls, 1.0), kMostPreemptionPerCpu);
  return more_calls && extra.cpu_ns() * growth >= extra.preempted_ns ? CauseKind::kMoreCalls
                                                                     : CauseKind::kPreempted;
}

Explanation Compare(const Target& target, const TypicalCall& typical, const FoldedPaths& paths,
                    size_t limit) {
  Explanation result;
  result.call = target.call;
  result.calls_with_values = target.calls_with_values;
  PathCosts usual;
  const bool is_itself = typical.basis == TypicalBasis::kMiddleHalf && typical.population == 1 &&
                         IsWhole(target.call.flags);
  if (!is_itself) {
    result.basis = typical.basis;
    result.typical_count = typical.count;
    usual = ComparableCosts(typical, target, paths);
  }
  for (const auto& [path, cost] : usual) result.typical.Add(cost);

  const PathCosts costs = WithCallingTimeMoved(target.costs, usual, paths);
  std::vector<std::pair<double, PathId>> ranked;
  for (const auto& [path, cost] : costs) {
    const double extra_ns = cost.wall_ns - usual[path].wall_ns;
    if (extra_ns >= 1) ranked.emplace_back(extra_ns, path);
  }
  std::ranges::sort(ranked, std::greater());
  result.more_causes = ranked.size() - std::min(ranked.size(), limit);
  ranked.resize(ranked.size() - result.more_causes);
  for (const auto& [extra_ns, path] : ranked) {
    const PathCost& actual = costs.at(path);
    result.causes.push_back(
        {paths.Functions(path), KindOf(actual, usual[path]), actual, usual[path]});
  }
  for (const auto& [wait, path, thread] : target.waits) {
    if (Matters(wait.wait_ns, target.call)) {
      result.waits.push_back({paths.Functions(path), wait, {}, thread});
    }
  }
  return result;
}

void ExplainQueuedTime(const Tasks& tasks, const Task& task, const TypicalCall& typical,
                       FoldedPaths& paths, size_t limit, Explanation& result) {
  const PathCosts usual = result.basis != TypicalBasis::kNone ? typical.queued : PathCosts();
  for (const auto& [path, cost] : usual) result.typical.Add(cost);
  for (QueueCause& queue : CompareQueuedTimes(tasks, task, usual, paths)) {
    Cause cause = {std::move(queue.path), CauseKind::kQueued, queue.actual, queue.typical};
    if (cause.extra_wall_ns() >= 1) result.causes.push_back(std::move(cause));
  }
  std::ranges::stable_sort(result.causes, std::greater(), &Cause::extra_wall_ns);
  result.more_causes += result.causes.size() - std::min(result.causes.size(), limit);
  result.causes.resize(std::min(result.causes.size(), limit));

  for (const QueuedTime& time : LongestQueuedTimes(task)) {
    const uint64_t ns = time.end_ns - time.start_ns;
    if (!Matters(ns, result.call)) break;
    const TaskPart& next = time.after != nullptr ? *time.after : *time.before;
    result.waits.push_back({.path = PathBefore(tasks, task, time),
                            .wait = {next.tid, time.start_ns, time.end_ns, ns, 0},
                            .others = {},
                            .thread = next.thread,
                            .is_queued = true});
  }
  std::ranges::stable_sort(result.waits, std::greater(),
                           [](const LongWait& wait) { return wait.wait.wait_ns; });
  result.waits.resize(std::min(result.waits.size(), kMostWaits));
}

absl::Status AddOtherThreads(Profile& profile, std::vector<Explanation>& explanations) {
  std::vector<ThreadInterval> intervals;
  std::vector<LongWait*> waits;
  for (Explanation& explanation : explanations) {
    for (LongWait& wait : explanation.waits) {
      intervals.push_back({wait.thread, wait.wait.start_ns, wait.wait.end_ns, wait.is_queued});
      waits.push_back(&wait);
    }
  }
  ASSIGN_OR_RETURN(auto others, FindOtherThreads(profile, intervals));
  for (size_t i = 0; i < waits.size(); ++i) {
    // A thread in the same function most likely waits for the same thing, so it comes last.
    std::ranges::stable_sort(others[i], std::greater(), [&](const OtherThread& other) {
      return std::pair(waits[i]->is_queued ? other.thread == waits[i]->thread
                                           : other.path.back() != waits[i]->path.back(),
                       other.overlap_ns);
    });
    waits[i]->others = std::move(others[i]);
  }
  return absl::OkStatus();
}

}  // namespace

const char* CauseKindName(CauseKind kind) {
  constexpr const char* kNames[] = {"calls", "cpu", "waiting", "preempted", "queued"};
  return kNames[static_cast<size_t>(kind)];
}

int64_t Cause::extra_wall_ns() const { return std::llround(actual.wall_ns - typical.wall_ns); }
int64_t Cause::extra_cpu_ns() const { return std::llround(actual.cpu_ns() - typical.cpu_ns()); }
int64_t Cause::extra_queued_ns() const {
  return std::llround(actual.queued_ns - typical.queued_ns);
}
int64_t Cause::extra_calls() const { return std::llround(actual.calls - typical.calls); }

absl::StatusOr<std::vector<Explanation>> ExplainCalls(Profile& profile,
                                                      const std::vector<CallId>& ids,
                                                      size_t cause_limit) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`explain`"));
  ASSIGN_OR_RETURN(const Tasks tasks, Tasks::Read(profile, Tasks::Detail::kPaths));
  std::map<uint32_t, ThreadTargets> by_thread;
  std::deque<Target> distinct;
  std::vector<Target*> targets;
  for (const CallId& id : ids) {
    ASSIGN_OR_RETURN(const uint32_t thread, ThreadOfCall(profile, id));
    Target*& target = by_thread[thread][{id.sequence, id.ordinal}];
    if (target == nullptr) target = &distinct.emplace_back();
    targets.push_back(target);
    target->task = tasks.WithPart(profile, id);
    if (target->task == nullptr) continue;
    for (const TaskPart& part : target->task->parts)
      by_thread[part.thread][{part.sequence, part.ordinal}] = target;
  }
  FoldedPaths paths;
  for (auto& [thread, own_targets] : by_thread) {
    TargetReader reader(profile, thread, own_targets, paths);
    RETURN_IF_ERROR(tasks.Stream(profile, thread, reader));
  }
  std::vector<Population> populations;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (!targets[i]->found) return UnknownCallError(ids[i]);
    if (const Task* task = targets[i]->task)
      targets[i]->call = Call(task->AsSpan(), task->parts[0].thread);
    populations.push_back({targets[i]->call.function, targets[i]->level});
  }
  if (ids.empty()) return std::vector<Explanation>();
  std::ranges::sort(populations);
  populations.erase(std::ranges::unique(populations).begin(), populations.end());
  ASSIGN_OR_RETURN(const auto typicals, FindTypicalCalls(profile, tasks, populations, paths));

  std::vector<Explanation> explanations;
  for (const Target* target : targets) {
    const auto population =
        std::ranges::lower_bound(populations, Population{target->call.function, target->level});
    const TypicalCall& typical = typicals[population - populations.begin()];
    explanations.push_back(Compare(*target, typical, paths, cause_limit));
    if (target->task != nullptr)
      ExplainQueuedTime(tasks, *target->task, typical, paths, cause_limit, explanations.back());
    explanations.back().locks = target->locks.Describe(profile, target->call);
    std::erase_if(explanations.back().locks,
                  [&](const AwaitedLock& lock) { return !Matters(lock.wait_ns, target->call); });
  }
  RETURN_IF_ERROR(AddOtherThreads(profile, explanations));
  return explanations;
}

}  // namespace callspan
