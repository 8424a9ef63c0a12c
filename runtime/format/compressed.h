// SPDX-License-Identifier: Apache-2.0
// The payload of a kCompressed chunk: a CompressedHeader, then one zstd frame that holds the
// payload of another chunk. The ChunkHeader has that chunk's tree and address.
#ifndef CALLSPAN_RUNTIME_FORMAT_COMPRESSED_H_
#define CALLSPAN_RUNTIME_FORMAT_COMPRESSED_H_

#include <stdint.h>

#include "runtime/format/file.h"
#include "runtime/format/timeline.h"

namespace callspan::format {

// A chunk is padded so that it takes at least this part of its contents' size. So a small file
// cannot ask for much memory.
inline constexpr uint64_t kMaxCompressionRatio = 32;

struct CompressedHeader {
  ChunkKind kind;
  uint32_t flags;
  uint64_t used;
  TimelineHeader timeline;  // A copy, if the chunk is a kTimeline.
};
static_assert(sizeof(CompressedHeader) == 48);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_COMPRESSED_H_
