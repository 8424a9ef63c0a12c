// SPDX-License-Identifier: Apache-2.0
#include "tools/analysis/counted_time.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "runtime/format/node.h"
#include "runtime/select/select_hosted.h"

namespace callspan {
namespace {

using format::SampleFrameKind;

bool IsCounted(const ThreadNode& node) { return (node.flags & format::kNodeCounted) != 0; }

bool IsProbeCode(const Function& function) {
  return absl::EndsWith(function.module, "/libcallspan.so") ||
         std::ranges::any_of(
             std::array{"_ZN8callspan", "_ZNK8callspan", "__callspan", "callspan_",
                        "__cyg_profile_func_", "__xray_"},
             [&](const char* start) { return absl::StartsWith(function.symbol, start); });
}

// Finds the node that a sample belongs to. Functions are compared by signature, because a
// constructor has two symbols.
class NodeFinder {
 public:
  NodeFinder(const ThreadTree& tree, const FunctionTable& functions, CodeNames& names)
      : tree_(tree), functions_(functions.functions()), names_(names) {
    for (uint32_t i = 1; i < tree.nodes.size(); ++i) {
      const ThreadNode& node = tree.nodes[i];
      if (!IsCall(node)) continue;
      const auto [child, added] = children_.try_emplace({node.parent, SignatureOf(node)}, i);
      if (node.calls > tree.nodes[child->second].calls) child->second = i;
    }
  }

  // Nothing for a sample in the probes.
  std::optional<uint32_t> Find(uint32_t cursor, const format::SampleFrame& code) {
    const auto [leaf, added] = leaves_.try_emplace({code.owner, code.address});
    if (added) {
      const Function function =
          names_.Describe(code.owner, names_.Lookup(code.owner, code.address).front());
      if (!IsProbeCode(function)) leaf->second = Intern(function.symbol);
    }
    if (!leaf->second.has_value()) return std::nullopt;
    const ThreadNode& node = tree_.nodes[cursor];
    if (IsCall(node) && SignatureOf(node) == *leaf->second) return cursor;
    const auto child = children_.find({cursor, *leaf->second});
    return child != children_.end() ? child->second : cursor;
  }

 private:
  static bool IsCall(const ThreadNode& node) {
    return node.function != kNoFunction && (node.flags & format::kNodeLine) == 0;
  }

  uint32_t Intern(const std::string& symbol) {
    return signatures_.try_emplace(select::Signature(OriginalSymbol(symbol)), signatures_.size())
        .first->second;
  }

  uint32_t SignatureOf(const ThreadNode& node) {
    const auto [signature, added] = function_signatures_.try_emplace(node.function);
    if (added) signature->second = Intern(functions_[node.function].symbol);
    return signature->second;
  }

  const ThreadTree& tree_;
  const std::vector<Function>& functions_;
  CodeNames& names_;
  absl::flat_hash_map<std::string, uint32_t> signatures_;
  absl::flat_hash_map<FunctionId, uint32_t> function_signatures_;
  absl::flat_hash_map<std::pair<uint32_t, uint64_t>, std::optional<uint32_t>> leaves_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, uint32_t> children_;
};

// What the samples saw, by the node where the thread was and the node whose time it is.
using Sightings = std::map<std::pair<uint32_t, uint32_t>, Amount>;

Sightings FindSightings(const ProcessContext& process, const SampledFrames& frames,
                        CodeNames& names, uint32_t tree_id, const ThreadTree& tree) {
  NodeFinder finder(tree, process.functions, names);
  Sightings sightings;
  for (const uint32_t id : frames.IdsOf(tree_id)) {
    const format::SampleFrame& frame = frames[id];
    const bool is_code = frame.kind == SampleFrameKind::kCode;
    const uint64_t address = is_code ? frames[frame.parent].address : frame.address;
    const uint32_t cursor = tree.numbers.Find(address).value_or(0);
    const std::optional<uint32_t> owner = is_code ? finder.Find(cursor, frame) : cursor;
    if (owner.has_value()) sightings[{cursor, *owner}] += frames.AmountOf(frame);
  }
  return sightings;
}

uint64_t BlockedNs(const Amount& amount) { return amount.wait_ns() - amount.preempted_ns; }

uint64_t Share(uint64_t whole, uint64_t part, uint64_t of) {
  return of == 0 ? 0 : static_cast<uint64_t>(static_cast<__uint128_t>(whole) * part / of);
}

// Blocked time goes only to where the thread was seen blocked, unless the probes could not tell it
// from CPU time.
Amount ShareOf(const Amount& measured, const Amount& seen, const Amount& all_seen, bool has_waits) {
  if (!has_waits) {
    const uint64_t ns = Share(measured.wall_ns, seen.wall_ns, all_seen.wall_ns);
    return {.wall_ns = ns, .cpu_ns = ns, .samples = seen.samples};
  }
  const uint64_t cpu_ns = Share(measured.cpu_ns, seen.cpu_ns, all_seen.cpu_ns);
  const uint64_t preempted_ns = Share(measured.preempted_ns, seen.cpu_ns, all_seen.cpu_ns);
  const uint64_t blocked_ns = Share(BlockedNs(measured), BlockedNs(seen), BlockedNs(all_seen));
  return {.wall_ns = cpu_ns + preempted_ns + blocked_ns,
          .cpu_ns = cpu_ns,
          .preempted_ns = preempted_ns,
          .samples = seen.samples};
}

// Takes the inline probes' part out of what was seen, so that shares are those of the program
// without them. The samples cannot tell that part, but the counts can.
void DiscountProbes(const ThreadTree& tree, uint64_t counted_ps, Sightings& sightings) {
  std::vector<uint64_t> seen_ns(tree.nodes.size());
  for (const auto& [nodes, seen] : sightings) seen_ns[nodes.second] += seen.cpu_ns;
  std::vector<uint64_t> probe_ns(tree.nodes.size());
  for (size_t i = tree.nodes.size(); i-- > 0;) {
    const ThreadNode& node = tree.nodes[i];
    const uint64_t owed_ns = probe_ns[i] + (IsCounted(node) ? node.calls * counted_ps / 1000 : 0);
    // Where the probes are nearly all of the time, the difference would be mostly error.
    probe_ns[i] = std::min(owed_ns, seen_ns[i] * 3 / 4);
    // A path that caught too few samples has them in its caller.
    if (IsCounted(node)) probe_ns[node.parent] += owed_ns - std::min(owed_ns, seen_ns[i]);
  }
  for (auto& [nodes, seen] : sightings) {
    const uint64_t ns = Share(probe_ns[nodes.second], seen.cpu_ns, seen_ns[nodes.second]);
    seen.cpu_ns -= ns;
    seen.wall_ns -= std::min(seen.wall_ns, ns);
  }
}

// A timed node and the counted nodes that hang from it.
struct Pool {
  Amount measured;
  Amount seen;
  Amount given;
  uint64_t counted_calls = 0;
};

void ShareOutPools(Sightings sightings, const format::Process& header, ThreadTree& tree) {
  const bool has_waits = header.cpu_time != format::CpuTime::kOff;
  const uint64_t counted_ps = header.probe_cost.counted_ps;
  std::vector<uint32_t> heads(tree.nodes.size());
  std::map<uint32_t, Pool> pools;
  for (uint32_t i = 1; i < tree.nodes.size(); ++i) {
    ThreadNode& node = tree.nodes[i];
    heads[i] = IsCounted(node) ? heads[node.parent] : i;
    if (!IsCounted(node)) continue;
    Pool& pool = pools[heads[i]];
    pool.measured += std::exchange(node.self, {});
    pool.counted_calls += node.calls;
  }
  for (auto& [head, pool] : pools) pool.measured += std::exchange(tree.nodes[head].self, {});
  const auto sum_sightings = [&] {
    for (auto& [head, pool] : pools) pool.seen = {};
    for (const auto& [nodes, seen] : sightings) {
      if (pools.contains(heads[nodes.first])) pools[heads[nodes.first]].seen += seen;
    }
  };
  sum_sightings();
  for (auto& [head, pool] : pools) {
    // The time of an open call is measured only up to the thread's last timed event.
    if (tree.nodes[head].open && pool.seen.wall_ns > pool.measured.wall_ns) {
      pool.measured = pool.seen;
    }
    pool.measured.overhead_ns = pool.counted_calls * counted_ps / 1000;
  }
  DiscountProbes(tree, counted_ps, sightings);
  sum_sightings();
  for (const auto& [nodes, seen] : sightings) {
    const auto pool = pools.find(heads[nodes.first]);
    if (pool == pools.end()) continue;
    const Amount& measured = pool->second.measured;
    Amount share = ShareOf(measured, seen, pool->second.seen, has_waits);
    share.overhead_ns = Share(measured.overhead_ns, share.cpu_ns, measured.cpu_ns);
    tree.nodes[nodes.second].self += share;
    pool->second.given += share;
  }
  for (const auto& [head, pool] : pools) {
    tree.nodes[head].self += {.wall_ns = pool.measured.wall_ns - pool.given.wall_ns,
                              .cpu_ns = pool.measured.cpu_ns - pool.given.cpu_ns,
                              .preempted_ns = pool.measured.preempted_ns - pool.given.preempted_ns};
    tree.nodes[head].self.overhead_ns += pool.measured.overhead_ns - pool.given.overhead_ns;
  }
  tree.has_counted_overhead = true;
}

}  // namespace

void AddCountedTime(const ProcessContext& process, const SampledFrames& frames, CodeNames& names,
                    uint32_t tree_id, ThreadTree& tree) {
  if (frames.IdsOf(tree_id).empty()) return;
  const format::Process& header = process.reader.header();
  Sightings sightings = FindSightings(process, frames, names, tree_id, tree);
  if (header.mode != format::Mode::kCount) return ShareOutPools(std::move(sightings), header, tree);
  for (const auto& [nodes, seen] : sightings) tree.nodes[nodes.second].self += seen;
}

}  // namespace callspan
