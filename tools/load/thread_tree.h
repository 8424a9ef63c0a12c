// SPDX-License-Identifier: Apache-2.0
// One thread's tree as it was recorded, on its way into the Profile. Loading takes each thread
// through the same steps: read it, add what samples say, estimate the overhead, then merge it.
#ifndef CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_
#define CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/costs.h"
#include "tools/profile/function_table.h"
#include "tools/profile/profile.h"
#include "tools/recording/nodes.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/records.h"
#include "tools/stream/recording_files.h"

namespace callspan {

struct ThreadNode {
  uint32_t parent = 0;  // An index into ThreadTree::nodes, below the node's own.
  // A node is a call, a statement (format::kNodeLine), or with neither id not shown.
  FunctionId function = kNoFunction;
  StatementId statement = kNoStatement;
  uint16_t flags = 0;  // format::NodeFlags.
  uint8_t timing = 0;
  bool open = false;
  bool self_estimated = false;
  format::FrontEnd front_end = format::FrontEnd::kOther;
  CallShare share = {};
  uint64_t calls = 0;
  Amount self = {};
};

struct ThreadTree {
  // The first is the root. A path may have several nodes, which add up.
  std::vector<ThreadNode> nodes;
  NodeNumbers numbers;          // From a recorded node's address to its index.
  uint32_t innermost_open = 0;  // The node of the innermost open call, or the root.
  std::vector<std::pair<uint32_t, uint64_t>>
      open_frames;       // Each open node, in order, and its format::Node::frame.
  Silence silence;       // That node has its time already.
  bool sampled = false;  // Made of sampled stacks.
  // If so, each sampled frame and the node that has its samples.
  std::vector<std::pair<uint32_t, uint32_t>> frame_nodes;
  // In files of version 1, the samples give the cost of counted calls, which is then in
  // overhead_ns.
  bool has_counted_overhead = false;
  format::OverheadRecord overhead = {};
  uint64_t unshown_tallied_calls = 0;
};

// The process that is being loaded.
struct ProcessContext {
  const ProcessReader& reader;
  const Records& records;
  const ProcessFile& file;
  const IdMap<StatementId>& statements;
  const absl::flat_hash_map<uint32_t, format::FrontEnd>& front_ends;  // By FunctionRecord::id.
  FunctionTable& functions;
};

// By FunctionRecord::id; a stand-in, after a warning, if the record is lost.
FunctionId FunctionWithId(const ProcessContext& process, uint32_t id);

ThreadTree ReadThreadTree(const ProcessContext& process, uint32_t tree);

// The part of the tree that lies in the range. A call counts where it began.
ThreadTree RebuildFromTimeline(const ProcessReader& reader, const ProcessFile& file, uint32_t tree,
                               const TimeRange& range);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_THREAD_TREE_H_
