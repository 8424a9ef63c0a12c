// SPDX-License-Identifier: Apache-2.0
#include "tools/calls/other_threads.h"

#include <algorithm>
#include <map>

#include "tools/base/arithmetic.h"
#include "tools/base/status_macros.h"
#include "tools/profile/folded_paths.h"

namespace callspan {
namespace {

constexpr uint64_t kLeastPart = 10;

uint64_t Overlap(const ThreadInterval& interval, uint64_t start_ns, uint64_t end_ns) {
  return Excess(std::min(interval.end_ns, end_ns), std::max(interval.start_ns, start_ns));
}

// Shares out each interval among the innermost calls of one thread.
class Sweep : public SpanVisitor {
 public:
  Sweep(const Profile& profile, const std::vector<ThreadInterval>& intervals, uint32_t thread)
      : intervals_(intervals), thread_(thread) {
    for (size_t i = 0; i < intervals.size(); ++i) {
      const uint32_t waiter = intervals[i].thread;
      if ((waiter != thread || intervals[i].includes_own) &&
          profile.threads[waiter].process == profile.threads[thread].process) {
        later_.push_back(i);
      }
    }
    std::ranges::sort(later_, std::greater(), [&](size_t i) { return intervals[i].start_ns; });
  }

  bool done() const { return later_.empty() && active_.empty(); }

  void AddResults(std::vector<std::vector<OtherThread>>& results) const {
    for (const auto& [interval, stays] : stays_) {
      const auto longest =
          std::ranges::max_element(stays, {}, [](const auto& entry) { return entry.second.ns; });
      const uint64_t least_ns =
          std::min(longest->second.ns,
                   (intervals_[interval].end_ns - intervals_[interval].start_ns) / kLeastPart);
      for (const auto& [path, stay] : stays) {
        if (stay.ns < std::max<uint64_t>(least_ns, 1)) continue;
        results[interval].push_back({thread_, stay.tid, paths_.Functions(path), stay.longest_id,
                                     stay.ns, std::min(stay.wait_ns, stay.ns),
                                     std::min(stay.preempted_ns, stay.ns)});
      }
    }
  }

  void OnOpen(const Span& span) override {
    AdvanceTo(span.start_ns);
    frames_.push_back({span.function, span.id, span.tid, kEmptyPath});
  }

  void OnClose(const Span& span) override {
    AdvanceTo(span.end_ns);
    frames_.pop_back();
    numbered_ = std::min(numbered_, frames_.size());
  }

  void OnWait(const Wait& wait) override {
    if (frames_.empty()) return;
    Activate(wait.end_ns);
    for (const size_t i : active_) {
      const uint64_t ns = Overlap(intervals_[i], wait.start_ns, wait.end_ns);
      if (ns == 0) continue;
      Stay& stay = StayIn(i);
      const uint64_t gap_ns = wait.end_ns - wait.start_ns;
      stay.wait_ns += Prorated(wait.wait_ns, ns, gap_ns);
      stay.preempted_ns += Prorated(wait.preempted_ns, ns, gap_ns);
    }
  }

  bool OnProgress(uint64_t /*bytes*/) override { return !done(); }

 private:
  struct Frame {
    FunctionId function;
    CallId id;
    uint32_t tid;
    PathId path;
  };

  struct Stay {
    uint64_t ns = 0;
    uint64_t wait_ns = 0;
    uint64_t preempted_ns = 0;
    uint64_t longest_ns = 0;
    CallId longest_id;
    uint32_t tid = 0;
  };

  void Activate(uint64_t now_ns) {
    for (; !later_.empty() && intervals_[later_.back()].start_ns < now_ns; later_.pop_back()) {
      active_.push_back(later_.back());
    }
  }

  Stay& StayIn(size_t interval) {
    for (; numbered_ < frames_.size(); ++numbered_) {
      const PathId caller = numbered_ == 0 ? kEmptyPath : frames_[numbered_ - 1].path;
      frames_[numbered_].path = paths_.Enter(caller, frames_[numbered_].function);
    }
    return stays_[interval][frames_.back().path];
  }

  void AdvanceTo(uint64_t now_ns) {
    Activate(now_ns);
    for (const size_t i : active_) {
      const uint64_t ns = Overlap(intervals_[i], time_ns_, now_ns);
      if (ns == 0 || frames_.empty()) continue;
      Stay& stay = StayIn(i);
      stay.ns += ns;
      if (ns <= stay.longest_ns) continue;
      stay.longest_ns = ns;
      stay.longest_id = frames_.back().id;
      stay.tid = frames_.back().tid;
    }
    std::erase_if(active_, [&](size_t i) { return intervals_[i].end_ns <= now_ns; });
    time_ns_ = now_ns;
  }

  const std::vector<ThreadInterval>& intervals_;
  const uint32_t thread_;
  std::vector<size_t> later_;  // The next is last.
  std::vector<size_t> active_;
  uint64_t time_ns_ = 0;
  std::vector<Frame> frames_;
  size_t numbered_ = 0;  // How many of `frames_` have their path.
  FoldedPaths paths_;
  std::map<size_t, std::map<PathId, Stay>> stays_;
};

}  // namespace

absl::StatusOr<std::vector<std::vector<OtherThread>>> FindOtherThreads(
    Profile& profile, const std::vector<ThreadInterval>& intervals) {
  std::vector<std::vector<OtherThread>> results(intervals.size());
  for (uint32_t thread = 0; thread < profile.threads.size(); ++thread) {
    Sweep sweep(profile, intervals, thread);
    if (sweep.done()) continue;
    RETURN_IF_ERROR(StreamSpans(profile, thread, sweep));
    sweep.AddResults(results);
  }
  return results;
}

}  // namespace callspan
