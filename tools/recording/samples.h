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

// Those of one thread come nearly in order of time. Their frames need not exist.
void ReadTimedSamples(const ProcessReader& reader,
                      absl::FunctionRef<void(const format::TimedSample&)> visit);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_SAMPLES_H_
