// SPDX-License-Identifier: Apache-2.0
// Chunks that are arrays of one struct, and the trees of frames that some of those hold.
#ifndef CALLSPAN_TOOLS_RECORDING_DENSE_FRAMES_H_
#define CALLSPAN_TOOLS_RECORDING_DENSE_FRAMES_H_

#include <algorithm>
#include <span>
#include <vector>

#include "tools/recording/process_reader.h"

namespace callspan {

template <typename Entry, typename Visitor>
void ReadEntries(const ProcessReader& reader, std::span<const Chunk> chunks, Visitor visit) {
  std::vector<char> buffer;
  for (const Chunk& chunk : chunks) {
    const absl::string_view bytes = reader.Read(chunk, buffer);
    for (const Entry& entry :
         std::span(reinterpret_cast<const Entry*>(bytes.data()), bytes.size() / sizeof(Entry))) {
      visit(entry);
    }
  }
}

// By id, so the first is a blank. They end, as damage, where an id is missing or a parent is not
// lower than its child.
template <typename Frame>
std::vector<Frame> ReadDenseFrames(const ProcessReader& reader, std::span<const Chunk> chunks,
                                   const char* damage) {
  std::vector<Frame> frames(1);
  ReadEntries<Frame>(reader, chunks, [&](const Frame& frame) { frames.push_back(frame); });
  if (!std::ranges::is_sorted(frames, {}, &Frame::id))
    std::ranges::stable_sort(frames, {}, &Frame::id);
  for (size_t id = 1; id < frames.size(); ++id) {
    if (frames[id].id != id || frames[id].parent >= id) {
      reader.NoteDamage(damage);
      frames.resize(id);
    }
  }
  return frames;
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_DENSE_FRAMES_H_
