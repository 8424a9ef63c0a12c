// SPDX-License-Identifier: Apache-2.0
// A timed node and the untimed ones that hang from it form a pool. Its time was measured as a
// whole, and samples say how it divides.
#ifndef CALLSPAN_TOOLS_LOAD_POOLS_H_
#define CALLSPAN_TOOLS_LOAD_POOLS_H_

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "runtime/format/node.h"
#include "runtime/format/process.h"
#include "tools/load/thread_tree.h"

namespace callspan {

inline bool IsCounted(const ThreadNode& node) { return (node.flags & format::kNodeCounted) != 0; }

// For each node, the timed node at the head of its pool.
std::vector<uint32_t> PoolHeads(const ThreadTree& tree);

// What the samples saw, by the node where the thread was and the node whose time it is. The
// overhead is the time of those that fell in probes.
using Sightings = std::map<std::pair<uint32_t, uint32_t>, Amount>;

// Shares out each pool's time in the proportions that the samples would have without probes.
void ShareOutPools(const Sightings& sightings, const format::Process& header, ThreadTree& tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_POOLS_H_
