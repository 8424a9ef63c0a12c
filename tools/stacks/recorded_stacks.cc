// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/recorded_stacks.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

#include "runtime/format/node.h"
#include "tools/base/status_macros.h"
#include "tools/load/pools.h"
#include "tools/load/profile_reader.h"
#include "tools/stream/spans.h"

namespace callspan {
namespace {

struct OpenCall {
  FunctionId function;
  bool timed;
  std::optional<uint64_t> open_ns;
  bool exact;
  uint64_t address;
};

// Zero unless the node is open.
uint64_t FrameOf(const ThreadTree& tree, uint32_t node) {
  const auto open = std::ranges::lower_bound(tree.open_frames, std::pair(node, uint64_t{0}));
  return open != tree.open_frames.end() && open->first == node ? open->second : 0;
}

// Innermost first. A node that has had one call has the time of just that one.
std::vector<OpenCall> OpenCallsOf(const ThreadTree& tree, uint64_t silent_ns, bool has_all_time) {
  std::vector<uint64_t> total_ns(tree.nodes.size());
  for (size_t i = tree.nodes.size(); i-- > 1;) {
    total_ns[i] += tree.nodes[i].self.wall_ns;
    total_ns[tree.nodes[i].parent] += total_ns[i];
  }
  std::vector<OpenCall> calls;
  for (uint32_t i = tree.innermost_open; i != 0; i = tree.nodes[i].parent) {
    const ThreadNode& node = tree.nodes[i];
    if (node.function == kNoFunction) continue;
    OpenCall call = {node.function, !IsCounted(node), std::nullopt, false, FrameOf(tree, i)};
    if (call.timed && node.calls <= 1 && (node.flags & format::kNodeFolded) == 0) {
      call.open_ns = total_ns[i];
      call.exact = node.calls == 1 && has_all_time;
    } else if (call.timed && silent_ns != 0) {
      call.open_ns = silent_ns;
    }
    calls.push_back(call);
  }
  return calls;
}

// Keeps the spans that are open at the end of a timeline.
class LastSpans : public SpanVisitor {
 public:
  void OnOpen(const Span& /*span*/) override { by_depth_.clear(); }
  void OnClose(const Span& span) override {
    if ((span.flags & kSpanUnclosed) != 0) by_depth_[span.depth] = span;
  }

  void Refine(std::vector<OpenCall>& calls) const {
    uint32_t depth = 0;
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
      if (!call->timed) continue;
      const auto found = by_depth_.find(depth++);
      if (found == by_depth_.end() || found->second.function != call->function) return;
      const Span& span = found->second;
      const bool exact = (span.flags & (kSpanResumed | kSpanWallAtLeast)) == 0;
      if (!exact && call->open_ns >= span.wall_ns()) continue;
      if (exact || !call->exact) call->open_ns = span.wall_ns();
      call->exact |= exact;
    }
  }

 private:
  std::map<uint32_t, Span> by_depth_;
};

ThreadStack StackOf(const Profile& profile, const Thread& thread,
                    const std::vector<OpenCall>& calls) {
  const format::Process& header = profile.processes[thread.process].header;
  ThreadStack stack = {.pid = header.pid, .tid = thread.tid, .name = thread.name};
  const auto& looks = profile.files->processes[thread.process].thread_looks;
  if (const auto found = looks.find(thread.tid); found != looks.end()) {
    const format::ThreadLookRecord& look = found->second;
    stack.state = look.state;
    stack.system_call.assign(look.system_call, strnlen(look.system_call, sizeof(look.system_call)));
  }
  // During a pause, calls end and begin unseen.
  const bool paused = header.control.actual == format::Activity::kPaused;
  for (const OpenCall& call : calls) {
    stack.frames.push_back({.function = profile.functions[call.function],
                            .open_ns = paused ? std::nullopt : call.open_ns,
                            .lower_bound = !paused && call.open_ns && !call.exact,
                            .address = call.address});
  }
  BoundByInnerFrames(stack.frames);
  return stack;
}

}  // namespace

absl::StatusOr<std::vector<ThreadStack>> ReadRecordedStacks(const LoadOptions& options,
                                                            Profile& profile) {
  ProfileReader reader(options, profile);
  RETURN_IF_ERROR(reader.Open());
  std::vector<std::vector<OpenCall>> open_calls;
  RETURN_IF_ERROR(
      reader.ReadThreads([&](uint32_t index, absl::FunctionRef<ThreadTree()> read_tree) {
        std::vector<OpenCall>& calls = open_calls.emplace_back();
        const Thread& thread = profile.threads[index];
        if (thread.ended || profile.mode == format::Mode::kSample) return absl::OkStatus();
        const ThreadTree tree = read_tree();
        const ProcessFile& file = profile.files->processes[thread.process];
        const auto quiet = file.quiet_times.find(thread.tree);
        const uint64_t quiet_ticks = quiet == file.quiet_times.end() ? 0 : quiet->second.ticks;
        calls = OpenCallsOf(tree, file.clock.DurationNs(tree.silence.ticks + quiet_ticks),
                            (tree.silence.lower_bounds & kWallAtLeast) == 0);
        return absl::OkStatus();
      }));
  std::vector<ThreadStack> stacks;
  for (uint32_t thread = 0; thread < open_calls.size(); ++thread) {
    std::vector<OpenCall>& calls = open_calls[thread];
    if (profile.has.timeline && std::ranges::any_of(calls, [](const OpenCall& call) {
          return call.timed && !call.exact;
        })) {
      LastSpans spans;
      RETURN_IF_ERROR(StreamSpans(profile, thread, spans));
      spans.Refine(calls);
    }
    stacks.push_back(StackOf(profile, profile.threads[thread], calls));
  }
  return stacks;
}

}  // namespace callspan
