// SPDX-License-Identifier: Apache-2.0
#include "tools/recording/allocations.h"

#include "tools/recording/dense_frames.h"

namespace callspan {

std::vector<format::AllocationFrame> ReadAllocationFrames(const ProcessReader& reader,
                                                          uint32_t tree) {
  return ReadDenseFrames<format::AllocationFrame>(
      reader, reader.index().Chunks(format::ChunkKind::kAllocations, tree),
      "some allocations are missing");
}

}  // namespace callspan
