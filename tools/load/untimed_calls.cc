// SPDX-License-Identifier: Apache-2.0
#include "tools/load/untimed_calls.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "tools/base/arithmetic.h"
#include "tools/load/pools.h"
#include "tools/recording/records.h"

namespace callspan {
namespace {

using format::SampleFrameKind;

// The paths on which a function was timed count for as much as this many samples.
constexpr double kWeightOfTimedCalls = 5;

bool IsTallied(const ThreadNode& node) { return (node.flags & format::kNodeTallied) != 0; }

// One thread's tree, while the tallied calls are added to it.
class Grafter {
 public:
  Grafter(const ProcessContext& process, ThreadTree& tree)
      : process_(process), nodes_(tree.nodes), tree_(tree) {
    for (uint32_t i = 1; i < nodes_.size(); ++i) {
      if (IsTallied(nodes_[i])) tallied_.try_emplace({nodes_[i].parent, nodes_[i].function}, i);
    }
  }

  void AddSamples(const SampledFrames& frames, uint32_t tree_id) {
    absl::flat_hash_map<uint32_t, uint32_t> node_of_frame;
    for (const uint32_t id : frames.IdsOf(tree_id)) {
      const format::SampleFrame& frame = frames[id];
      uint32_t node = node_of_frame[frame.parent];
      if (frame.kind == SampleFrameKind::kNode)
        node = tree_.numbers.Find(frame.address).value_or(0);
      if (frame.kind == SampleFrameKind::kFunction)
        node = TalliedChild(node, FunctionWithId(process_, frame.owner));
      node_of_frame[id] = node;
      Amount seen = frames.AmountOf(frame);
      if (seen.samples == 0 || frame.kind == SampleFrameKind::kUnsampled) continue;
      if (frame.kind == SampleFrameKind::kProbe) seen.overhead_ns = seen.cpu_ns;
      sightings_[{node, node}] += seen;
    }
  }

  // A path's share of a function's calls is its share of the function's samples, and of its calls
  // while it was timed.
  void ShareOutCalls(const std::map<uint32_t, uint64_t>& calls_by_id, const TallySurvey& survey) {
    std::map<FunctionId, Function> functions;
    for (const auto& [id, calls] : calls_by_id)
      functions[FunctionWithId(process_, id)].tallied_calls += calls;
    const std::vector<uint64_t> samples = SamplesOutsideRecursion();
    for (uint32_t i = 1, count = nodes_.size(); i < count; ++i) {
      const auto found = functions.find(nodes_[i].function);
      if (found == functions.end() || (nodes_[i].flags & format::kNodeFolded) != 0) continue;
      Function& function = found->second;
      if (IsTallied(nodes_[i])) {
        function.paths[i].samples += samples[i];
        function.all.samples += samples[i];
      } else if (const uint64_t calls = nodes_[i].calls; calls != 0) {
        function.timed_cpu_ns += nodes_[i].self.cpu_ns;
        function.paths[TalliedChild(nodes_[i].parent, found->first)].timed_calls += calls;
        function.all.timed_calls += calls;
      }
    }
    PlaceUnseenFunctions(functions, survey);
    for (const auto& [id, function] : functions) ShareOut(function, survey.at(id));
  }

  void AddToSurvey(TallySurvey& survey) const {
    for (const ThreadNode& node : nodes_) {
      const auto function = survey.find(node.function);
      if (function != survey.end())
        function->second.callers[nodes_[node.parent].function] += std::max<uint64_t>(node.calls, 1);
    }
    for (const auto& [nodes, seen] : sightings_) {
      const auto function = survey.find(nodes_[nodes.second].function);
      if (function != survey.end() && IsTallied(nodes_[nodes.second]))
        function->second.sampled_ns += seen.cpu_ns;
    }
  }

  // Where a pool is too brief for a sample, its tallied calls take what they took elsewhere, or
  // else while they were timed.
  void AddTimeOfUnsampledCalls() {
    const std::vector<uint32_t> heads = PoolHeads(tree_);
    std::vector<bool> sampled(nodes_.size());
    for (const auto& [nodes, seen] : sightings_) sampled[heads[nodes.first]] = true;
    std::map<uint32_t, uint64_t> given_ns;
    for (const auto& [node, ns] : expected_ns_) {
      if (sampled[heads[node]] || ns == 0) continue;
      sightings_[{node, node}] = {.wall_ns = ns, .cpu_ns = ns};
      given_ns[heads[node]] += ns;
    }
    for (const auto& [head, ns] : given_ns) {
      const uint64_t rest_ns = Excess(nodes_[head].self.cpu_ns, ns);
      sightings_[{head, head}] = {.wall_ns = rest_ns, .cpu_ns = rest_ns};
    }
  }

  const Sightings& sightings() const { return sightings_; }

 private:
  struct Evidence {
    uint64_t samples = 0;
    uint64_t timed_calls = 0;
  };

  struct Function {
    uint64_t tallied_calls = 0;
    uint64_t timed_cpu_ns = 0;
    Evidence all;
    std::map<uint32_t, Evidence> paths;  // By node.
  };

  // Each function's most called node.
  using UsualNodes = absl::flat_hash_map<FunctionId, uint32_t>;

  uint32_t TalliedChild(uint32_t parent, FunctionId function) {
    const auto [child, added] = tallied_.try_emplace({parent, function}, nodes_.size());
    if (added) {
      nodes_.push_back({.parent = parent,
                        .function = function,
                        .flags = format::kNodeCounted | format::kNodeTallied,
                        .timing = kSampled,
                        .front_end = format::FrontEnd::kPass});
    }
    return child->second;
  }

  // Those with no path in this thread go under the callers that other threads have shown. A caller
  // may be one of them, and is then placed first.
  void PlaceUnseenFunctions(std::map<FunctionId, Function>& functions, const TallySurvey& survey) {
    UsualNodes usual_nodes = {{kNoFunction, 0}};
    for (uint32_t i = 1; i < nodes_.size(); ++i) {
      if (nodes_[i].function == kNoFunction) continue;
      const auto [usual, added] = usual_nodes.try_emplace(nodes_[i].function, i);
      if (nodes_[i].calls > nodes_[usual->second].calls) usual->second = i;
    }
    std::set<FunctionId> unseen;
    for (const auto& [id, function] : functions) {
      if (function.paths.empty()) unseen.insert(id);
    }
    std::vector<FunctionId> waiting;
    while (!unseen.empty() || !waiting.empty()) {
      if (waiting.empty()) waiting.push_back(unseen.extract(unseen.begin()).value());
      const FunctionId id = waiting.back();
      const auto& callers = survey.at(id).callers;
      const auto first = std::ranges::find_if(
          callers, [&](const auto& caller) { return unseen.contains(caller.first); });
      if (first != callers.end()) {
        waiting.push_back(unseen.extract(first->first).value());
      } else {
        Place(id, functions.at(id), survey.at(id), usual_nodes);
        waiting.pop_back();
      }
    }
  }

  void Place(FunctionId id, Function& function, const TalliedFunction& everywhere,
             UsualNodes& usual_nodes) {
    for (const auto& [caller, count] : everywhere.callers) {
      const auto parent = usual_nodes.find(caller);
      if (parent == usual_nodes.end()) continue;
      function.paths[TalliedChild(parent->second, id)].timed_calls += count;
      function.all.timed_calls += count;
    }
    if (function.paths.empty()) function.paths[TalliedChild(BusiestOutermostCall(), id)] = {};
    usual_nodes.try_emplace(id, function.paths.begin()->first);
  }

  uint32_t BusiestOutermostCall() {
    if (busiest_) return *busiest_;
    std::vector<uint64_t> total_ns(nodes_.size());
    busiest_ = 0;
    for (uint32_t i = nodes_.size(); i-- > 1;) {
      total_ns[i] += nodes_[i].self.cpu_ns;
      if (nodes_[i].parent != 0) {
        total_ns[nodes_[i].parent] += total_ns[i];
      } else if (nodes_[i].function != kNoFunction && !IsCounted(nodes_[i]) &&
                 total_ns[i] >= total_ns[*busiest_]) {
        busiest_ = i;
      }
    }
    return *busiest_;
  }

  // For each node, the samples in or under it, less those under deeper calls of its function.
  std::vector<uint64_t> SamplesOutsideRecursion() const {
    std::vector<uint64_t> under(nodes_.size());
    for (const auto& [nodes, seen] : sightings_) under[nodes.second] += seen.samples;
    std::vector<uint32_t> first_child(nodes_.size());
    std::vector<uint32_t> next_sibling(nodes_.size());
    for (uint32_t i = nodes_.size(); i-- > 1;) {
      under[nodes_[i].parent] += under[i];
      if (under[i] != 0) next_sibling[i] = std::exchange(first_child[nodes_[i].parent], i);
    }
    std::vector<uint64_t> samples = under;
    std::vector<uint32_t> outer(nodes_.size());  // The nearest caller that is the same function.
    absl::flat_hash_map<FunctionId, uint32_t> innermost;
    for (uint32_t node = 0; node != 0 || first_child[0] != 0;) {
      if (const uint32_t child = first_child[node]; child != 0) {
        first_child[node] = next_sibling[child];
        outer[child] = std::exchange(innermost[nodes_[child].function], child);
        if (outer[child] != 0) samples[outer[child]] -= under[child];
        node = child;
      } else {
        innermost[nodes_[node].function] = outer[node];
        node = nodes_[node].parent;
      }
    }
    return samples;
  }

  // Each path that is known to have been taken has a call, if there are enough.
  void ShareOut(const Function& function, const TalliedFunction& everywhere) {
    const auto weight_of = [&](const Evidence& path) {
      const double weight =
          static_cast<double>(path.samples) +
          kWeightOfTimedCalls * Fraction(path.timed_calls, function.all.timed_calls);
      return function.all.samples + function.all.timed_calls == 0 ? 1 : weight;
    };
    const auto is_known = [&](const auto& path) { return path.second.timed_calls == 0; };
    double all_weight = 0;
    for (const auto& [node, path] : function.paths) all_weight += weight_of(path);
    const uint64_t known = std::ranges::count_if(function.paths, is_known);
    const uint64_t least = function.tallied_calls >= known ? 1 : 0;
    const uint64_t calls = function.tallied_calls - least * known;
    const uint64_t probe_ns =
        function.all.timed_calls * process_.reader.header().probe_cost.timed_inside_ps / 1000;

    double weight = 0;
    uint64_t given = 0;
    CallShare all_shares;
    for (auto path = function.paths.begin(); path != function.paths.end(); ++path) {
      const bool is_last = std::next(path) == function.paths.end();
      weight += weight_of(path->second);
      const auto rounded = static_cast<uint64_t>(
          std::min(static_cast<double>(calls) * (weight / all_weight) + 0.5, 0x1p63));
      const uint64_t up_to = is_last ? calls : std::min(calls, rounded);
      ThreadNode& node = nodes_[path->first];
      node.calls = up_to - std::exchange(given, up_to) + (is_known(*path) ? least : 0);
      node.share.estimated = true;
      node.share.balance =
          is_last ? -all_shares.balance : absl::HashOf(path->first, function.tallied_calls);
      all_shares += node.share;
      expected_ns_[path->first] =
          everywhere.sampled_ns != 0
              ? Prorated(everywhere.sampled_ns, node.calls, everywhere.calls)
              : node.calls * (Excess(function.timed_cpu_ns, probe_ns) /
                                  std::max<uint64_t>(function.all.timed_calls, 1) +
                              1);
    }
  }

  const ProcessContext& process_;
  std::vector<ThreadNode>& nodes_;
  const ThreadTree& tree_;
  absl::flat_hash_map<std::pair<uint32_t, FunctionId>, uint32_t> tallied_;
  Sightings sightings_;
  std::map<uint32_t, uint64_t> expected_ns_;  // By node.
  std::optional<uint32_t> busiest_;
};

}  // namespace

TallySurvey SurveyTallies(const ProcessContext& process, const SampledFrames& frames) {
  TallySurvey survey;
  if (process.records.tallies.empty()) return survey;
  for (const format::TallyRecord& tally : process.records.tallies)
    survey[FunctionWithId(process, tally.function)];
  for (const auto& [tree_id, record] : process.records.threads) {
    for (const auto& [id, calls] : ReadTallies(process.reader, process.records, tree_id).calls) {
      survey[FunctionWithId(process, id)].calls += calls;
    }
    ThreadTree tree = ReadThreadTree(process, tree_id);
    Grafter grafter(process, tree);
    grafter.AddSamples(frames, tree_id);
    grafter.AddToSurvey(survey);
  }
  return survey;
}

void AddUntimedCalls(const ProcessContext& process, const TallySurvey& survey,
                     const SampledFrames& frames, uint32_t tree_id, ThreadTree& tree) {
  const Tallies tallies = ReadTallies(process.reader, process.records, tree_id);
  tree.unshown_tallied_calls = tallies.unshown_calls;
  Grafter grafter(process, tree);
  grafter.AddSamples(frames, tree_id);
  grafter.ShareOutCalls(tallies.calls, survey);
  grafter.AddTimeOfUnsampledCalls();
  ShareOutPools(grafter.sightings(), process.reader.header(), tree);
}

}  // namespace callspan
