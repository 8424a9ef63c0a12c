// SPDX-License-Identifier: Apache-2.0
// The samples of a recording in sample mode, each with its time. The profile's selectors and time
// range apply.
#ifndef CALLSPAN_TOOLS_STREAM_SAMPLES_H_
#define CALLSPAN_TOOLS_STREAM_SAMPLES_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "runtime/format/samples.h"
#include "tools/profile/profile.h"

namespace callspan {

// `count` samples in a row that found a thread in the same stack.
struct Sample {
  uint32_t thread;  // An index into Profile::threads.
  NodeId node;      // The innermost frame; its parents are the stack.
  format::SampleState state;
  uint64_t count;
  // One thread's samples never overlap, so the time between these may be shorter than the `count`
  // intervals that the totals have.
  uint64_t start_ns;
  uint64_t end_ns;
};

// `process` is an index into Profile::processes. Its threads are interleaved. Samples in no frame
// that is shown are left out, and in other modes there are none.
absl::Status StreamSamples(Profile& profile, uint32_t process,
                           absl::FunctionRef<void(const Sample&)> visit);

// The standard error of a number of samples.
double SamplingError(const Profile& profile, uint64_t samples);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SAMPLES_H_
