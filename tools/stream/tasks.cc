// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/tasks.h"

#include <algorithm>
#include <optional>
#include <set>

#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/profile/special_members.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/spans.h"

namespace callspan {

// Gathers the parts of all threads, and then sums each task.
class TaskJoiner : public SpanVisitor {
 public:
  TaskJoiner(Profile& profile, Tasks::Detail detail)
      : profile_(profile), has_paths_(detail == Tasks::Detail::kPaths) {
    for (const Function& function : profile.functions)
      only_prepares_.push_back(has_paths_ && IsConstructorOrDestructor(function.name));
  }

  absl::StatusOr<Tasks> Run() && {
    for (thread_ = 0; thread_ < profile_.threads.size(); ++thread_) {
      last_call_ns_ = 0;
      if ((ProcessOf(thread_).header.flags & format::kHasTasks) != 0)
        RETURN_IF_ERROR(StreamSpans(profile_, thread_, *this));
    }
    lacks_threads_ = !notes_.empty() && LacksThreads();
    std::vector<Task> found = std::exchange(result_.tasks_, {});
    result_.places_.clear();
    result_.tasks_.reserve(found.size());
    for (size_t i = 0; i < found.size(); ++i) {
      if (IsRemnant(found[i], notes_[i])) continue;
      Sum(found[i], notes_[i]);
      result_.places_[{found[i].totals.id.process, found[i].totals.task}] = result_.tasks_.size();
      result_.tasks_.push_back(std::move(found[i]));
    }
    return std::move(result_);
  }

  void OnOpen(const Span& span) override {
    if (!has_paths_) return;
    const PathId path =
        result_.paths_.Enter(open_.empty() ? kEmptyPath : open_.back().path, span.function);
    open_.push_back({path, path});
  }

  void OnClose(const Span& span) override {
    const PathId last_path = has_paths_ ? ClosePath(span) : kEmptyPath;
    if (span.depth == 1) last_call_ns_ = span.start_ns;
    if (span.task == 0) return;
    const uint32_t place = PlaceOf(span.task);
    Task& task = result_.tasks_[place];
    Notes& notes = notes_[place];
    task.parts.push_back({span.start_ns, span.end_ns, span.wait_ns, span.id.sequence,
                          span.id.ordinal, thread_, span.tid, last_path,
                          std::max(last_call_ns_, span.start_ns)});
    if (!span.label.empty() && span.end_ns >= notes.label_ns) {
      task.label = std::string(span.label);
      notes.label_ns = span.end_ns;
    }
    const bool is_first = (span.flags & kSpanResumed) == 0;
    Span& totals = task.totals;
    if (is_first || task.parts.size() == 1) totals.start_ns = span.task_start_ns;
    if (is_first && span.values != nullptr)
      task.values = std::make_unique<RecordedValues>(*span.values);
    notes.has_first |= is_first;
    totals.task = span.task;
    totals.function = span.function;
    totals.flags |= span.flags & kSpanThrown;
    totals.self_wall_ns += span.self_wall_ns;
    totals.preempted_ns += span.preempted_ns;
    totals.calls_under += span.calls_under;
  }

  void OnTaskEnd(const TaskEnd& end) override { notes_[PlaceOf(end.task)].end = end; }

 private:
  struct Notes {
    std::optional<TaskEnd> end;
    uint64_t label_ns = 0;
    bool has_first = false;
  };

  struct OpenPath {
    PathId path;
    PathId last_path;
    uint64_t longest_callee_ns = 0;
  };

  const Process& ProcessOf(uint32_t thread) const {
    return profile_.processes[profile_.threads[thread].process];
  }

  // Whether the view leaves out threads that have a timeline.
  bool LacksThreads() const {
    std::set<std::pair<uint32_t, uint32_t>> shown;
    for (const Thread& thread : profile_.threads) shown.emplace(thread.process, thread.tree);
    for (uint32_t process = 0; process < profile_.processes.size(); ++process) {
      const ProcessIndex& index = profile_.files->processes[process].index;
      for (const Chunk& chunk : index.Chunks(format::ChunkKind::kTimeline)) {
        if (chunk.used != 0 && !shown.contains({process, chunk.tree})) return true;
      }
    }
    return false;
  }

  uint32_t PlaceOf(uint64_t task) {
    const auto [place, added] =
        result_.places_.try_emplace({ProcessOf(thread_).number, task}, notes_.size());
    if (added) {
      result_.tasks_.emplace_back();
      notes_.emplace_back();
    }
    return place->second;
  }

  PathId ClosePath(const Span& span) {
    const OpenPath call = open_.back();
    const uint64_t own_ns = Excess(span.wall_ns(), span.preempted_ns);
    const bool is_in_callee = span.depth == 0 || 2 * call.longest_callee_ns > own_ns;
    const PathId last_path = is_in_callee ? call.last_path : call.path;
    open_.pop_back();
    if (open_.empty() || only_prepares_[span.function]) return last_path;
    if (open_.size() == 1 || own_ns >= open_.back().longest_callee_ns) {
      open_.back().last_path = last_path;
      open_.back().longest_callee_ns = own_ns;
    }
    return last_path;
  }

  // A thread that slept through the end of a task which was not kept still has its part of it.
  bool IsRemnant(const Task& task, const Notes& notes) const {
    if (task.parts.empty()) return true;
    const format::Process& header = ProcessOf(task.parts[0].thread).header;
    return !notes.has_first && !notes.end && (header.flags & format::kExited) != 0 &&
           (header.keep == format::Keep::kSlowest || header.keep == format::Keep::kOver) &&
           profile_.range.whole() && !lacks_threads_;
  }

  void SetExtent(Task& task, const Notes& notes) const {
    const TimeRange& range = profile_.range;
    Span& totals = task.totals;
    totals.start_ns = std::min(totals.start_ns, task.parts[0].start_ns);
    totals.end_ns = std::ranges::max(task.parts, {}, &TaskPart::end_ns).end_ns;
    if (totals.start_ns < range.from_ns) {
      totals.start_ns = range.from_ns;
      totals.flags |= kSpanStartClipped;
    } else if (!notes.has_first || (notes.end && notes.end->time_ns <= range.to_ns &&
                                    task.parts.size() < notes.end->parts)) {
      // The time of the missing parts counts as queued.
      totals.flags |= lacks_threads_ ? kSpanStartClipped : kSpanResumed;
    }
    if (notes.end && notes.end->time_ns <= range.to_ns) {
      totals.end_ns = std::max(notes.end->time_ns, totals.start_ns);
    } else if (range.to_ns < profile_.end_ns) {
      totals.end_ns = std::max(range.to_ns, totals.start_ns);
      totals.flags |= kSpanEndClipped;
    } else {
      totals.flags |= lacks_threads_ ? kSpanEndClipped : kSpanUnclosed | kSpanWallAtLeast;
    }
  }

  void Sum(Task& task, const Notes& notes) {
    std::ranges::stable_sort(task.parts, {}, &TaskPart::start_ns);
    SetExtent(task, notes);
    Span& totals = task.totals;
    uint64_t cpu_ns = 0;
    for (TaskPart& part : task.parts) {
      if (part.end_ns > totals.end_ns) {
        result_.cuts_[{part.thread, part.sequence, part.ordinal}] = totals.end_ns;
        // A thread notices the end at once, unless it waits.
        part.wait_ns = Excess(part.wait_ns, part.end_ns - totals.end_ns);
        part.end_ns = totals.end_ns;
        part.start_ns = std::min(part.start_ns, part.end_ns);
        part.wait_ns = std::min(part.wait_ns, part.end_ns - part.start_ns);
      }
      cpu_ns += part.end_ns - part.start_ns - part.wait_ns;
    }
    for (const QueuedTime& time : task.QueuedTimes())
      totals.queued_ns += time.end_ns - time.start_ns;
    const uint64_t worked_ns = totals.wall_ns() - totals.queued_ns;
    totals.id = IdOf(profile_, task.parts[0]);
    totals.tid = task.parts[0].tid;
    totals.wait_ns = Excess(worked_ns, cpu_ns);
    totals.preempted_ns = std::min(totals.preempted_ns, totals.wait_ns);
    totals.self_wall_ns = std::min(totals.self_wall_ns, worked_ns);
  }

  Profile& profile_;
  const bool has_paths_;
  bool lacks_threads_ = false;
  uint32_t thread_ = 0;
  uint64_t last_call_ns_ = 0;
  // By function. Such calls say nothing of what a task went on to wait for.
  std::vector<bool> only_prepares_;
  std::vector<OpenPath> open_;
  std::vector<Notes> notes_;  // As the tasks.
  Tasks result_;
};

CallId IdOf(const Profile& profile, const TaskPart& part) {
  const Thread& thread = profile.threads[part.thread];
  return {profile.processes[thread.process].number, thread.tree, part.sequence, part.ordinal};
}

std::vector<QueuedTime> Task::QueuedTimes() const {
  std::vector<QueuedTime> times;
  const TaskPart* latest = nullptr;
  uint64_t worked_until_ns = totals.start_ns;
  for (const TaskPart& part : parts) {
    if (part.start_ns > worked_until_ns)
      times.push_back({worked_until_ns, part.start_ns, latest, &part});
    worked_until_ns = std::max(worked_until_ns, part.end_ns);
    if (latest == nullptr || part.last_call_ns >= latest->last_call_ns) latest = &part;
  }
  if (worked_until_ns < totals.end_ns)
    times.push_back({worked_until_ns, totals.end_ns, latest, nullptr});
  return times;
}

Span Task::AsSpan() const {
  Span span = totals;
  span.label = label;
  span.values = values.get();
  return span;
}

absl::StatusOr<Tasks> Tasks::Read(Profile& profile, Detail detail) {
  return TaskJoiner(profile, detail).Run();
}

const Task* Tasks::Find(uint32_t process, uint64_t task) const {
  const auto place = task != 0 ? places_.find({process, task}) : places_.end();
  return place != places_.end() ? &tasks_[place->second] : nullptr;
}

const Task* Tasks::WithPart(const Profile& profile, const CallId& id) const {
  for (const Task& task : tasks_) {
    for (const TaskPart& part : task.parts) {
      if (part.ordinal == id.ordinal && IdOf(profile, part) == id) return &task;
    }
  }
  return nullptr;
}

std::vector<FunctionId> Tasks::PathOf(const TaskPart& part) const {
  return paths_.Functions(part.last_path);
}

}  // namespace callspan
