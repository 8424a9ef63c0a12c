// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/call_subtree.h"

#include <algorithm>
#include <functional>
#include <queue>

#include "tools/base/status_macros.h"
#include "tools/profile/path_table.h"
#include "tools/stream/recorded_values.h"

namespace callspan {
namespace {

SubtreeRow RowOf(const Span& span) {
  return {.function = span.function,
          .calls = 1,
          .start_ns = span.start_ns,
          .wall_ns = span.wall_ns(),
          .self_wall_ns = span.self_wall_ns,
          .wait_ns = span.wait_ns,
          .preempted_ns = span.preempted_ns,
          .queued_ns = span.queued_ns,
          .thrown = (span.flags & kSpanThrown) != 0 ? 1U : 0U,
          .flags = span.flags,
          .slowest_ns = span.wall_ns(),
          .slowest_id = span.id,
          .slowest_values = ValuesOf(span.values)};
}

void AddCalls(const SubtreeRow& more, SubtreeRow& sum) {
  if (sum.calls == 0) {
    sum.function = more.function;
    sum.start_ns = more.start_ns;
  }
  if (sum.calls == 0 || more.slowest_ns > sum.slowest_ns) {
    sum.slowest_ns = more.slowest_ns;
    sum.slowest_id = more.slowest_id;
    sum.slowest_values = more.slowest_values;
  }
  if (sum.function != more.function) sum.function = kNoFunction;
  sum.calls += more.calls;
  sum.wall_ns += more.wall_ns;
  sum.self_wall_ns += more.self_wall_ns;
  sum.wait_ns += more.wait_ns;
  sum.preempted_ns += more.preempted_ns;
  sum.queued_ns += more.queued_ns;
  sum.start_ns = std::min(sum.start_ns, more.start_ns);
  sum.thrown += more.thrown;
  sum.flags |= more.flags;
}

// Makes rows in preorder from nested ones. Short neighbours become one row, with none below it.
class RowWriter {
 public:
  explicit RowWriter(uint64_t min_ns) : min_ns_(min_ns) {}

  void Open() {
    const NodeId parent = open_.empty() ? kNoNode : open_.back().row;
    rows_.push_back({.parent = parent, .depth = static_cast<uint32_t>(open_.size())});
    open_.push_back({static_cast<NodeId>(rows_.size() - 1), kNoNode});
  }

  void Close(SubtreeRow row) {
    const NodeId own = open_.back().row;
    open_.pop_back();
    if (open_.empty() || row.wall_ns >= min_ns_) {
      if (!open_.empty()) open_.back().short_row = kNoNode;
      return AddCalls(row, rows_[own]);
    }
    NodeId& short_row = open_.back().short_row;
    if (short_row == kNoNode) short_row = own;
    rows_.resize(short_row + 1);
    row.self_wall_ns = row.wall_ns;
    AddCalls(row, rows_[short_row]);
  }

  std::vector<SubtreeRow> Take() { return std::move(rows_); }

 private:
  struct OpenRow {
    NodeId row;
    NodeId short_row;  // Its last child, if that is a sum of short calls.
  };

  uint64_t min_ns_;
  std::vector<SubtreeRow> rows_;
  std::vector<OpenRow> open_;
};

// The least time that leaves no more than `limit` of the given ones.
class Threshold {
 public:
  explicit Threshold(size_t limit) : limit_(limit) {}

  void Add(uint64_t ns) {
    if (limit_ == SIZE_MAX || ns < min_ns_) return;
    longest_.push(ns);
    if (longest_.size() <= limit_) return;
    min_ns_ = std::max(min_ns_, longest_.top() + 1);
    longest_.pop();
  }

  uint64_t min_ns() const { return min_ns_; }

 private:
  size_t limit_;
  uint64_t min_ns_ = 0;
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> longest_;
};

// Sums the calls of each path.
class PathSums {
 public:
  void Open(FunctionId function) {
    const PathId caller = open_.empty() ? kNoPath : open_.back();
    const PathId path = ids_.Child(caller, function);
    if (path == paths_.size()) {
      paths_.emplace_back();
      if (caller != kNoPath) paths_[caller].callees.push_back(path);
    }
    open_.push_back(path);
  }

  void Close(const SubtreeRow& row) {
    AddCalls(row, paths_[open_.back()].sum);
    open_.pop_back();
  }

  uint64_t MinNs(size_t limit) const {
    Threshold threshold(paths_.size() <= limit ? limit : RowsBesideSums(limit));
    for (const Path& path : paths_) threshold.Add(path.sum.wall_ns);
    return threshold.min_ns();
  }

  // A caller's short callees come last, so that they make one row. A lone one keeps its place.
  std::vector<SubtreeRow> Rows(uint64_t min_ns) {
    RowWriter writer(min_ns);
    std::vector<std::pair<PathId, size_t>> stack = {{PathId{0}, 0}};
    while (!stack.empty()) {
      Path& path = paths_[stack.back().first];
      const size_t next = stack.back().second++;
      if (next == 0) {
        writer.Open();
        std::ranges::stable_sort(path.callees, {},
                                 [&](PathId id) { return paths_[id].sum.start_ns; });
        const auto is_long = [&](PathId id) { return paths_[id].sum.wall_ns >= min_ns; };
        if (std::ranges::count_if(path.callees, std::not_fn(is_long)) > 1)
          std::ranges::stable_partition(path.callees, is_long);
      }
      if (next < path.callees.size()) {
        stack.emplace_back(path.callees[next], 0);
      } else {
        writer.Close(path.sum);
        stack.pop_back();
      }
    }
    return writer.Take();
  }

  // Leaves room for the sums of short calls between them.
  static size_t RowsBesideSums(size_t limit) { return limit - limit / 3; }

 private:
  struct Path {
    SubtreeRow sum;
    std::vector<PathId> callees;
  };

  std::vector<Path> paths_;
  PathTable<PathId> ids_;
  std::vector<PathId> open_;
};

// The call to read, which may be a task.
struct Subject {
  CallId id;
  const Task* task;
};

// Passes on the spans of one call and those under it, and notes the facts about the call.
class SubtreeReader : public SpanVisitor {
 public:
  using Handler = std::function<void(const Span&)>;

  static absl::StatusOr<CallSubtree> Read(Profile& profile, const Subject& subject, size_t limit,
                                          Handler on_open, Handler on_close) {
    const CallId& id = subject.id;
    SubtreeReader reader;
    reader.id_ = id;
    reader.marker_limit_ = limit;
    reader.on_open_ = std::move(on_open);
    reader.on_close_ = std::move(on_close);
    ASSIGN_OR_RETURN(reader.thread_, ThreadOfCall(profile, id));
    RETURN_IF_ERROR(subject.task != nullptr ? StreamAsOneCall(profile, *subject.task, reader)
                                            : StreamSpans(profile, reader.thread_, reader));
    if (reader.phase_ != Phase::kAfter) return UnknownCallError(id);
    return std::move(reader.result_);
  }

  void OnOpen(const Span& span) override {
    if (phase_ == Phase::kBefore && span.id == id_) {
      phase_ = Phase::kInside;
      result_.callers = stack_;
    }
    stack_.push_back(span.function);
    if (phase_ == Phase::kInside) on_open_(span);
  }

  void OnClose(const Span& span) override {
    stack_.pop_back();
    if (phase_ != Phase::kInside) return;
    on_close_(span);
    if (span.id != id_) return;
    phase_ = Phase::kAfter;
    result_.call = Call(span, thread_);
  }

  void OnMarker(const Marker& marker) override {
    if (phase_ != Phase::kInside) return;
    if (result_.markers.size() < marker_limit_) {
      result_.markers.push_back({marker.time_ns, stack_.back(), std::string(marker.text)});
    } else {
      ++result_.more_markers;
    }
  }

  bool OnProgress(uint64_t /*bytes*/) override { return phase_ != Phase::kAfter; }

 private:
  enum class Phase { kBefore, kInside, kAfter };

  CallId id_;
  uint32_t thread_ = 0;
  size_t marker_limit_ = 0;
  Handler on_open_;
  Handler on_close_;
  Phase phase_ = Phase::kBefore;
  std::vector<FunctionId> stack_;
  CallSubtree result_;
};

absl::StatusOr<CallSubtree> ReadFolded(Profile& profile, const Subject& subject,
                                       const SubtreeOptions& options) {
  PathSums sums;
  ASSIGN_OR_RETURN(CallSubtree result, SubtreeReader::Read(
                                           profile, subject, options.limit,
                                           [&](const Span& span) { sums.Open(span.function); },
                                           [&](const Span& span) { sums.Close(RowOf(span)); }));
  result.min_ns = std::max(options.min_ns, sums.MinNs(options.limit));
  result.rows = sums.Rows(result.min_ns);
  return result;
}

absl::StatusOr<CallSubtree> ReadEachCall(Profile& profile, const Subject& subject,
                                         const SubtreeOptions& options) {
  uint64_t min_ns = options.min_ns;
  if (options.limit != SIZE_MAX) {
    Threshold threshold(PathSums::RowsBesideSums(options.limit));
    ASSIGN_OR_RETURN(const CallSubtree first,
                     SubtreeReader::Read(
                         profile, subject, 0, [](const Span&) {},
                         [&](const Span& span) { threshold.Add(span.wall_ns()); }));
    if (first.call.calls_under >= options.limit) min_ns = std::max(min_ns, threshold.min_ns());
  }
  RowWriter writer(min_ns);
  ASSIGN_OR_RETURN(CallSubtree result,
                   SubtreeReader::Read(
                       profile, subject, options.limit, [&](const Span&) { writer.Open(); },
                       [&](const Span& span) { writer.Close(RowOf(span)); }));
  result.min_ns = min_ns;
  result.rows = writer.Take();
  return result;
}

// The calls of a task are read a thread at a time. Puts the callees of the first row in order of
// time.
void SortCallees(std::vector<SubtreeRow>& rows) {
  std::vector<std::pair<uint64_t, NodeId>> callees;
  for (NodeId row{}; row < rows.size(); ++row) {
    if (rows[row].depth == 1) callees.emplace_back(rows[row].start_ns, row);
  }
  std::ranges::sort(callees);
  std::vector<SubtreeRow> sorted = {rows[0]};
  for (const auto& [start_ns, first] : callees) {
    const size_t moved_to = sorted.size();
    sorted.push_back(rows[first]);
    for (size_t row = first + 1; row < rows.size() && rows[row].depth > 1; ++row) {
      sorted.push_back(rows[row]);
      sorted.back().parent = static_cast<NodeId>(rows[row].parent - first + moved_to);
    }
  }
  rows = std::move(sorted);
}

}  // namespace

absl::StatusOr<CallSubtree> ReadCallSubtree(Profile& profile, const CallId& id,
                                            const SubtreeOptions& options) {
  RETURN_IF_ERROR(RequireTimeline(profile, "`show`"));
  ASSIGN_OR_RETURN(const Tasks tasks, Tasks::Read(profile, Tasks::Detail::kPaths));
  const Task* task = tasks.WithPart(profile, id);
  const Subject subject = {task != nullptr ? task->totals.id : id, task};
  ASSIGN_OR_RETURN(CallSubtree subtree,
                   (options.fold ? ReadFolded : ReadEachCall)(profile, subject, options));
  if (task == nullptr) return subtree;
  if (!options.fold) SortCallees(subtree.rows);
  std::ranges::stable_sort(subtree.markers, {}, &SubtreeMarker::time_ns);
  subtree.parts = ListParts(profile, tasks, *task, options.limit);
  return subtree;
}

}  // namespace callspan
