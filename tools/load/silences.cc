// SPDX-License-Identifier: Apache-2.0
#include "tools/load/silences.h"

#include <algorithm>
#include <map>

#include "tools/base/arithmetic.h"
#include "tools/recording/clock.h"
#include "tools/recording/looks.h"
#include "tools/recording/nodes.h"

namespace callspan {
namespace {

// A thread's record is rewritten every 10 ms, so less than this cannot be told from nothing.
constexpr uint64_t kNegligibleNs = 20'000'000;
// A thread that was seen asleep is taken to have slept on for this long.
constexpr uint64_t kLongestUnseenSleepNs = 250'000'000;

// Times here are ages: they count from the start of the process.
class Ages {
 public:
  Ages(const format::Process& header, const Clock& clock) : header_(header), clock_(clock) {}

  uint64_t Of(uint64_t ticks) const {
    return clock_.DurationNs(Excess(ticks, header_.start.ticks));
  }
  uint64_t ToTicks(uint64_t ns) const {
    constexpr uint64_t kManyTicks = uint64_t{1} << 40;
    return Prorated(ns, kManyTicks, clock_.DurationNs(kManyTicks));
  }

 private:
  const format::Process& header_;
  const Clock& clock_;
};

struct LastEvent {
  uint64_t age_ns;
  bool exact;  // Otherwise it may have been earlier.
  TreeSums sums;
};

// A tree holds all its thread's time, but for pauses and the gaps between pooled threads.
std::map<uint32_t, LastEvent> LastEvents(const ProcessReader& reader, const Records& records,
                                         const Ages& ages, uint64_t& latest_ns) {
  const format::Process& header = reader.header();
  uint64_t first_start = UINT64_MAX;
  for (const auto& [tree, thread] : records.threads)
    first_start = std::min(first_start, thread.start_ticks);
  const uint64_t later_pauses =
      Excess(header.paused_ticks, Excess(first_start, header.start.ticks));
  const bool paused = later_pauses > ages.ToTicks(kNegligibleNs);
  std::map<uint32_t, LastEvent> events;
  for (const auto& [tree, thread] : records.threads) {
    if ((thread.flags & format::kThreadEnded) != 0) continue;
    const TreeSums sums = SumTree(reader, tree);
    if ((thread.flags & format::kThreadPooled) != 0 || thread.thread_count > 1) {
      events[tree] = {ages.Of(thread.end_ticks) + kNegligibleNs, false, sums};
      continue;
    }
    latest_ns = std::max(latest_ns, ages.Of(thread.start_ticks + sums.ticks));
    events[tree] = {ages.Of(thread.start_ticks + sums.ticks + later_pauses), !paused, sums};
  }
  return events;
}

// Divides the time from `from_ns` to `to_ns` by the thread's own CPU clock: what the kernel last
// said of it, less what it was at the thread's last event.
void DivideTime(const format::ThreadRecord& thread, const format::ThreadLookRecord& look,
                const Ages& ages, uint64_t from_ns, uint64_t to_ns, Silence& silence) {
  const uint64_t ns = to_ns - from_ns;
  const uint64_t read_ns = std::min(Excess(look.age_ns, from_ns), ns);
  const uint64_t earlier_cpu_ns =
      thread.resources.user_ns + thread.resources.system_ns +
      std::min(Excess(from_ns, ages.Of(thread.end_ticks)), kNegligibleNs);
  const uint64_t cpu_ns = std::min(Excess(look.cpu_ns, earlier_cpu_ns), read_ns);
  silence.wait_ns = ns - cpu_ns;
  silence.unread_ns = ns - read_ns;
  const bool never_blocked =
      look.state == 'R' && look.voluntary_switches == thread.resources.voluntary_switches;
  if (never_blocked) silence.preempted_ns = read_ns - cpu_ns;
  const bool slept = read_ns != 0 && look.state != 'R' && cpu_ns < kNegligibleNs;
  if (silence.unread_ns > (slept ? kLongestUnseenSleepNs : kNegligibleNs))
    silence.lower_bounds |= kCpuAtLeast;
}

// False if all times come from samples, which do not stop at a thread's last event.
bool TimesCalls(const format::Process& header) {
  return header.mode != format::Mode::kSample &&
         (header.sample_interval_ns == 0 || header.budget_ppm != 0);
}

}  // namespace

void FindSilences(const ProcessReader& reader, const Records& records,
                  std::optional<uint64_t> replaced_realtime_ns, ProcessFile& file,
                  Process& process) {
  const format::Process& header = reader.header();
  if ((header.flags & format::kExited) != 0) return;
  const std::optional<Look> now = replaced_realtime_ns ? std::nullopt : LookNow(file.index);
  const Look& look = now ? *now : records.look;
  file.thread_looks = look.threads;
  bool end_known = now || look.process.is_end != 0;
  uint64_t end_ns = look.process.age_ns;
  if (replaced_realtime_ns) {
    const uint64_t replaced_ns = Excess(*replaced_realtime_ns, header.start_realtime_ns);
    end_ns = end_known ? std::min(end_ns, replaced_ns) : replaced_ns;
    end_known = true;
  }
  const Ages ages(header, file.clock);
  uint64_t latest_ns = std::max(end_ns, process.end_ns - process.start_ns);
  const std::map<uint32_t, LastEvent> events = LastEvents(reader, records, ages, latest_ns);
  process.end_ns = process.start_ns + latest_ns;
  if (!end_known) end_ns = latest_ns;

  const format::Control& control = header.control;
  if (!TimesCalls(header) || control.actual == format::Activity::kPaused) return;
  if (control.requested == format::Activity::kPaused && control.requested_monotonic_ns != 0) {
    end_ns = std::min(end_ns, Excess(control.requested_monotonic_ns, header.start.monotonic_ns));
    end_known = true;
  }
  for (const auto& [tree, event] : events) {
    if (!event.sums.has_open_call) continue;
    Silence& silence = file.silences[tree];
    if (!end_known || !event.exact || !file.clock.calibrated())
      silence.lower_bounds = kWallAtLeast | kCpuAtLeast;
    if (end_ns <= event.age_ns + (end_known ? 0 : kNegligibleNs) || !file.clock.calibrated())
      continue;
    silence.ticks = ages.ToTicks(end_ns - event.age_ns);
    silence.end_ticks = header.start.ticks + ages.ToTicks(end_ns);
    silence.tree_ticks = event.sums.ticks;
    if (header.cpu_time == format::CpuTime::kOff) continue;
    const format::ThreadRecord& thread = records.threads.at(tree);
    const auto seen = look.threads.find(thread.tid);
    DivideTime(thread, seen != look.threads.end() ? seen->second : format::ThreadLookRecord{}, ages,
               event.age_ns, end_ns, silence);
  }
}

}  // namespace callspan
