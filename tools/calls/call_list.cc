// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/call_list.h"

#include <algorithm>
#include <compare>
#include <map>
#include <span>
#include <tuple>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/text.h"
#include "tools/profile/processes.h"
#include "tools/recording/file_index.h"
#include "tools/recording/records.h"
#include "tools/stream/recorded_values.h"
#include "tools/stream/tasks.h"

namespace callspan {
namespace {

// Over all functions: 32 MiB.
constexpr uint64_t kMostExactTimesInAll = 4 << 20;

// Whether one call is listed before another.
class ListedBefore {
 public:
  ListedBefore(const Profile& profile, CallOrder order) : profile_(&profile), order_(order) {}

  bool operator()(const Call& a, const Call& b) const {
    const std::strong_ordering order = Compare(a, b);
    if (order != 0) return order < 0;
    return std::tie(b.wall_ns, a.start_ns, a.thread, a.id.sequence, a.id.ordinal) <
           std::tie(a.wall_ns, b.start_ns, b.thread, b.id.sequence, b.id.ordinal);
  }

 private:
  std::strong_ordering Compare(const Call& a, const Call& b) const {
    switch (order_) {
      case CallOrder::kWall:
        return b.wall_ns <=> a.wall_ns;
      case CallOrder::kSelf:
        return b.self_wall_ns <=> a.self_wall_ns;
      case CallOrder::kCpu:
        return b.cpu_ns() <=> a.cpu_ns();
      case CallOrder::kWait:
        return b.wait_ns <=> a.wait_ns;
      case CallOrder::kBlocked:
        return b.blocked_ns() <=> a.blocked_ns();
      case CallOrder::kPreempted:
        return b.preempted_ns <=> a.preempted_ns;
      case CallOrder::kQueued:
        return b.queued_ns <=> a.queued_ns;
      case CallOrder::kCalls:
        return b.calls_under <=> a.calls_under;
      case CallOrder::kStart:
        return a.start_ns <=> b.start_ns;
      case CallOrder::kId:
        return std::tie(a.id.process, a.id.tree, a.id.sequence, a.id.ordinal) <=>
               std::tie(b.id.process, b.id.tree, b.id.sequence, b.id.ordinal);
      case CallOrder::kPid:
        return PidOf(*profile_, a) <=> PidOf(*profile_, b);
      case CallOrder::kThread:
        return a.tid <=> b.tid;
      case CallOrder::kName:
        break;
    }
    return profile_->functions[a.function].label <=> profile_->functions[b.function].label;
  }

  const Profile* profile_;
  CallOrder order_;
};

bool KeptSlowCalls(const Process& process) {
  const format::Process& header = process.header;
  return header.keep == format::Keep::kSlowest || header.keep == format::Keep::kOver ||
         header.min_time_ns != 0;
}

class Lister : public SpanVisitor {
 public:
  Lister(Profile& profile, const CallQuery& query, bool outermost_only)
      : profile_(profile),
        query_(query),
        outermost_only_(outermost_only),
        before_(profile, query.order),
        places_(profile.functions.size(), kNoPlace),
        seen_(profile.functions.size()),
        matcher_(profile, query.values, outermost_only) {}

  absl::Status ReadTimeline() {
    RETURN_IF_ERROR(CheckValueQuery(profile_, query_.values));
    const size_t end = query_.thread ? *query_.thread + size_t{1} : profile_.threads.size();
    for (thread_ = query_.thread.value_or(0); thread_ < end; ++thread_) {
      RETURN_IF_ERROR(StreamSpans(profile_, thread_, *this));
    }
    if (!saw_parts_) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Tasks tasks, Tasks::Read(profile_, Tasks::Detail::kTimes));
    for (const Task& task : tasks.all()) {
      thread_ = task.parts[0].thread;
      if (query_.thread.value_or(thread_) != thread_) continue;
      if (!query_.values.empty()) matcher_.Recall(task.totals);
      Add(task.AsSpan());
    }
    return absl::OkStatus();
  }

  void UseRecordedTimes() {
    for (const auto& [root, recorded] : profile_.session_times) {
      if (!Wants(root)) continue;
      TimeDistribution& times = TimesOf(root).times;
      const uint64_t seen_max_ns = times.max_ns();
      times = TimeDistribution(recorded);
      times.RefineMax(seen_max_ns);
    }
    has_recorded_times_ = true;
  }

  CallList Finish() && {
    std::span<const Node> nodes = profile_.nodes;
    if (query_.thread) {
      list_.group = profile_.threads[*query_.thread].group;
      const auto own = std::ranges::equal_range(nodes, list_.group, {}, &Node::group);
      nodes = {own.begin(), own.end()};
    }
    for (const Node& node : nodes) {
      const bool counts = Wants(node.function) && (node.depth == 0 || !outermost_only_);
      if (counts && (!IsChoosy() || places_[node.function] != kNoPlace)) {
        TimesOf(node.function).calls += node.costs.calls;
      }
    }
    std::erase_if(list_.functions,
                  [](const FunctionTimes& row) { return row.calls + row.times.count() == 0; });
    std::ranges::stable_sort(list_.functions, std::greater(),
                             [](const FunctionTimes& row) { return row.times.max_ns(); });
    const bool kept_slow = std::ranges::any_of(profile_.processes, KeptSlowCalls);
    for (FunctionTimes& row : list_.functions) {
      // The totals of a range come from the timeline, so they cannot show that it has every call.
      const bool only_slow =
          kept_slow && (!profile_.range.whole() || seen_[row.function] < row.calls);
      row.only_slow = only_slow && !has_recorded_times_;
      list_.groups_only_slow |= only_slow;
      list_.times.Add(row.times);
    }
    list_.order = query_.order;
    std::ranges::sort_heap(list_.calls, before_);
    if (query_.values.group_by) list_.grouped_by = query_.values.group_by->ToString();
    list_.value_groups = std::move(groups_).Take();
    return std::move(list_);
  }

  void OnClose(const Span& span) override {
    const bool by_values = !query_.values.empty();
    if (by_values && (outermost_only_ || Wants(span.function))) matcher_.See(span);
    if ((outermost_only_ && span.depth != 0) || !Wants(span.function)) return;
    if (span.task == 0) return Add(span);
    saw_parts_ = true;
    if (by_values) matcher_.Remember(span);
  }

 private:
  static constexpr uint32_t kNoPlace = UINT32_MAX;

  void Add(const Span& span) {
    if (!Wants(span.function)) return;
    seen_[span.function] += (span.flags & kSpanResumed) == 0 ? 1 : 0;
    if (query_.flags != 0 && (span.flags & query_.flags) == 0) return;
    if (!query_.values.empty() && !matcher_.matches()) return;
    ++list_.found;
    list_.unclosed += (span.flags & kSpanUnclosed) != 0 ? 1 : 0;
    list_.thrown += (span.flags & kSpanThrown) != 0 ? 1 : 0;
    TimeDistribution& times = TimesOf(span.function).times;
    if (IsWhole(span.flags)) times.Add(span.wall_ns());
    if (list_.found > kMostExactTimesInAll) times.KeepBucketsOnly();
    if (query_.values.group_by && IsWhole(span.flags)) groups_.Add(matcher_.group(), span);
    Offer(span);
  }

  bool IsChoosy() const { return query_.flags != 0 || !query_.values.empty(); }

  bool Wants(FunctionId function) const {
    return query_.functions.empty() || query_.functions[function];
  }

  FunctionTimes& TimesOf(FunctionId function) {
    if (places_[function] == kNoPlace) {
      places_[function] = static_cast<uint32_t>(list_.functions.size());
      list_.functions.push_back({function});
    }
    return list_.functions[places_[function]];
  }

  // The calls are a heap with the last to be listed on top.
  void Offer(const Span& span) {
    std::vector<Call>& heap = list_.calls;
    const bool full = heap.size() == query_.limit;
    if (full && heap.empty()) return;
    // The usual order is decided without the cost of a copy.
    if (full && query_.order == CallOrder::kWall && span.wall_ns() < heap[0].wall_ns) return;
    Call call(span, thread_);
    if (full && !before_(call, heap[0])) return;
    heap.push_back(std::move(call));
    std::ranges::push_heap(heap, before_);
    if (heap.size() <= query_.limit) return;
    std::ranges::pop_heap(heap, before_);
    heap.pop_back();
  }

  Profile& profile_;
  const CallQuery& query_;
  const bool outermost_only_;
  const ListedBefore before_;
  bool has_recorded_times_ = false;
  bool saw_parts_ = false;
  uint32_t thread_ = 0;
  std::vector<uint32_t> places_;  // In list_.functions, by function.
  std::vector<uint64_t> seen_;    // The calls that began on the timeline, by function.
  ValueMatcher matcher_;
  ValueGroups groups_;
  CallList list_;
};

bool RecordedWithRoots(const Profile& profile) {
  return std::ranges::any_of(profile.processes, [](const Process& process) {
    return (process.header.flags & format::kHasRoots) != 0;
  });
}

absl::Status NoRootRanError(const Profile& profile) {
  const std::string roots =
      Printable(SettingOf(profile.processes[0].settings, format::Variable::kRoots));
  return Error("no root ran while the program was recorded (CALLSPAN_ROOTS=", roots,
               "). `callspan list PROGRAM` shows the functions that have probes, and `callspan "
               "report` on a recording without roots shows those that ran");
}

// Leaving a root out of the view puts its callees at the top, and they are no sessions.
void KeepRecordedRoots(const Profile& profile, std::vector<bool>& functions) {
  functions.resize(profile.functions.size(), true);
  for (FunctionId function{}; function < functions.size(); ++function) {
    if (!profile.session_times.contains(function) ||
        profile.filter.Enter({}, function).depth == 0) {
      functions[function] = false;
    }
  }
}

}  // namespace

Call::Call(const Span& span, uint32_t thread)
    : id(span.id),
      function(span.function),
      thread(thread),
      tid(span.tid),
      flags(span.flags),
      start_ns(span.start_ns),
      wall_ns(span.wall_ns()),
      self_wall_ns(span.self_wall_ns),
      wait_ns(span.wait_ns),
      preempted_ns(span.preempted_ns),
      queued_ns(span.queued_ns),
      calls_under(span.calls_under),
      task(span.task),
      label(span.label),
      values(ValuesOf(span.values)) {}

uint32_t PidOf(const Profile& profile, const Call& call) {
  return profile.processes[profile.threads[call.thread].process].header.pid;
}

bool CanOrderBy(const Figures& has, CallOrder order) {
  using enum CallOrder;
  return has.cpu || (order != kCpu && order != kWait && order != kBlocked && order != kPreempted);
}

absl::StatusOr<CallList> ListCalls(Profile& profile, const CallQuery& query) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`calls`"));
  Lister lister(profile, query, false);
  RETURN_IF_ERROR(lister.ReadTimeline());
  return std::move(lister).Finish();
}

bool HasSessions(const Profile& profile) {
  return RecordedWithRoots(profile) || profile.filter.has_roots();
}

absl::Status RequireSessions(const Profile& profile) {
  if (!HasSessions(profile)) {
    return Error(
        "this recording has no sessions: record with `callspan run --mode=trace --roots=FUNCTION`",
        profile.has.timeline ? ", or name the function here with --roots" : "");
  }
  if (profile.filter.has_roots()) return RequireTimeline(profile, "choosing roots when reading");
  if (profile.mode == format::Mode::kSample ||
      (profile.mode == format::Mode::kCount && profile.session_times.empty())) {
    return Error("sessions are not timed in ", ModeName(profile.mode),
                 " mode: record again with `callspan run --mode=trace`, or in the default mode for "
                 "percentiles alone");
  }
  return absl::OkStatus();
}

absl::StatusOr<CallList> ListSessions(Profile& profile, const CallQuery& given) {
  RETURN_IF_ERROR(RequireSessions(profile));
  if (given.flags != 0) RETURN_IF_ERROR(RequireTimeline(profile, "choosing sessions by their end"));
  if (given.thread) RETURN_IF_ERROR(RequireTimeline(profile, "listing sessions by thread"));
  if (!given.values.empty()) RETURN_IF_ERROR(RequireTimeline(profile, "--where or --group-by"));
  const PathFilter& filter = profile.filter;
  CallQuery query = given;
  if (!filter.has_roots() && filter.has_selectors()) KeepRecordedRoots(profile, query.functions);
  Lister lister(profile, query, true);
  if (profile.has.timeline) RETURN_IF_ERROR(lister.ReadTimeline());
  if (!filter.has_roots() && query.flags == 0 && query.values.conditions.empty() && !query.thread &&
      profile.range.whole() &&
      !std::ranges::all_of(profile.processes, TimelineHasEveryTimedCall, &Process::header)) {
    lister.UseRecordedTimes();
    if (!query.all_threads) {
      profile.warnings.Add(WarningCode::kPercentilesOfAllThreads,
                           "the percentiles cover every thread: to narrow them, record in trace "
                           "mode without CALLSPAN_KEEP or CALLSPAN_MIN_TIME");
    }
  }
  const bool narrowed = filter.has_selectors() || !profile.range.whole() || !query.all_threads;
  if (profile.nodes.empty() && !narrowed) return NoRootRanError(profile);
  return std::move(lister).Finish();
}

absl::StatusOr<uint32_t> ThreadOfCall(const Profile& profile, const CallId& id) {
  const auto thread = std::ranges::find_if(profile.threads, [&](const Thread& candidate) {
    return candidate.tree == id.tree && profile.processes[candidate.process].number == id.process;
  });
  if (thread == profile.threads.end()) return UnknownCallError(id);
  return static_cast<uint32_t>(thread - profile.threads.begin());
}

absl::Status UnknownCallError(const CallId& id) {
  return Error("no call has the id ", id.ToString(),
               " in this recording, or the options leave it out: `callspan sessions` and "
               "`callspan calls --function NAME` list the ids");
}

}  // namespace callspan
