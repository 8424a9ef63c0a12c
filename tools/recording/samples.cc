// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/samples.h"

#include <algorithm>
#include <span>

namespace callspan {
namespace {

template <typename Entry, typename Visitor>
void ReadEntries(const ProcessReader& reader, format::ChunkKind kind, Visitor visit) {
  std::vector<char> buffer;
  for (const Chunk& chunk : reader.index().Chunks(kind)) {
    const absl::string_view bytes = reader.Read(chunk, buffer);
    for (const Entry& entry :
         std::span(reinterpret_cast<const Entry*>(bytes.data()), bytes.size() / sizeof(Entry))) {
      visit(entry);
    }
  }
}

}  // namespace

std::vector<format::SampleFrame> ReadSampleFrames(const ProcessReader& reader) {
  std::vector<format::SampleFrame> frames(1);
  ReadEntries<format::SampleFrame>(
      reader, format::ChunkKind::kSampleFrames,
      [&](const format::SampleFrame& frame) { frames.push_back(frame); });
  if (!std::ranges::is_sorted(frames, {}, &format::SampleFrame::id)) {
    std::ranges::stable_sort(frames, {}, &format::SampleFrame::id);
  }
  for (size_t id = 1; id < frames.size(); ++id) {
    if (frames[id].id != id || frames[id].parent >= id) {
      reader.NoteDamage("some sampled stacks are missing");
      frames.resize(id);
    }
  }
  return frames;
}

void ReadTimedSamples(const ProcessReader& reader,
                      absl::FunctionRef<void(const format::TimedSample&)> visit) {
  ReadEntries<format::TimedSample>(reader, format::ChunkKind::kSamples,
                                   [&](const format::TimedSample& sample) {
                                     if (sample.state() < format::kSampleStateCount) visit(sample);
                                   });
}

}  // namespace callspan
