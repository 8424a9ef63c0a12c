// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/sampled_frames.h"

#include <algorithm>

#include "tools/recording/samples.h"

namespace callspan {

using format::SampleFrame;

SampledFrames::SampledFrames(const ProcessReader& reader, const Clock& clock,
                             const TimeRange& range)
    : interval_ns_(reader.header().sample_interval_ns),
      counts_waits_(reader.header().sample_clock == format::SampleClock::kWall),
      frames_(ReadSampleFrames(reader)) {
  std::vector<uint32_t> trees(frames_.size());
  for (uint32_t id = 1; id < frames_.size(); ++id) {
    SampleFrame& frame = frames_[id];
    const bool is_thread = frame.kind == format::SampleFrameKind::kThread;
    trees[id] = is_thread ? frame.owner : trees[frame.parent];
    if (is_thread) {
      rate_.interruptions += frame.samples[format::kRunning];
    } else {
      ids_[trees[id]].push_back(id);
      if (frame.kind != format::SampleFrameKind::kUnsampled) {
        rate_.samples += frame.samples[format::kRunning];
        rate_.cpu_ns += frame.samples[format::kRunning] * interval_ns_;
      }
    }
    if (!range.whole()) std::ranges::fill(frame.samples, 0);
  }
  if (range.whole()) return;
  ReadTimedSamples(reader, [&](const format::TimedSample& sample) {
    if (sample.frame >= frames_.size()) return;
    frames_[sample.frame].samples[sample.state()] +=
        SamplesInRange(clock.TimeNs(sample.ticks), sample.count(), interval_ns_, range);
  });
}

const std::vector<uint32_t>& SampledFrames::IdsOf(uint32_t tree) const {
  static const std::vector<uint32_t> kNone;
  const auto ids = ids_.find(tree);
  return ids != ids_.end() ? ids->second : kNone;
}

Amount SampledFrames::AmountOf(const SampleFrame& frame) const {
  const uint64_t running = frame.samples[format::kRunning];
  const uint64_t preempted = frame.samples[format::kPreempted];
  const uint64_t all = running + preempted + frame.samples[format::kBlocked];
  return {.wall_ns = all * interval_ns_,
          .cpu_ns = running * interval_ns_,
          .preempted_ns = preempted * interval_ns_,
          .samples = counts_waits_ ? all : running};
}

uint64_t SamplesInRange(uint64_t end_ns, uint64_t count, uint64_t interval_ns,
                        const TimeRange& range) {
  const auto since = [&](uint64_t ns) -> uint64_t {
    if (ns == 0) return count;
    return ns > end_ns ? 0
                       : std::min(count, (end_ns - ns) / std::max<uint64_t>(interval_ns, 1) + 1);
  };
  return since(range.from_ns) - since(range.to_ns);
}

}  // namespace callspan
