// SPDX-License-Identifier: Apache-2.0
#include "tools/load/thread_tree.h"

#include <algorithm>

#include "tools/profile/path_table.h"
#include "tools/stream/span_matcher.h"

namespace callspan {
namespace {

Amount MeasuredAmount(uint64_t wall_ns, uint64_t wait_ns, uint64_t preempted_ns) {
  wait_ns = std::min(wait_ns, wall_ns);
  return {.wall_ns = wall_ns,
          .cpu_ns = wall_ns - wait_ns,
          .preempted_ns = std::min(preempted_ns, wait_ns)};
}

class TreeRebuilder : public SpanVisitor {
 public:
  explicit TreeRebuilder(std::vector<ThreadNode>& nodes) : nodes_(nodes) {}

  void OnOpen(const Span& span) override {
    const PathId path = paths_.Child(open_.empty() ? kNoPath : open_.back(), span.function);
    if (NodeOf(path) == nodes_.size()) {
      nodes_.push_back({.parent = open_.empty() ? 0 : NodeOf(open_.back()),
                        .function = span.function,
                        .timing = kMeasured});
    }
    open_.push_back(path);
  }

  void OnClose(const Span& span) override {
    ThreadNode& node = nodes_[NodeOf(open_.back())];
    if ((span.flags & (kSpanResumed | kSpanStartClipped)) == 0) ++node.calls;
    node.self += MeasuredAmount(span.self_wall_ns, span.self_wait_ns, span.self_preempted_ns);
    open_.pop_back();
  }

 private:
  // The root comes before the first path.
  static uint32_t NodeOf(PathId path) { return path + 1; }

  std::vector<ThreadNode>& nodes_;
  PathTable<PathId> paths_;
  std::vector<PathId> open_;
};

}  // namespace

FunctionId FunctionWithId(const ProcessContext& process, uint32_t id) {
  const FunctionId function = process.file.functions.Get(id);
  if (function != kNoFunction) return function;
  process.reader.NoteDamage("the names of some functions are missing");
  return process.functions.Intern({.symbol = "(unknown)"});
}

ThreadTree ReadThreadTree(const ProcessContext& process, uint32_t tree) {
  ThreadTree result;
  TreeSums& sums = result.sums.emplace();
  result.numbers = ReadNodes(process.reader, tree, [&](const format::Node& node, uint32_t parent) {
    sums.Add(node);
    const bool is_root = result.nodes.empty();
    const bool shown = !is_root && node.function != 0 && (node.flags & format::kNodeHidden) == 0;
    const bool is_line = (node.flags & format::kNodeLine) != 0;
    const bool counted = (node.flags & format::kNodeCounted) != 0;
    const auto front_end = process.front_ends.find(node.function);
    result.nodes.push_back({
        .parent = parent,
        .function = shown && !is_line ? FunctionWithId(process, node.function) : kNoFunction,
        .statement = shown && is_line ? process.statements.Get(node.function) : kNoStatement,
        .flags = node.flags,
        .timing = counted ? kSampled : kMeasured,
        .open = node.frame != format::kFrameClosed && !is_root && !is_line,
        .front_end =
            front_end != process.front_ends.end() ? front_end->second : format::FrontEnd::kOther,
        .calls = node.calls,
        .self = MeasuredAmount(process.file.clock.DurationNs(node.self_ticks), node.wait_ns,
                               node.preempted_ns),
    });
  });
  if (result.nodes.empty()) result.nodes.emplace_back();
  if (const auto overhead = process.records.overheads.find(tree);
      overhead != process.records.overheads.end()) {
    result.overhead = overhead->second;
  }
  return result;
}

ThreadTree RebuildFromTimeline(const ProcessReader& reader, const ProcessFile& file, uint32_t tree,
                               const TimeRange& range) {
  ThreadTree result;
  result.nodes.emplace_back();
  TreeRebuilder rebuilder(result.nodes);
  const PathFilter everything;
  const SpanMatcher::Settings settings = {
      file, everything, {0, tree}, range, reader.header().min_time_ns};
  SpanMatcher(settings, rebuilder).Run(reader);
  return result;
}

}  // namespace callspan
