// SPDX-License-Identifier: Apache-2.0
#include "tools/export/sample_spans.h"

#include <algorithm>

#include "tools/base/status_macros.h"

namespace callspan::exports {
namespace {

constexpr uint64_t kMaxSamplesAhead = uint64_t{1} << 20;

class SpanBuilder {
 public:
  SpanBuilder(const Profile& profile, uint32_t thread, SpanVisitor& visitor, uint64_t min_ns)
      : profile_(profile), thread_(profile.threads[thread]), visitor_(visitor), min_ns_(min_ns) {}

  void Add(const Sample& sample) {
    // Samples come early, late and in bursts. Each gets its full time, after the one before it,
    // so that the timeline has the totals. A longer gap is time in no frame that is shown.
    const uint64_t interval_ns = profile_.processes[thread_.process].header.sample_interval_ns;
    if (frames_.empty() || sample.start_ns > now_ns_ + interval_ns) {
      CloseAll();
      now_ns_ = sample.start_ns;
    }
    MoveTo(sample.node);
    const uint64_t length_ns = sample.count * interval_ns;
    if (sample.state != format::kRunning) wait_ns_ += length_ns;
    if (sample.state == format::kPreempted) preempted_ns_ += length_ns;
    now_ns_ += length_ns;
    while (announced_ < frames_.size() && now_ns_ - frames_[announced_].start_ns >= min_ns_) {
      visitor_.OnOpen(Describe(frames_[announced_++]));
    }
  }

  void CloseAll() {
    while (!frames_.empty()) Close();
  }

 private:
  struct Frame {
    NodeId node;
    uint64_t start_ns;
    uint64_t wait_before_ns;
    uint64_t preempted_before_ns;
  };

  void MoveTo(NodeId node) {
    const std::vector<Node>& nodes = profile_.nodes;
    while (!frames_.empty() &&
           (node < frames_.back().node || node >= nodes[frames_.back().node].end)) {
      Close();
    }
    const size_t kept = frames_.size();
    frames_.resize(nodes[node].depth + 1);
    for (size_t depth = frames_.size(); depth-- > kept; node = nodes[node].parent) {
      frames_[depth] = {node, now_ns_, wait_ns_, preempted_ns_};
    }
  }

  Span Describe(const Frame& frame) const {
    Span span;
    span.function = profile_.nodes[frame.node].function;
    span.depth = profile_.nodes[frame.node].depth;
    span.tid = thread_.tid;
    span.start_ns = frame.start_ns;
    span.end_ns = now_ns_;
    span.wait_ns = wait_ns_ - frame.wait_before_ns;
    span.preempted_ns = preempted_ns_ - frame.preempted_before_ns;
    return span;
  }

  void Close() {
    if (announced_ == frames_.size()) visitor_.OnClose(Describe(frames_[--announced_]));
    frames_.pop_back();
  }

  const Profile& profile_;
  const Thread& thread_;
  SpanVisitor& visitor_;
  const uint64_t min_ns_;
  std::vector<Frame> frames_;
  size_t announced_ = 0;
  uint64_t now_ns_ = 0;
  uint64_t wait_ns_ = 0;
  uint64_t preempted_ns_ = 0;
};

}  // namespace

absl::Status SampleSpans::Stream(uint32_t thread, SpanVisitor& visitor, uint64_t min_ns) {
  const uint32_t process = profile_.threads[thread].process;
  if (thread == 0 || profile_.threads[thread - 1].process != process) {
    RETURN_IF_ERROR(CountSamples(process));
  }
  SpanBuilder builder(profile_, thread, visitor, min_ns);
  if (counts_[thread] > kMaxSamplesAhead) {
    RETURN_IF_ERROR(StreamSamples(profile_, process, [&](const Sample& sample) {
      if (sample.thread == thread) builder.Add(sample);
    }));
  } else {
    if (!read_ahead_.contains(thread)) RETURN_IF_ERROR(ReadAhead(thread));
    for (const Sample& sample : read_ahead_[thread]) builder.Add(sample);
  }
  builder.CloseAll();
  return absl::OkStatus();
}

absl::Status SampleSpans::CountSamples(uint32_t process) {
  counts_.clear();
  return StreamSamples(profile_, process, [&](const Sample& sample) { ++counts_[sample.thread]; });
}

absl::Status SampleSpans::ReadAhead(uint32_t first_thread) {
  const std::vector<Thread>& threads = profile_.threads;
  const uint32_t process = threads[first_thread].process;
  read_ahead_.clear();
  uint64_t count = 0;
  for (uint32_t thread = first_thread; thread < threads.size(); ++thread) {
    count += counts_[thread];
    if (threads[thread].process != process || count > kMaxSamplesAhead) break;
    read_ahead_[thread].reserve(counts_[thread]);
  }
  return StreamSamples(profile_, process, [&](const Sample& sample) {
    const auto samples = read_ahead_.find(sample.thread);
    if (samples != read_ahead_.end()) samples->second.push_back(sample);
  });
}

}  // namespace callspan::exports
