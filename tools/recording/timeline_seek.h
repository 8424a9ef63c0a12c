// SPDX-License-Identifier: Apache-2.0
// Which chunks a reader may leave packed on its way to a point in time.
#ifndef CALLSPAN_TOOLS_RECORDING_TIMELINE_SEEK_H_
#define CALLSPAN_TOOLS_RECORDING_TIMELINE_SEEK_H_

#include <span>
#include <vector>

#include "tools/recording/file_index.h"

namespace callspan {

// `earlier` are a thread's chunks, in order, up to the one that is wanted. A chunk can be passed
// over if it tells nothing of the calls that are open at their end: not their start, their
// arguments or their label. So about as many must be unpacked as calls are open.
std::vector<bool> ChunksToPassOver(std::span<const Chunk* const> earlier);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_TIMELINE_SEEK_H_
