// SPDX-License-Identifier: Apache-2.0
// The one place where entries and exits are matched. It turns the events of one thread into spans.
#ifndef CALLSPAN_TOOLS_STREAM_SPAN_MATCHER_H_
#define CALLSPAN_TOOLS_STREAM_SPAN_MATCHER_H_

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/format/task_events.h"
#include "runtime/format/timeline.h"
#include "tools/profile/path_filter.h"
#include "tools/recording/nodes.h"
#include "tools/recording/timeline.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/span.h"

namespace callspan {

class SpanMatcher {
 public:
  struct Settings {
    const ProcessFile& process;
    const PathFilter& filter;
    CallId thread;  // Its process and tree.
    TimeRange range;
    uint64_t min_ns;
    bool keeps_short_parts = false;  // A missing part of a task would look like time in a queue.
  };

  SpanMatcher(const Settings& settings, SpanVisitor& visitor)
      : settings_(settings), clock_(settings.process.clock), visitor_(visitor) {
    span_.id = settings.thread;
  }

  // Reads the thread's timeline to its end, or to the end of the range.
  void Run(const ProcessReader& reader);
  // The same in steps: each chunk of the cursor until ReadChunk returns false, then Finish.
  TimelineCursor OpenTimeline(const ProcessReader& reader) const;
  bool ReadChunk(const ProcessReader& reader, const TimelineCursor& chunk);
  void Finish(const ProcessReader& reader);

  // For DecodeEvents.
  void Enter(uint32_t delta, uint32_t function);
  void Exit(uint32_t delta);
  void Other(const format::LongEvent& event);

 private:
  // The times of a call's streamed callees, as far as they lie in the range.
  struct Sums {
    uint64_t wall_ns = 0;
    uint64_t wait_ns = 0;
    uint64_t preempted_ns = 0;
  };

  // An open call that the filter shows.
  struct Frame {
    FunctionId function;
    uint32_t ordinal;
    uint64_t sequence;
    uint64_t start_ns;  // Not clipped.
    uint64_t wait_before_ns;
    uint64_t preempted_before_ns;
    uint64_t calls_before;
    Sums callees;
    uint8_t flags;
  };

  struct PathNode {
    uint32_t parent;
    uint32_t function;  // Zero if the timeline does not show it.
    uint32_t timeline_depth;
  };

  void BeginChunk(const ProcessReader& reader, const format::TimelineHeader& header);
  void PassOver(const format::EventSummary& summary);
  void OpenPath(const ProcessReader& reader, uint64_t node);
  // Returns the SpanFlags that the open calls gain.
  uint8_t AddSilence(const ProcessReader& reader);
  void MarkPart(const format::TaskPartEvent& part);
  void Advance(uint64_t ticks);
  void Push(uint64_t recorded_function, uint8_t flags);
  void Pop(uint8_t flags);
  void Unwind(uint64_t depth, uint8_t flags);
  void AddWait(uint64_t wait_ns, uint64_t preempted_ns);
  void AddValues(const format::LongEvent& event);
  void Announce(uint64_t now_ns);
  void Describe(size_t depth);
  void Close(uint8_t flags);
  uint64_t Clip(uint64_t time_ns) const;

  const Settings settings_;
  const Clock clock_;
  SpanVisitor& visitor_;

  uint64_t ticks_ = 0;
  uint64_t advance_start_ticks_ = 0;
  uint64_t waited_until_ticks_ = 0;
  uint64_t sequence_ = 0;
  uint32_t ordinal_ = 0;
  bool can_continue_ = false;
  bool stopped_ = false;

  // Open calls, outermost first: some whose functions are unknown, then one for each of `states_`.
  uint64_t unknown_depth_ = 0;
  std::vector<PathState> states_;
  std::vector<Frame> frames_;
  size_t announced_ = 0;  // How many of `frames_` the visitor has seen open.

  uint64_t calls_ = 0;
  uint64_t wait_ns_ = 0;
  uint64_t preempted_ns_ = 0;
  std::string label_;
  bool has_tasks_ = false;
  uint64_t task_ = 0;  // Of the outermost open call.
  uint64_t task_start_ns_ = 0;
  OpenValues values_;  // By the place in `frames_`.
  Span span_;

  // Read only if a chunk starts in the middle of calls.
  std::vector<PathNode> path_nodes_;
  NodeNumbers node_numbers_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_SPAN_MATCHER_H_
