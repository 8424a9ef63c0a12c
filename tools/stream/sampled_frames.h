// SPDX-License-Identifier: Apache-2.0
// The samples of one process that fall in a profile's time range, thread by thread.
#ifndef CALLSPAN_TOOLS_STREAM_SAMPLED_FRAMES_H_
#define CALLSPAN_TOOLS_STREAM_SAMPLED_FRAMES_H_

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/format/samples.h"
#include "tools/profile/profile.h"
#include "tools/recording/clock.h"
#include "tools/recording/process_reader.h"

namespace callspan {

class SampledFrames {
 public:
  SampledFrames(const ProcessReader& reader, const Clock& clock, const TimeRange& range);

  size_t size() const { return frames_.size(); }
  const format::SampleFrame& operator[](uint32_t id) const { return frames_[id]; }
  // Parents come first. The thread's own frame, which holds no samples, is left out.
  const std::vector<uint32_t>& IdsOf(uint32_t tree) const;
  Amount AmountOf(const format::SampleFrame& frame) const;

  // For the whole run.
  const SampleRate& rate() const { return rate_; }

 private:
  uint64_t interval_ns_;
  bool counts_waits_;
  std::vector<format::SampleFrame> frames_;
  std::map<uint32_t, std::vector<uint32_t>> ids_;
  SampleRate rate_;
};

// Of `count` samples, the last at `end_ns`, the number that fall in the range.
uint64_t SamplesInRange(uint64_t end_ns, uint64_t count, uint64_t interval_ns,
                        const TimeRange& range);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SAMPLED_FRAMES_H_
