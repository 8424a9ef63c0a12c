// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/samples.h"

#include "tools/recording/dense_frames.h"

namespace callspan {

std::vector<format::SampleFrame> ReadSampleFrames(const ProcessReader& reader) {
  return ReadDenseFrames<format::SampleFrame>(
      reader, reader.index().Chunks(format::ChunkKind::kSampleFrames),
      "some sampled stacks are missing");
}

void ReadTimedSamples(const ProcessReader& reader,
                      absl::FunctionRef<void(const format::TimedSample&)> visit) {
  ReadEntries<format::TimedSample>(reader, reader.index().Chunks(format::ChunkKind::kSamples),
                                   [&](const format::TimedSample& sample) {
                                     if (sample.state() < format::kSampleStateCount) visit(sample);
                                   });
}

}  // namespace callspan
