// SPDX-License-Identifier: Apache-2.0
// The samples of one process.
#ifndef CALLSPAN_TOOLS_RECORDING_SAMPLES_H_
#define CALLSPAN_TOOLS_RECORDING_SAMPLES_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "runtime/format/samples.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// Indexed by id, so the first is unused. Every other frame has a lower parent.
std::vector<format::SampleFrame> ReadSampleFrames(const ProcessReader& reader);

// One thread's samples come nearly in order of time. A sample may name a frame that the file lacks.
void ReadTimedSamples(const ProcessReader& reader,
                      absl::FunctionRef<void(const format::TimedSample&)> visit);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_SAMPLES_H_
