// SPDX-License-Identifier: Apache-2.0
#include "tools/load/thread_tree.h"

#include <algorithm>

#include "tools/base/arithmetic.h"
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

// Gives the silence to the innermost open call. `tree_ticks` is the time that the nodes have.
void AddSilence(Silence silence, uint64_t tree_ticks, const Clock& clock, ThreadTree& tree) {
  if (tree.innermost_open == 0) return;
  // A running thread may have had an event since, and charged the time itself.
  const uint64_t ns =
      clock.DurationNs(Excess(silence.ticks, Excess(tree_ticks, silence.tree_ticks)));
  silence.wait_ns = std::min(silence.wait_ns, ns);
  silence.preempted_ns = std::min(silence.preempted_ns, ns);
  silence.unread_ns = std::min(silence.unread_ns, ns);
  tree.nodes[tree.innermost_open].self +=
      {.wall_ns = ns, .cpu_ns = ns - silence.wait_ns, .preempted_ns = silence.preempted_ns};
  tree.silence = silence;
}

class TreeRebuilder : public SpanVisitor {
 public:
  explicit TreeRebuilder(ThreadTree& tree) : tree_(tree), nodes_(tree.nodes) {}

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
    if (const uint8_t bounds = LowerBoundsOf(span.flags); bounds != 0) {
      node.open = true;
      tree_.silence.lower_bounds = bounds;
      tree_.innermost_open = std::max(tree_.innermost_open, NodeOf(open_.back()));
    }
    open_.pop_back();
  }

 private:
  // The root comes before the first path.
  static uint32_t NodeOf(PathId path) { return path + 1; }

  ThreadTree& tree_;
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
  uint64_t ticks = 0;
  uint32_t open_depth = 0;
  result.numbers = ReadNodes(process.reader, tree, [&](const format::Node& node, uint32_t parent) {
    ticks += node.self_ticks;
    if (node.frame != format::kFrameClosed && node.depth > open_depth) {
      open_depth = node.depth;
      result.innermost_open = static_cast<uint32_t>(result.nodes.size());
    }
    const bool is_root = result.nodes.empty();
    const bool shown = !is_root && node.function != 0 && (node.flags & format::kNodeHidden) == 0;
    const bool is_line = (node.flags & format::kNodeLine) != 0;
    const bool counted = (node.flags & format::kNodeCounted) != 0;
    const auto found = process.front_ends.find(node.function);
    const format::FrontEnd front_end =
        found != process.front_ends.end() ? found->second : format::FrontEnd::kOther;
    // In a program without probes, a caller only groups the calls under it.
    const bool is_caller =
        (node.flags & format::kNodeTallied) != 0 && front_end == format::FrontEnd::kOther;
    result.nodes.push_back({
        .parent = parent,
        .function = shown && !is_line ? FunctionWithId(process, node.function) : kNoFunction,
        .statement = shown && is_line ? process.statements.Get(node.function) : kNoStatement,
        .flags = node.flags,
        .timing = counted && !is_caller ? kSampled : kMeasured,
        .open = node.frame != format::kFrameClosed && !is_root && !is_line,
        .front_end = front_end,
        .calls = node.calls,
        .self = MeasuredAmount(process.file.clock.DurationNs(node.self_ticks), node.wait_ns,
                               node.preempted_ns),
    });
    if (result.nodes.back().open)
      result.open_frames.emplace_back(result.nodes.size() - 1, node.frame);
  });
  if (result.nodes.empty()) result.nodes.emplace_back();
  if (const auto silence = process.file.silences.find(tree);
      silence != process.file.silences.end()) {
    AddSilence(silence->second, ticks, process.file.clock, result);
  }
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
  TreeRebuilder rebuilder(result);
  const PathFilter everything;
  const SpanMatcher::Settings settings = {
      file, everything, {0, tree}, range, reader.header().min_time_ns};
  SpanMatcher(settings, rebuilder).Run(reader);
  return result;
}

}  // namespace callspan
