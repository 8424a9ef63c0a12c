// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/span_matcher.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "runtime/format/lock_wait_event.h"
#include "runtime/format/task_events.h"
#include "tools/base/arithmetic.h"
#include "tools/profile/processes.h"

namespace callspan {
namespace {

using format::EventKind;

uint8_t FlagsFor(uint64_t unwind_reason) {
  switch (static_cast<format::UnwindReason>(unwind_reason)) {
    case format::UnwindReason::kThrown:
      return kSpanThrown;
    case format::UnwindReason::kStopped:
      return kSpanUnclosed;
    case format::UnwindReason::kSuspended:
      return 0;
    case format::UnwindReason::kAbandoned:
      break;
  }
  return kSpanAbandoned;
}

}  // namespace

TimelineCursor SpanMatcher::OpenTimeline(const ProcessReader& reader) const {
  TimelineCursor chunks(reader, settings_.thread.tree);
  // A task that reaches into the range is joined from all its parts, however early.
  if ((reader.header().flags & format::kHasTasks) == 0)
    chunks.SeekTo(settings_.range.from_ns, clock_);
  return chunks;
}

bool SpanMatcher::ReadChunk(const ProcessReader& reader, const TimelineCursor& chunk) {
  const format::TimelineHeader& header = chunk.header();
  has_tasks_ = (reader.header().flags & format::kHasTasks) != 0;
  const bool open = (header.flags & format::kTimelineOpen) != 0;
  if (chunk.units().empty() && !chunk.passed_over() && open && header.node == 0) return true;
  BeginChunk(reader, header);
  if (chunk.passed_over()) PassOver(*chunk.passed_over());
  can_continue_ = DecodeEvents(chunk.units(), *this);
  // A kill may cut the last event of the buffer.
  if (!can_continue_ && !open) {
    reader.NoteDamage(absl::StrCat("timeline ", settings_.thread.tree, " has a malformed event"));
  }
  const uint64_t now_ns = clock_.TimeNs(ticks_);
  // Reading goes on for `min_ns` past the range, to learn which of the calls that began in it
  // lasted long enough to be streamed.
  const bool past_range =
      now_ns > settings_.range.to_ns && now_ns - settings_.range.to_ns >= settings_.min_ns;
  stopped_ = !visitor_.OnProgress(chunk.bytes()) || past_range;
  return !stopped_;
}

void SpanMatcher::Run(const ProcessReader& reader) {
  for (TimelineCursor chunks = OpenTimeline(reader); chunks.Next() && ReadChunk(reader, chunks);) {
  }
  Finish(reader);
}

void SpanMatcher::Finish(const ProcessReader& reader) {
  const auto quiet = settings_.process.quiet_times.find(settings_.thread.tree);
  if (quiet != settings_.process.quiet_times.end() && !states_.empty() && !stopped_) {
    Advance(quiet->second.ticks);
    if (quiet->second.wait_ns != 0)
      AddWait(quiet->second.wait_ns, uint64_t{quiet->second.preempted_us} * 1000);
  }
  Unwind(0, kSpanUnclosed | (stopped_ ? 0 : AddSilence(reader)));
}

uint8_t SpanMatcher::AddSilence(const ProcessReader& reader) {
  const auto found = settings_.process.silences.find(settings_.thread.tree);
  if (found == settings_.process.silences.end() || states_.empty()) return 0;
  // The calls that are open where a full timeline ends need not be those of the silence.
  if (TimelineWasCut(reader.header())) return kSpanWallAtLeast | kSpanCpuAtLeast;
  const Silence& silence = found->second;
  // A running thread may have had more events by now.
  Advance(reader.index().running ? std::min(silence.ticks, Excess(silence.end_ticks, ticks_))
                                 : silence.ticks);
  if (silence.wait_ns != 0) AddWait(silence.wait_ns, silence.preempted_ns);
  return ((silence.lower_bounds & kWallAtLeast) != 0 ? kSpanWallAtLeast : 0) |
         ((silence.lower_bounds & kCpuAtLeast) != 0 ? kSpanCpuAtLeast : 0);
}

void SpanMatcher::BeginChunk(const ProcessReader& reader, const format::TimelineHeader& header) {
  const bool continues = can_continue_ && (header.flags & format::kTimelineContinues) != 0 &&
                         header.sequence == sequence_ + 1;
  if (!continues) Unwind(0, kSpanUnclosed);
  if (header.start_ticks > ticks_) Advance(header.start_ticks - ticks_);
  sequence_ = header.sequence;
  ordinal_ = 0;
  span_.tid = header.tid;
  if (!continues && header.node != 0) OpenPath(reader, header.node);
}

// The calls that the chunk leaves open end before the range, so they need no names.
void SpanMatcher::PassOver(const format::EventSummary& summary) {
  Unwind(summary.lowest_depth, 0);
  const uint64_t left_open = Excess(summary.end_depth, unknown_depth_ + states_.size());
  states_.insert(states_.end(), std::min<uint64_t>(left_open, summary.calls),
                 states_.empty() ? PathState() : PathState(states_.back()));
  calls_ += summary.calls;
}

void SpanMatcher::OpenPath(const ProcessReader& reader, uint64_t node) {
  if (path_nodes_.empty()) {
    node_numbers_ =
        ReadNodes(reader, settings_.thread.tree, [&](const format::Node& read, uint32_t parent) {
          const bool shown =
              (read.flags & (format::kNodeCounted | format::kNodeHidden | format::kNodeLine)) == 0;
          path_nodes_.push_back({parent, shown ? read.function : 0, read.timeline_depth});
        });
  }
  const uint32_t innermost = node_numbers_.Find(node).value_or(0);
  if (innermost == 0) return;
  std::vector<uint32_t> path;
  const uint32_t depth = path_nodes_[innermost].timeline_depth;
  for (uint32_t at = innermost; at != 0 && path.size() < depth; at = path_nodes_[at].parent) {
    const PathNode& step = path_nodes_[at];
    if (step.function != 0 && step.timeline_depth > path_nodes_[step.parent].timeline_depth) {
      path.push_back(step.function);
    }
  }
  unknown_depth_ = depth - path.size();
  for (auto function = path.rbegin(); function != path.rend(); ++function) {
    Push(*function, kSpanResumed);
  }
}

void SpanMatcher::Enter(uint32_t delta, uint32_t function) {
  ticks_ += delta;
  Push(function, 0);
}

void SpanMatcher::Exit(uint32_t delta) {
  ticks_ += delta;
  Pop(0);
}

void SpanMatcher::Other(const format::LongEvent& event) {
  if (format::HoldsValues(event.kind)) return AddValues(event);
  switch (event.kind) {
    case EventKind::kAdvance:
      return Advance(event.first);
    case EventKind::kEnter:
      return Push(event.first, 0);
    case EventKind::kResume:
      return Push(event.first, kSpanResumed);
    case EventKind::kUnwind:
      return Unwind(event.first, FlagsFor(event.second));
    case EventKind::kWait:
      return AddWait(event.first, event.second);
    case EventKind::kArguments:
    case EventKind::kResult:
      break;
    case EventKind::kLabel:
      label_.assign(event.text, event.first);
      return;
    case EventKind::kLockWait: {
      const format::LockWaitEvent wait = format::GetLockWait(event);
      const uint64_t now_ns = clock_.TimeNs(ticks_);
      if (now_ns < settings_.range.from_ns || now_ns >= settings_.range.to_ns) return;
      Announce(now_ns);
      return visitor_.OnLockWait({clock_.TimeNs(ticks_ - std::min(ticks_, wait.ticks)), now_ns,
                                  wait.lock, wait.holder_tid, wait.holder_path,
                                  clock_.DurationNs(wait.held_ticks)});
    }
    case EventKind::kTaskPart:
      return MarkPart(format::GetTaskPart(event));
    case EventKind::kTaskWhole:
      task_ = 0;
      return;
    case EventKind::kTaskEnd: {
      const format::TaskEndEvent end = format::GetTaskEnd(event);
      return visitor_.OnTaskEnd({end.task, clock_.TimeNs(ticks_), end.parts});
    }
    case EventKind::kMarker: {
      const uint64_t now_ns = clock_.TimeNs(ticks_);
      if (now_ns < settings_.range.from_ns || now_ns >= settings_.range.to_ns) return;
      Announce(now_ns);
      return visitor_.OnMarker({span_.tid, now_ns, {event.text, event.first}});
    }
  }
}

void SpanMatcher::MarkPart(const format::TaskPartEvent& part) {
  if (!has_tasks_ || states_.empty() || states_[0].depth == 0) return;
  task_ = part.task;
  task_start_ns_ = clock_.TimeNs(Excess(ticks_, part.age_ticks));
  if (!part.is_first) frames_[0].flags |= kSpanResumed;
}

void SpanMatcher::Advance(uint64_t ticks) {
  advance_start_ticks_ = ticks_;
  ticks_ += std::min(ticks, ~ticks_);
  waited_until_ticks_ = ticks_;
}

inline void SpanMatcher::Push(uint64_t recorded_function, uint8_t flags) {
  const FunctionId function = settings_.process.functions.Get(recorded_function);
  const PathState caller = states_.empty() ? PathState() : states_.back();
  const PathState state = settings_.filter.Enter(caller, function);
  // Both are filled in place: copying a struct whose fields were just stored stalls the processor.
  PathState& stored = states_.emplace_back();
  stored.depth = state.depth;
  stored.hidden = state.hidden;
  ++calls_;
  ++ordinal_;
  if (state.depth == caller.depth) return;
  Frame& frame = frames_.emplace_back();
  frame.function = function;
  frame.ordinal = ordinal_;
  frame.sequence = sequence_;
  frame.start_ns = clock_.TimeNs(ticks_);
  frame.wait_before_ns = wait_ns_;
  frame.preempted_before_ns = preempted_ns_;
  frame.calls_before = calls_;
  frame.flags = flags;
}

inline void SpanMatcher::Pop(uint8_t flags) {
  if (states_.empty()) {
    if (unknown_depth_ > 0) --unknown_depth_;
    return;
  }
  states_.pop_back();
  if (frames_.size() > (states_.empty() ? 0 : states_.back().depth)) {
    Close(flags);
    frames_.pop_back();
    values_.Close(frames_.size());
    if (frames_.empty()) label_.clear();
  }
  if (!states_.empty()) return;
  label_.clear();
  task_ = 0;
}

void SpanMatcher::Unwind(uint64_t depth, uint8_t flags) {
  while (!states_.empty() && unknown_depth_ + states_.size() > depth) Pop(flags);
  unknown_depth_ = std::min(unknown_depth_, depth);
}

void SpanMatcher::AddWait(uint64_t wait_ns, uint64_t preempted_ns) {
  const uint64_t start_ns = clock_.TimeNs(advance_start_ticks_);
  const uint64_t end_ns = clock_.TimeNs(waited_until_ticks_);
  advance_start_ticks_ = waited_until_ticks_;
  Wait wait = {span_.tid, Clip(start_ns), Clip(end_ns), 0, 0};
  if (wait.end_ns <= wait.start_ns) return;
  const uint64_t gap_ns = end_ns - start_ns;
  wait_ns = std::min(wait_ns, gap_ns);
  wait.wait_ns = Prorated(wait_ns, wait.end_ns - wait.start_ns, gap_ns);
  wait.preempted_ns =
      Prorated(std::min(preempted_ns, wait_ns), wait.end_ns - wait.start_ns, gap_ns);
  wait_ns_ += wait.wait_ns;
  preempted_ns_ += wait.preempted_ns;
  Announce(end_ns);
  visitor_.OnWait(wait);
}

void SpanMatcher::AddValues(const format::LongEvent& event) {
  // The filter may not show the innermost call.
  if (frames_.size() <= (states_.size() > 1 ? states_.end()[-2].depth : 0)) return;
  // The first of its arguments may be gone.
  if (!format::HoldsResult(event.kind) && (frames_.back().flags & kSpanResumed) != 0) return;
  const auto signature = settings_.process.signatures.find(frames_.back().function);
  if (signature != settings_.process.signatures.end())
    values_.Add(frames_.size() - 1, signature->second, event);
}

// Opens the calls that are now known to be long enough and to reach into the range.
inline void SpanMatcher::Announce(uint64_t now_ns) {
  const TimeRange& range = settings_.range;
  for (; announced_ < frames_.size(); ++announced_) {
    const uint64_t start_ns = frames_[announced_].start_ns;
    // A call that ends as the range begins is in it only as the caller of one that begins then.
    const bool too_early = now_ns <= range.from_ns && frames_.back().start_ns < range.from_ns;
    const bool too_short = now_ns - start_ns < settings_.min_ns &&
                           !(announced_ == 0 && task_ != 0 && settings_.keeps_short_parts);
    if (too_early || start_ns >= range.to_ns || too_short) return;
    Describe(announced_);
    visitor_.OnOpen(span_);
  }
}

inline void SpanMatcher::Describe(size_t depth) {
  const Frame& frame = frames_[depth];
  span_.id.sequence = frame.sequence;
  span_.id.ordinal = frame.ordinal;
  span_.function = frame.function;
  span_.task = depth == 0 ? task_ : 0;
  span_.task_start_ns = task_start_ns_;
  span_.values = values_.At(depth);
  span_.depth = static_cast<uint32_t>(depth);
  span_.start_ns = std::max(frame.start_ns, settings_.range.from_ns);
  span_.flags = frame.flags | (span_.start_ns != frame.start_ns ? kSpanStartClipped : 0);
}

inline void SpanMatcher::Close(uint8_t flags) {
  const uint64_t now_ns = clock_.TimeNs(ticks_);
  Announce(now_ns);
  if (announced_ < frames_.size()) return;
  Describe(--announced_);
  const Frame& frame = frames_.back();
  span_.end_ns = Clip(now_ns);
  span_.flags |= span_.end_ns == now_ns ? flags : uint8_t{kSpanEndClipped};
  span_.wait_ns = std::min(wait_ns_ - frame.wait_before_ns, span_.wall_ns());
  span_.preempted_ns = preempted_ns_ - frame.preempted_before_ns;
  span_.self_wall_ns = span_.wall_ns() - frame.callees.wall_ns;
  span_.self_wait_ns = span_.wait_ns - frame.callees.wait_ns;
  span_.self_preempted_ns = span_.preempted_ns - frame.callees.preempted_ns;
  span_.calls_under = calls_ - frame.calls_before;
  span_.label = announced_ == 0 ? absl::string_view(label_) : absl::string_view();
  if (announced_ > 0) {
    Sums& siblings = frames_[announced_ - 1].callees;
    siblings.wall_ns += span_.wall_ns();
    siblings.wait_ns += span_.wait_ns;
    siblings.preempted_ns += span_.preempted_ns;
  }
  visitor_.OnClose(span_);
}

inline uint64_t SpanMatcher::Clip(uint64_t time_ns) const {
  return std::clamp(time_ns, settings_.range.from_ns, settings_.range.to_ns);
}

}  // namespace callspan
