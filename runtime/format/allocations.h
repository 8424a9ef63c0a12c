// SPDX-License-Identifier: Apache-2.0
// What kAllocations chunks hold: an array of frames, updated in place, of the thread that
// ChunkHeader::tree names.
#ifndef CALLSPAN_RUNTIME_FORMAT_ALLOCATIONS_H_
#define CALLSPAN_RUNTIME_FORMAT_ALLOCATIONS_H_

#include <stdint.h>

#include "runtime/format/samples.h"

namespace callspan::format {

// A node of the thread's call tree (kNode), or one level of a stack on which no recorded call was
// open (kCode, kTruncated). `kind`, `owner` and `address` are as in a SampleFrame.
struct AllocationFrame {
  uint32_t id;      // From 1, dense in a thread.
  uint32_t parent;  // A lower id; zero in a kNode, and at the outer end of a stack.
  SampleFrameKind kind;
  uint32_t owner;
  uint64_t address;
  // Of the allocations for which this was the innermost frame.
  uint64_t allocations;
  uint64_t bytes;
};
static_assert(sizeof(AllocationFrame) == 40);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_ALLOCATIONS_H_
