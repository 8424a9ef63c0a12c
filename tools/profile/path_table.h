// SPDX-License-Identifier: Apache-2.0
// Numbers call paths: the one place where a caller and a function become an id.
#ifndef CALLSPAN_TOOLS_PROFILE_PATH_TABLE_H_
#define CALLSPAN_TOOLS_PROFILE_PATH_TABLE_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/ids.h"

namespace callspan {

// Ids count up from zero, so a parent's is below its children's.
template <IsId Id>
class PathTable {
 public:
  struct Step {
    Id parent;  // kNoId at the top.
    FunctionId function;
  };

  // Finds or adds a path. Outermost calls of different groups are different paths.
  Id Child(Id parent, FunctionId function, uint32_t group = 0) {
    const auto [entry, added] = ids_.try_emplace(KeyOf(parent, function, group), steps_.next_id());
    if (added) steps_.push_back({parent, function});
    return entry->second;
  }

  std::optional<Id> Find(Id parent, FunctionId function) const {
    const auto entry = ids_.find(KeyOf(parent, function, 0));
    return entry == ids_.end() ? std::nullopt : std::optional(entry->second);
  }

  // Makes a call of `function` under `parent` lead to a path that exists already.
  void Redirect(Id parent, FunctionId function, Id path) {
    ids_[KeyOf(parent, function, 0)] = path;
  }

  // Adds the paths of a tree's nodes, whatever their groups. `paths` holds the path of each node
  // that an earlier call added, and gets those of the rest.
  template <typename Nodes>
  void AddNodes(const Nodes& nodes, std::vector<Id>& paths) {
    while (paths.size() < nodes.size()) {
      const auto& node = nodes[paths.size()];
      paths.push_back(
          Child(node.parent == kNoNode ? kNoId<Id> : paths[node.parent], node.function));
    }
  }

  size_t size() const { return steps_.size(); }
  const IdVector<Id, Step>& steps() const { return steps_; }

 private:
  using Key = std::pair<uint32_t, FunctionId>;

  // At the top of a tree, the group stands in for the parent.
  static Key KeyOf(Id parent, FunctionId function, uint32_t group) {
    constexpr uint32_t kGroupBit = 1U << 31;
    return {parent == kNoId<Id> ? group | kGroupBit : uint32_t{parent}, function};
  }

  IdVector<Id, Step> steps_;
  absl::flat_hash_map<Key, Id> ids_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PATH_TABLE_H_
