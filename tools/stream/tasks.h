// SPDX-License-Identifier: Apache-2.0
// The sessions that are made of parts, on any threads. Threads are streamed one after another, so
// joining them takes a pass of its own, and memory for each part.
#ifndef CALLSPAN_TOOLS_STREAM_TASKS_H_
#define CALLSPAN_TOOLS_STREAM_TASKS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "tools/profile/folded_paths.h"
#include "tools/profile/profile.h"
#include "tools/stream/recorded_values.h"
#include "tools/stream/span.h"

namespace callspan {

// An outermost call on one thread, cut at the end of its task.
struct TaskPart {
  uint64_t start_ns;
  uint64_t end_ns;
  uint64_t wait_ns;
  uint64_t sequence;
  uint32_t ordinal;
  uint32_t thread;  // An index into Profile::threads.
  uint32_t tid;
  // Where it left off: its last call, and the callees that took most of that, leaving out
  // constructors and destructors. See Tasks::PathOf.
  PathId last_path;
  uint64_t last_call_ns;  // When that last call began, or else the part.
};

CallId IdOf(const Profile& profile, const TaskPart& part);

// A time in which no thread worked for a task.
struct QueuedTime {
  uint64_t start_ns;
  uint64_t end_ns;
  // The part whose last call began latest; null at the task's beginning. Another may have ended
  // later, as when a thread is preempted while it hands the task on.
  const TaskPart* before;
  const TaskPart* after;
};

struct Task {
  std::vector<QueuedTime> QueuedTimes() const;
  // The task as one call, which has the id and the thread of its first part. Where parts overlap,
  // time counts as CPU time as far as any of them ran.
  Span AsSpan() const;

  Span totals;  // Without the label and the values.
  std::string label;
  std::unique_ptr<RecordedValues> values;  // Of its first part; may be null.
  std::vector<TaskPart> parts;             // By their start; never empty.
};

class Tasks {
 public:
  enum class Detail { kTimes, kPaths };

  // Reads nothing unless the recording has tasks.
  static absl::StatusOr<Tasks> Read(Profile& profile, Detail detail);

  const std::vector<Task>& all() const { return tasks_; }

  // By Process::number and Span::task; null if that is zero.
  const Task* Find(uint32_t process, uint64_t task) const;
  // The task that has a part with this id, or null. It looks at all of them.
  const Task* WithPart(const Profile& profile, const CallId& id) const;

  // From the task's function down. Needs Detail::kPaths.
  std::vector<FunctionId> PathOf(const TaskPart& part) const;

  // As StreamSpans, but a part that outlasts its task ends with it.
  absl::Status Stream(Profile& profile, uint32_t thread, SpanVisitor& visitor) const;

 private:
  friend class TaskJoiner;

  std::vector<Task> tasks_;
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, uint32_t> places_;  // By process and task.
  // The ends of the tasks that have a part which outlasts them, by its thread, sequence and
  // ordinal.
  absl::flat_hash_map<std::tuple<uint32_t, uint64_t, uint32_t>, uint64_t> cuts_;
  FoldedPaths paths_;
};

// Gives the visitor the task as one call. The calls under it come a thread at a time, so their
// times may fall.
absl::Status StreamAsOneCall(Profile& profile, const Task& task, SpanVisitor& visitor);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_TASKS_H_
