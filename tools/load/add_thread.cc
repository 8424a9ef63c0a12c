// SPDX-License-Identifier: Apache-2.0
#include "tools/load/add_thread.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "tools/profile/recursion_once.h"

namespace callspan {
namespace {

constexpr size_t kMaxInnermostUnclosed = 8;

// Where a recorded node went.
struct Placement {
  NodeId owner = kNoNode;  // The merged node that has its time.
  PathState state;
  bool shown = false;  // For a statement: whether its function is.
};

bool IsStatement(const ThreadNode& node) { return (node.flags & format::kNodeLine) != 0; }

Costs CostsOf(const ThreadNode& call) {
  return {.calls = call.calls,
          .self = call.self,
          .total = {},
          .timing = call.timing,
          .self_estimated = call.self_estimated,
          .share = call.share};
}

// The position of each node in a preorder walk, and the size of its subtree.
std::vector<std::pair<uint32_t, uint32_t>> Extents(const ThreadTree& tree) {
  std::vector<std::pair<uint32_t, uint32_t>> extents(tree.nodes.size(), {0, 1});
  for (size_t i = tree.nodes.size(); i-- > 1;) {
    uint32_t& parent_size = extents[tree.nodes[i].parent].second;
    extents[i].first = parent_size;
    parent_size += extents[i].second;
  }
  for (size_t i = 1; i < tree.nodes.size(); ++i)
    extents[i].first += extents[tree.nodes[i].parent].first;
  return extents;
}

void AddStatements(const ThreadTree& tree, const std::vector<Placement>& placements,
                   IdVector<StatementId, Statement>& statements) {
  // Self time here includes callees that are not shown, as it does for functions, and sampled
  // ones that have no source.
  std::vector<Costs> costs(tree.nodes.size());
  std::vector<uint32_t> shown;
  for (auto i = static_cast<uint32_t>(tree.nodes.size()); i-- > 1;) {
    const ThreadNode& node = tree.nodes[i];
    costs[i] += {node.calls, node.self, node.self, node.timing};
    costs[node.parent].total += costs[i].total;
    if (!placements[i].shown || (tree.sampled && !IsStatement(node))) {
      costs[node.parent].self += costs[i].self;
    } else if (node.statement != kNoStatement) {
      shown.push_back(i);
    }
  }
  const auto extents = Extents(tree);
  std::ranges::sort(shown, {}, [&](uint32_t i) { return extents[i].first; });
  absl::flat_hash_map<StatementId, RecursionOnce> recursion;
  for (const uint32_t i : shown) {
    const auto [position, size] = extents[i];
    const StatementId statement = tree.nodes[i].statement;
    statements[statement].costs +=
        recursion[statement].Contribution(costs[i], position, position + size);
  }
}

// Charges each function's self time to the nearest line that is known to have called it.
void AddCallSites(const ThreadTree& tree, const std::vector<Placement>& placements, Thread& thread,
                  IdVector<StatementId, Statement>& statements) {
  struct Lines {
    StatementId running = kNoStatement;
    StatementId calling = kNoStatement;
  };
  std::vector<Lines> lines(tree.nodes.size());
  for (size_t i = 1; i < tree.nodes.size(); ++i) {
    const ThreadNode& node = tree.nodes[i];
    Lines& own = lines[i] = lines[node.parent];
    if (placements[i].owner == kNoNode) continue;
    if (placements[i].shown && IsStatement(node)) own.running = node.statement;
    if (placements[i].shown && !IsStatement(node)) own.calling = own.running;
    if (own.running == kNoStatement) thread.without_source += node.self;
    (own.calling == kNoStatement ? thread.without_call_site
                                 : statements[own.calling].callees_self) += node.self;
  }
}

}  // namespace

void AddThreadTree(const ThreadTree& tree, const PathFilter& filter, Thread& thread,
                   TreeBuilder& merged, IdVector<StatementId, Statement>& statements) {
  std::vector<Placement> placements(tree.nodes.size());
  std::vector<FunctionId> unclosed;
  merged.Expect(tree.nodes.size());
  for (size_t i = 0; i < tree.nodes.size(); ++i) {
    const ThreadNode& node = tree.nodes[i];
    Placement place = placements[node.parent];
    if (!IsStatement(node)) {
      const PathState caller = place.state;
      place.state = filter.Enter(caller, node.function);
      place.state.hidden |= (node.flags & format::kNodeHidden) != 0;
      place.shown = place.state.depth > caller.depth;
    }
    const bool is_frame = place.shown && !IsStatement(node);
    if (is_frame) place.owner = merged.Child(thread.group, place.owner, node.function);
    placements[i] = place;
    if (place.owner == kNoNode) {
      thread.outside += node.self;
      continue;
    }
    const Costs costs = is_frame ? CostsOf(node) : Costs{0, node.self, {}};
    merged[place.owner].costs += costs;
    thread.costs += costs;
    if (is_frame && node.open) {
      merged[place.owner].unclosed = true;
      merged[place.owner].costs.lower_bounds |= tree.silence.lower_bounds;
      unclosed.push_back(node.function);
    }
  }
  thread.costs.total = thread.costs.self;
  if (const NodeId silent = placements[tree.innermost_open].owner;
      silent != kNoNode && tree.silence.lower_bounds != 0) {
    thread.lower_bounds = tree.silence.lower_bounds;
    thread.costs.lower_bounds = thread.lower_bounds | kSelfAtLeast;
    merged[silent].costs.lower_bounds |= thread.costs.lower_bounds;
  }
  thread.unclosed_count = static_cast<uint32_t>(unclosed.size());
  std::copy_n(unclosed.rbegin(), std::min(unclosed.size(), kMaxInnermostUnclosed),
              std::back_inserter(thread.innermost_unclosed));
  if (statements.empty() && !tree.sampled) return;
  AddStatements(tree, placements, statements);
  AddCallSites(tree, placements, thread, statements);
}

}  // namespace callspan
