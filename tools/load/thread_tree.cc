// SPDX-License-Identifier: Apache-2.0
#include "tools/load/thread_tree.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "tools/load/span_matcher.h"

namespace callspan {
namespace {

Amount MeasuredAmount(uint64_t wall_ns, uint64_t wait_ns, uint64_t preempted_ns) {
  wait_ns = std::min(wait_ns, wall_ns);
  return {.wall_ns = wall_ns,
          .cpu_ns = wall_ns - wait_ns,
          .preempted_ns = std::min(preempted_ns, wait_ns)};
}

FunctionId FunctionOf(const ProcessContext& process, const format::Node& node) {
  if (node.function == 0 || (node.flags & format::kNodeHidden) != 0) return kNoFunction;
  if ((node.flags & format::kNodeLine) != 0) return process.statements.Get(node.function);
  const FunctionId function = process.source.functions.Get(node.function);
  if (function != kNoFunction) return function;
  process.reader.NoteDamage("the names of some functions are missing");
  return process.functions.Intern({.symbol = "(unknown)"});
}

class TreeRebuilder : public SpanVisitor {
 public:
  explicit TreeRebuilder(std::vector<ThreadNode>& nodes) : nodes_(nodes) {}

  void OnOpen(const Span& span) override {
    const auto [child, added] = children_.try_emplace({current_, span.function}, nodes_.size());
    if (added)
      nodes_.push_back({.parent = current_, .function = span.function, .timing = kMeasured});
    current_ = child->second;
  }

  void OnClose(const Span& span) override {
    ThreadNode& node = nodes_[current_];
    if ((span.flags & (kSpanResumed | kSpanStartClipped)) == 0) ++node.calls;
    node.self += MeasuredAmount(span.self_wall_ns, span.self_wait_ns, span.self_preempted_ns);
    current_ = node.parent;
  }

 private:
  std::vector<ThreadNode>& nodes_;
  absl::flat_hash_map<std::pair<uint32_t, FunctionId>, uint32_t> children_;
  uint32_t current_ = 0;
};

}  // namespace

ThreadTree ReadThreadTree(const ProcessContext& process, uint32_t tree) {
  ThreadTree result;
  TreeSums& sums = result.sums.emplace();
  result.numbers = ReadNodes(process.reader, tree, [&](const format::Node& node, uint32_t parent) {
    sums.Add(node);
    const bool is_root = result.nodes.empty();
    const FunctionId function = is_root ? kNoFunction : FunctionOf(process, node);
    const bool counted = (node.flags & format::kNodeCounted) != 0;
    result.nodes.push_back({
        .parent = parent,
        .function = function,
        .flags = node.flags,
        .timing = counted ? kSampled : kMeasured,
        .open = node.frame != format::kFrameClosed && !counted && !is_root &&
                (node.flags & format::kNodeLine) == 0,
        .calls = node.calls,
        .self = MeasuredAmount(process.source.clock.DurationNs(node.self_ticks), node.wait_ns,
                               node.preempted_ns),
    });
  });
  if (result.nodes.empty()) result.nodes.emplace_back();
  return result;
}

ThreadTree RebuildFromTimeline(const ProcessContext& process, uint32_t tree) {
  ThreadTree result;
  result.nodes.emplace_back();
  TreeRebuilder rebuilder(result.nodes);
  const PathFilter everything;
  const SpanMatcher::Settings settings = {process.source,
                                          everything,
                                          {0, tree},
                                          process.profile.range,
                                          process.reader.header().min_time_ns};
  SpanMatcher(settings, rebuilder).Run(process.reader);
  return result;
}

}  // namespace callspan
