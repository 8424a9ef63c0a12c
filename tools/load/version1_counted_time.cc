// SPDX-License-Identifier: Apache-2.0
#include "tools/load/version1_counted_time.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "runtime/format/node.h"
#include "runtime/select/select_hosted.h"
#include "tools/base/arithmetic.h"
#include "tools/load/pools.h"

namespace callspan {
namespace {

using format::SampleFrameKind;

bool IsRuntimeCode(const Function& function) {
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

  // Nothing for a sample in the runtime's hooks.
  std::optional<uint32_t> Find(uint32_t cursor, const format::SampleFrame& code) {
    const auto [leaf, added] = leaves_.try_emplace({code.owner, code.address});
    if (added) {
      const Function function =
          names_.Describe(code.owner, names_.Lookup(code.owner, code.address).front());
      if (!IsRuntimeCode(function)) leaf->second = Intern(function.symbol);
    }
    if (!leaf->second.has_value()) return std::nullopt;
    const ThreadNode& node = tree_.nodes[cursor];
    if (IsCall(node) && SignatureOf(node) == *leaf->second) return cursor;
    const auto child = children_.find({cursor, *leaf->second});
    return child != children_.end() ? child->second : cursor;
  }

 private:
  static bool IsCall(const ThreadNode& node) { return node.function != kNoFunction; }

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

Sightings FindSightings(const ProcessContext& process, const SampledFrames& frames,
                        CodeNames& names, uint32_t tree_id, const ThreadTree& tree) {
  NodeFinder finder(tree, process.functions, names);
  Sightings sightings;
  for (const uint32_t id : frames.IdsOf(tree_id)) {
    const format::SampleFrame& frame = frames[id];
    const uint64_t address = frame.has_code() ? frames[frame.parent].address : frame.address;
    const uint32_t cursor = tree.numbers.Find(address).value_or(0);
    const std::optional<uint32_t> owner = frame.has_code() ? finder.Find(cursor, frame) : cursor;
    Amount seen = frames.AmountOf(frame);
    if (!owner.has_value() || frame.kind == SampleFrameKind::kProbe) seen.overhead_ns = seen.cpu_ns;
    sightings[{cursor, owner.value_or(cursor)}] += seen;
  }
  return sightings;
}

uint64_t CalibratedPs(const ThreadNode& node, const format::ProbeCost& cost) {
  if ((node.flags & format::kNodeLine) != 0) return node.calls * cost.line_ps;
  return node.calls * (IsCounted(node) ? cost.counted_ps : cost.timed_ps());
}

// Where probes take most of the time, the processor runs the program's own instructions in parallel
// with theirs, and samples blame the probes for both. The probe cost that the runtime measured, in
// just such a loop, is then the better figure.
void LimitOverhead(const ThreadTree& tree, const format::ProbeCost& cost, Sightings& sightings) {
  uint64_t calibrated_ps = 0;
  for (const ThreadNode& node : tree.nodes) calibrated_ps += CalibratedPs(node, cost);
  Amount all;
  for (const auto& [nodes, seen] : sightings) all += seen;
  const uint64_t most_ns = std::max(calibrated_ps / 1000, all.cpu_ns / 2);
  if (all.overhead_ns <= most_ns) return;
  for (auto& [nodes, seen] : sightings) {
    seen.overhead_ns = Prorated(most_ns, seen.overhead_ns, all.overhead_ns);
  }
}

}  // namespace

void AddVersion1CountedTime(const ProcessContext& process, const SampledFrames& frames,
                            CodeNames& names, uint32_t tree_id, ThreadTree& tree) {
  if (frames.IdsOf(tree_id).empty()) return;
  const format::Process& header = process.reader.header();
  Sightings sightings = FindSightings(process, frames, names, tree_id, tree);
  LimitOverhead(tree, header.probe_cost, sightings);
  tree.has_counted_overhead = true;
  if (header.mode != format::Mode::kCount) return ShareOutPools(sightings, header, tree);
  for (const auto& [nodes, seen] : sightings) tree.nodes[nodes.second].self += seen;
}

}  // namespace callspan
