// SPDX-License-Identifier: Apache-2.0
// The functions of tasks.h that stream calls.
#include <algorithm>
#include <set>

#include "absl/functional/function_ref.h"
#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/stream/spans.h"
#include "tools/stream/tasks.h"

namespace callspan {
namespace {

// Passes on a thread's events, but none from after the end that is chosen for an outermost call.
class PartCutter : public SpanVisitor {
 public:
  struct Choice {
    uint64_t end_ns = UINT64_MAX;
    bool is_wanted = true;
    bool is_inside_only = false;  // The outermost call itself is not passed on.
  };

  PartCutter(absl::FunctionRef<Choice(const CallId&)> choose, SpanVisitor& visitor)
      : choose_(choose), visitor_(visitor) {}

  void OnOpen(const Span& span) override {
    if (span.depth == 0) choice_ = choose_(span.id);
    callees_.emplace_back();
    if (IsPassedOn(span)) visitor_.OnOpen(span);
  }

  void OnClose(const Span& given) override {
    const Sums callees = callees_.back();
    callees_.pop_back();
    Span span = given;
    if (span.end_ns > choice_.end_ns) Cut(span, callees);
    if (!callees_.empty()) {
      callees_.back().wall_ns += span.wall_ns();
      callees_.back().wait_ns += span.wait_ns;
    }
    if (IsPassedOn(given)) visitor_.OnClose(span);
  }

  void OnWait(const Wait& given) override {
    if (!IsWanted(given.start_ns)) return;
    Wait wait = given;
    if (!callees_.empty()) wait.end_ns = std::min(wait.end_ns, choice_.end_ns);
    wait.wait_ns = Excess(wait.wait_ns, given.end_ns - wait.end_ns);
    wait.preempted_ns = std::min(wait.preempted_ns, wait.wait_ns);
    visitor_.OnWait(wait);
  }

  void OnLockWait(const LockWait& wait) override {
    if (IsWanted(wait.end_ns)) visitor_.OnLockWait(wait);
  }

  void OnMarker(const Marker& marker) override {
    if (IsWanted(marker.time_ns)) visitor_.OnMarker(marker);
  }

  bool OnProgress(uint64_t bytes) override { return visitor_.OnProgress(bytes); }

 private:
  struct Sums {
    uint64_t wall_ns = 0;
    uint64_t wait_ns = 0;
  };

  bool IsWanted(uint64_t time_ns) const {
    return !callees_.empty() && choice_.is_wanted && time_ns <= choice_.end_ns;
  }

  bool IsPassedOn(const Span& span) const {
    return choice_.is_wanted &&
           (span.depth == 0 ? !choice_.is_inside_only : span.start_ns <= choice_.end_ns);
  }

  void Cut(Span& span, const Sums& callees) const {
    const uint64_t end_ns = std::max(span.start_ns, choice_.end_ns);
    span.wait_ns = std::min(Excess(span.wait_ns, span.end_ns - end_ns), end_ns - span.start_ns);
    span.end_ns = end_ns;
    span.flags &= ~(kSpanUnclosed | kSpanWallAtLeast | kSpanCpuAtLeast);
    span.self_wall_ns = Excess(span.wall_ns(), callees.wall_ns);
    span.self_wait_ns = std::min(Excess(span.wait_ns, callees.wait_ns), span.self_wall_ns);
    span.preempted_ns = std::min(span.preempted_ns, span.wait_ns);
    span.self_preempted_ns = std::min(span.self_preempted_ns, span.self_wait_ns);
  }

  absl::FunctionRef<Choice(const CallId&)> choose_;
  SpanVisitor& visitor_;
  Choice choice_;
  std::vector<Sums> callees_;  // Of each open call.
};

}  // namespace

absl::Status Tasks::Stream(Profile& profile, uint32_t thread, SpanVisitor& visitor) const {
  if (cuts_.empty()) return StreamSpans(profile, thread, visitor);
  const auto choose = [&](const CallId& id) {
    const auto cut = cuts_.find({thread, id.sequence, id.ordinal});
    return cut != cuts_.end() ? PartCutter::Choice{cut->second} : PartCutter::Choice{};
  };
  PartCutter cutter(choose, visitor);
  return StreamSpans(profile, thread, cutter);
}

absl::Status StreamAsOneCall(Profile& profile, const Task& task, SpanVisitor& visitor) {
  std::set<uint32_t> threads;
  std::set<std::tuple<uint32_t, uint64_t, uint32_t>> parts;
  for (const TaskPart& part : task.parts) {
    threads.insert(part.thread);
    parts.emplace(part.thread, part.sequence, part.ordinal);
  }
  visitor.OnOpen(task.AsSpan());
  for (const uint32_t thread : threads) {
    const auto choose = [&](const CallId& id) {
      return PartCutter::Choice{task.totals.end_ns,
                                parts.contains({thread, id.sequence, id.ordinal}), true};
    };
    PartCutter cutter(choose, visitor);
    RETURN_IF_ERROR(StreamSpans(profile, thread, cutter));
  }
  visitor.OnClose(task.AsSpan());
  return absl::OkStatus();
}

}  // namespace callspan
