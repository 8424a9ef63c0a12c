// SPDX-License-Identifier: Apache-2.0
#include "tools/load/process_facts.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "tools/base/text.h"
#include "tools/base/units.h"

namespace callspan {
namespace {

using format::Mode;

bool TimelineHasEveryCall(const format::Process& header, const Records& records) {
  return TimelineHasEveryTimedCall(header) &&
         SettingOf(records.settings, format::Variable::kBudget).empty();
}

}  // namespace

bool TimelineHasEveryTimedCall(const format::Process& header) {
  const auto happened = [&](format::Anomaly anomaly) {
    return header.anomalies[static_cast<uint32_t>(anomaly)] != 0;
  };
  return header.mode == Mode::kTrace && header.keep == format::Keep::kAll &&
         header.min_time_ns == 0 && !happened(format::Anomaly::kSizeCap) &&
         !happened(format::Anomaly::kWriteFailed);
}

std::vector<ProcessState> ProcessStates(const std::vector<ProcessIndex>& indexes) {
  std::vector<ProcessState> states(indexes.size(), ProcessState::kKilled);
  std::map<std::string, uint64_t> last_start_ns;
  for (size_t i = indexes.size(); i-- > 0;) {
    const format::Process& header = indexes[i].header;
    const auto last = last_start_ns.emplace(indexes[i].Identity(), header.start_realtime_ns).first;
    if ((header.flags & format::kExited) != 0) {
      states[i] = ProcessState::kExited;
    } else if (last->second > header.start_realtime_ns) {
      states[i] = ProcessState::kReplaced;
    } else if (indexes[i].running) {
      states[i] = ProcessState::kRunning;
    }
  }
  return states;
}

Figures FiguresOf(Mode mode, const std::vector<Process>& processes) {
  const bool sampled = mode == Mode::kSample || mode == Mode::kCount;
  Figures figures = {.calls = mode != Mode::kSample,
                     .wall = true,
                     .cpu = true,
                     .samples = sampled,
                     .overhead = mode != Mode::kSample,
                     .timeline = mode == Mode::kTrace};
  for (const Process& process : processes) {
    const format::Process& header = process.header;
    const format::ProbeCost& cost = header.probe_cost;
    figures.cpu &= sampled || header.cpu_time != format::CpuTime::kOff;
    figures.wall &= mode != Mode::kSample || header.sample_clock == format::SampleClock::kWall;
    figures.overhead &= (cost.timed_inside_ps | cost.timed_outside_ps | cost.counted_ps) != 0;
  }
  return figures;
}

void DescribeProcess(const ProcessSource& source, const Records& records, Process& process) {
  const format::Process& header = source.index.header;
  process.path = source.index.path;
  process.host = source.index.Host();
  for (const auto& [name, value] : records.settings) {
    if (name == "command") {
      process.command = value;
    } else {
      process.settings.emplace_back(name, value);
    }
  }
  process.name = BaseName(process.command.substr(0, process.command.find(' ')));
  uint64_t end_ticks = LatestReading(header).ticks;
  for (const auto& [tree, thread] : records.threads)
    end_ticks = std::max(end_ticks, thread.end_ticks);
  process.start_ns = source.clock.TimeNs(header.start.ticks);
  process.end_ns = source.clock.TimeNs(end_ticks);
  process.paused_ns = source.clock.DurationNs(header.paused_ticks);
}

Thread DescribeThread(const format::ThreadRecord& record, const Clock& clock) {
  Thread thread;
  thread.tree = record.tree;
  thread.tid = record.tid;
  thread.name = ValidUtf8({record.name, strnlen(record.name, sizeof(record.name))});
  if (thread.name.empty()) thread.name = "thread";
  thread.thread_count = std::max(record.thread_count, 1U);
  thread.ended = (record.flags & format::kThreadEnded) != 0;
  thread.start_ns = clock.TimeNs(record.start_ticks);
  thread.end_ns = std::max(thread.start_ns, clock.TimeNs(record.end_ticks));
  thread.resources = record.resources;
  return thread;
}

bool MayOutlastRecord(const format::Process& header, const format::ThreadRecord& record) {
  return (header.flags & format::kExited) == 0 && record.flags == 0 && record.thread_count <= 1;
}

const char* StateName(ProcessState state) {
  constexpr const char* kNames[] = {"exited", "running", "replaced", "killed"};
  return kNames[static_cast<size_t>(state)];
}

std::vector<std::pair<format::AnomalyInfo, uint64_t>> AnomaliesOf(const format::Process& header) {
  std::vector<std::pair<format::AnomalyInfo, uint64_t>> anomalies;
  for (size_t i = 0; i < std::size(format::kAnomalies); ++i) {
    if (header.anomalies[i] != 0)
      anomalies.emplace_back(format::kAnomalies[i], header.anomalies[i]);
  }
  return anomalies;
}

std::span<const Thread> ThreadsOf(const Profile& profile, uint32_t process) {
  return std::ranges::equal_range(profile.threads, process, {}, &Thread::process);
}

void AddProcessWarnings(const ProcessSource& source, const Records& records,
                        const Profile& profile) {
  const format::Process& header = source.index.header;
  Warnings& warnings = profile.warnings;
  for (const auto& [anomaly, count] : AnomaliesOf(header)) {
    if (anomaly.severity == format::Severity::kLoss)
      warnings.Add(anomaly.code, anomaly.message, count);
  }
  for (const Warning& warning : records.warnings)
    if (warning.code != kUnmatchedSelectorCode)
      warnings.Add(warning.code, warning.message, warning.count);
  if (!source.clock.calibrated() && !records.functions.empty()) {
    warnings.Add("clock_uncalibrated",
                 "a process ended before it had measured its clock: its times are in ticks");
  }
  if (profile.corrected && !profile.has.overhead && profile.has.calls) {
    warnings.Add("not_corrected", "--correct needs the probes' cost, which the recording lacks");
  }
  if (!profile.range.whole() && profile.has.timeline && !TimelineHasEveryCall(header, records)) {
    warnings.Add("partial_timeline",
                 "a time range is rebuilt from the timeline, which does not have every call "
                 "(CALLSPAN_KEEP, CALLSPAN_MIN_TIME, CALLSPAN_BUDGET, or a full file)");
  }
}

void AddSampleRateWarning(const Profile& profile) {
  // The first few always come at the kernel's ticks.
  constexpr uint64_t kEnoughInterruptions = 25;
  const SampleRate& rate = profile.sample_rate;
  if (!profile.has.samples || rate.interruptions < kEnoughInterruptions ||
      rate.samples < 2 * rate.interruptions) {
    return;
  }
  profile.warnings.Add(
      "sample_rate",
      absl::StrCat("threads were sampled every ", FormatDuration(rate.cpu_ns / rate.interruptions),
                   " of CPU time, not every ", FormatDuration(rate.cpu_ns / rate.samples),
                   ", so each sample counts for several. Only the kernel's tick could be used: the "
                   "time was in the kernel or in brief threads, or perf events are refused here "
                   "(kernel.perf_event_paranoid above 2, or a container's filter)"));
}

void UnmatchedSelectors::Add(const format::Process& header, const Records& records) {
  std::vector<std::string> messages;
  for (const Warning& warning : records.warnings) {
    if (warning.code == kUnmatchedSelectorCode) messages.push_back(warning.message);
  }
  // A fork does not repeat its parent's warnings, and a program without probes has none.
  if (messages.empty() && ((header.flags & format::kForked) != 0 || records.functions.empty()))
    return;
  std::vector<std::string>& common =
      messages_by_run_.try_emplace(header.run_id, messages).first->second;
  std::erase_if(common, [&](const std::string& message) {
    return std::ranges::count(messages, message) == 0;
  });
}

void UnmatchedSelectors::Warn(Warnings& warnings) const {
  for (const auto& [run, messages] : messages_by_run_) {
    for (const std::string& message : messages) warnings.Add(kUnmatchedSelectorCode, message);
  }
}

}  // namespace callspan
