// SPDX-License-Identifier: Apache-2.0
// One thread's tree as it was recorded, on its way into the Profile. Loading takes each thread
// through the same steps: read it, add what samples say, estimate the overhead, then merge it.
#ifndef CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_
#define CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/load/source.h"
#include "tools/profile/costs.h"
#include "tools/profile/function_table.h"
#include "tools/profile/profile.h"
#include "tools/recording/nodes.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/records.h"

namespace callspan {

struct ThreadNode {
  uint32_t parent = 0;  // Below its own index.
  // With format::kNodeLine, an index into Profile::statements instead. A node with kNoFunction is
  // not shown.
  FunctionId function = kNoFunction;
  uint16_t flags = 0;  // format::NodeFlags.
  uint8_t timing = 0;
  bool open = false;
  uint64_t calls = 0;
  Amount self = {};
};

struct ThreadTree {
  // The first is the root. A path may have several nodes, which add up.
  std::vector<ThreadNode> nodes;
  NodeNumbers numbers;           // From a recorded node's address to its index.
  std::optional<TreeSums> sums;  // If it was read from the recorded nodes.
  bool sampled = false;          // Made of sampled stacks.
  // The cost of the counted calls' probes is in overhead_ns already, from the samples.
  bool has_counted_overhead = false;
};

// The process that is being loaded.
struct ProcessContext {
  const ProcessReader& reader;
  const Records& records;
  const ProcessSource& source;
  const IdMap& statements;
  FunctionTable& functions;
  const Profile& profile;  // Its mode, figures and range are set.
};

ThreadTree ReadThreadTree(const ProcessContext& process, uint32_t tree);

// The part of the tree that lies in the profile's range. A call counts where it began.
ThreadTree RebuildFromTimeline(const ProcessContext& process, uint32_t tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_
