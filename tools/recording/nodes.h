// SPDX-License-Identifier: Apache-2.0
// The nodes of one thread's tree, numbered from zero in the order of the file.
#ifndef CALLSPAN_TOOLS_RECORDING_NODES_H_
#define CALLSPAN_TOOLS_RECORDING_NODES_H_

#include <cstdint>
#include <map>
#include <optional>

#include "absl/functional/function_ref.h"
#include "runtime/format/node.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// Finds a node's number from the address that it had in the recorded process.
class NodeNumbers {
 public:
  // Gives the next `count` numbers to the nodes that start at `address`.
  void AddRange(uint64_t address, uint32_t count);
  std::optional<uint32_t> Find(uint64_t address) const;

 private:
  struct Range {
    uint32_t first;
    uint32_t count;
  };

  std::map<uint64_t, Range> ranges_;
  uint32_t total_ = 0;
};

// Gives `visit` each node and the number of its parent, which is lower than its own. Node zero is
// the root; it is its own parent, and that of any node whose parent is lost.
NodeNumbers ReadNodes(const ProcessReader& reader, uint32_t tree,
                      absl::FunctionRef<void(const format::Node&, uint32_t parent)> visit);

// What the nodes of one tree add up to.
struct TreeSums {
  void Add(const format::Node& node);

  uint64_t ticks = 0;  // From the thread's start to its last event, without pauses.
  bool has_open_call = false;
};

TreeSums SumTree(const ProcessReader& reader, uint32_t tree);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_NODES_H_
