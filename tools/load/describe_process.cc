// SPDX-License-Identifier: Apache-2.0
#include "tools/load/describe_process.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "tools/base/text.h"

namespace callspan {
namespace {

format::ProbeCost UsualProbeCost(const format::Process& header, const Records& records) {
  const auto usual =
      std::ranges::max_element(records.probe_costs, {}, [&](const format::ProbeCostRecord& cost) {
        return std::ranges::count(
            records.functions, cost.front_end,
            [](const RecordedFunction& function) { return function.record.front_end; });
      });
  return usual != records.probe_costs.end() ? usual->cost : header.probe_cost;
}

}  // namespace

using format::Mode;

std::vector<std::optional<uint64_t>> ReplacementTimes(const std::vector<ProcessIndex>& indexes) {
  std::vector<std::optional<uint64_t>> times(indexes.size());
  std::map<std::string, size_t> next_of_process;
  for (size_t i = indexes.size(); i-- > 0;) {
    const size_t next =
        std::exchange(next_of_process.emplace(indexes[i].Identity(), i).first->second, i);
    const uint64_t next_ns = indexes[next].header.start_realtime_ns;
    times[i] = next_ns > indexes[i].header.start_realtime_ns ? next_ns : times[next];
  }
  return times;
}

std::vector<ProcessStatus> ProcessStatuses(const std::vector<ProcessIndex>& indexes) {
  std::vector<ProcessStatus> states(indexes.size(), ProcessStatus::kKilled);
  const std::vector<std::optional<uint64_t>> replacements = ReplacementTimes(indexes);
  for (size_t i = 0; i < indexes.size(); ++i) {
    if ((indexes[i].header.flags & format::kExited) != 0) {
      states[i] = ProcessStatus::kExited;
    } else if ((indexes[i].header.flags & format::kDetached) != 0) {
      states[i] = ProcessStatus::kDetached;
    } else if (replacements[i]) {
      states[i] = ProcessStatus::kReplaced;
    } else if (indexes[i].running) {
      states[i] = ProcessStatus::kRunning;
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
                     .timeline = mode == Mode::kTrace,
                     .allocations = true};
  for (const Process& process : processes) {
    const format::Process& header = process.header;
    const format::ProbeCost& cost = header.probe_cost;
    figures.cpu &= sampled || header.cpu_time != format::CpuTime::kOff;
    figures.wall &= mode != Mode::kSample || header.sample_clock == format::SampleClock::kWall;
    figures.allocations &= (header.flags & format::kCountsAllocations) != 0;
    figures.overhead &= (cost.timed_inside_ps | cost.timed_outside_ps | cost.counted_ps) != 0;
  }
  return figures;
}

void DescribeProcess(const ProcessFile& file, const Records& records, Process& process) {
  const format::Process& header = file.index.header;
  process.path = file.index.path;
  process.probe_costs = records.probe_costs;
  process.header.probe_cost = UsualProbeCost(header, records);
  process.uses_function_hooks =
      std::ranges::any_of(records.functions, [](const RecordedFunction& function) {
        return function.record.front_end == format::FrontEnd::kFunctions;
      });
  process.host = file.index.Host();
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
  process.start_ns = file.clock.TimeNs(header.start.ticks);
  process.end_ns = file.clock.TimeNs(end_ticks);
  process.paused_ns = file.clock.DurationNs(header.paused_ticks);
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

}  // namespace callspan
