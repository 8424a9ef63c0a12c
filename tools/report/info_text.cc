// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/profile/processes.h"
#include "tools/report/cost_columns.h"
#include "tools/report/info_view.h"

namespace callspan {
namespace {

// More than this get one row each.
constexpr size_t kMostDetailedProcesses = 3;
constexpr size_t kWidthOfAllThreadColumns = 110;
// Every recording is paused for an instant as it starts.
constexpr uint64_t kShortestPauseNs = 1'000'000;

std::string Fact(const char* name, const std::string& value) {
  return value.empty() ? "" : absl::StrFormat("  %-11s %s\n", name, Printable(value));
}

const char* StateText(ProcessStatus state) {
  switch (state) {
    case ProcessStatus::kExited:
      return "exited";
    case ProcessStatus::kRunning:
      return "running";
    case ProcessStatus::kReplaced:
      return "replaced by exec";
    case ProcessStatus::kDetached:
      return "went on after `callspan attach`";
    case ProcessStatus::kKilled:
      break;
  }
  return "did not exit: killed, crashed, left by _exit or exec, or this is a saved copy";
}

std::string Summary(const Profile& profile) {
  const absl::Time start = absl::FromUnixNanos(static_cast<int64_t>(profile.start_realtime_ns));
  const auto functions = std::ranges::count_if(
      profile.functions, [](const Function& function) { return !function.is_span; });
  std::string text =
      Fact("started", absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", start, absl::LocalTimeZone())) +
      Fact("call tree", FormatCount(profile.nodes.size(), "path") + " through " +
                            FormatCount(functions, "function"));
  if (const std::optional<uint64_t> reached_ns = profile.sample_rate.ReachedIntervalNs()) {
    text += Fact(
        "sampling",
        absl::StrCat("every ", FormatDuration(*reached_ns), " of CPU time (counted in units of ",
                     FormatDuration(profile.processes[0].header.sample_interval_ns), ")"));
  }
  if (EstimatedSlowdown(profile)) {
    text += Fact("slowdown", SlowdownText(profile) + ", estimated from the probes' cost");
  }
  return text;
}

std::string ProbeCostText(const format::ProbeCost& cost) {
  std::vector<std::string> parts;
  const auto add = [&](double ps, const char* what) {
    if (ps != 0) parts.push_back(absl::StrFormat("%.1f ns a %s", ps / 1000, what));
  };
  add(static_cast<double>(cost.timed_ps()), "timed call");
  add(cost.counted_ps, "counted call");
  add(cost.line_ps, "statement");
  return absl::StrJoin(parts, ", ");
}

std::string ResourceFacts(const format::ResourceUse& use) {
  if (use.user_ns == 0 && use.system_ns == 0 && use.peak_resident_bytes == 0) return "";
  return Fact("cpu", absl::StrCat(FormatDuration(use.user_ns), " user, ",
                                  FormatDuration(use.system_ns), " system")) +
         Fact("memory", absl::StrCat(FormatBytes(use.peak_resident_bytes), " at the peak; ",
                                     FormatCount(use.minor_faults), " minor and ",
                                     FormatCount(use.major_faults), " major faults")) +
         Fact("storage", absl::StrCat(FormatBytes(use.read_bytes), " read, ",
                                      FormatBytes(use.written_bytes), " written")) +
         Fact("switches", absl::StrCat(FormatCount(use.voluntary_switches), " voluntary, ",
                                       FormatCount(use.forced_switches), " forced"));
}

std::string ThreadTable(const Figures& has, std::span<const Thread> threads,
                        const TextStyle& style) {
  const bool has_waits = has.wall && has.cpu;
  std::vector<Column> columns = {{"     thread"}, {"name", Align::kLeft}};
  if (has.allocations) columns.push_back({"allocs"});
  if (has.time())
    columns.insert(columns.end(), {{has.calls ? "calls" : "samples"}, {has.cpu ? "cpu" : "time"}});
  if (has_waits) columns.insert(columns.end(), {{"blocked"}, {"preempted"}});
  const bool splits_cpu = !has_waits || style.width >= kWidthOfAllThreadColumns;
  if (splits_cpu) columns.insert(columns.end(), {{"user"}, {"system"}});
  columns.insert(columns.end(), {{"faults"}, {"switches"}});
  TextTable table(std::move(columns));
  for (const Thread& thread : threads) {
    const Amount time = thread.AllTime();
    const format::ResourceUse& use = thread.resources;
    std::vector<std::string> cells = {
        std::to_string(thread.tid), thread.thread_count == 1
                                        ? thread.name
                                        : absl::StrCat(thread.name, " +", thread.thread_count - 1)};
    if (has.allocations) cells.push_back(FormatCount(time.allocations));
    if (has.time()) {
      cells.insert(cells.end(), {FormatCount(has.calls ? thread.costs.calls : time.samples),
                                 FormatDuration(has.cpu ? time.cpu_ns : time.wall_ns)});
    }
    if (has_waits)
      cells.insert(cells.end(),
                   {FormatDuration(time.blocked_ns()), FormatDuration(time.preempted_ns)});
    if (splits_cpu) {
      cells.insert(cells.end(), {FormatDuration(use.user_ns), FormatDuration(use.system_ns)});
    }
    cells.insert(cells.end(), {FormatCount(use.minor_faults + use.major_faults),
                               FormatCount(use.voluntary_switches + use.forced_switches)});
    table.AddRow(std::move(cells));
  }
  return table.Render(style);
}

std::string UnclosedFact(const Profile& profile, const Thread& thread) {
  if (thread.unclosed_count == 0) return "";
  std::vector<std::string> names;
  for (const FunctionId function : thread.innermost_unclosed)
    names.push_back(profile.functions[function].label);
  if (names.size() < thread.unclosed_count)
    names.push_back(FormatCount(thread.unclosed_count - names.size()) + " more");
  return Fact("unclosed",
              absl::StrCat("thread ", thread.tid, " was in ", absl::StrJoin(names, " < ")));
}

std::string ProcessDetails(const Profile& profile, uint32_t index, size_t limit,
                           const TextStyle& style) {
  const Process& process = profile.processes[index];
  const format::Process& header = process.header;
  const bool paused = process.status == ProcessStatus::kRunning &&
                      header.control.actual == format::Activity::kPaused;
  std::string text = absl::StrCat(
      "\n", style.Bold(absl::StrCat("Process ", header.pid)), "\n",
      Fact("command", process.command),
      Fact("state",
           absl::StrCat(StateText(process.status), paused ? ", with the recording paused" : "")),
      Fact("origin", absl::StrCat(header.rank < 0 ? "" : absl::StrCat("rank ", header.rank, ", "),
                                  (header.flags & format::kForked) != 0 ? "fork of " : "child of ",
                                  header.parent_pid, ", on ", process.host)),
      Fact("recorded",
           absl::StrCat(FormatDuration(process.start_ns), " to ", FormatDuration(process.end_ns),
                        process.paused_ns < kShortestPauseNs
                            ? ""
                            : ", paused for " + FormatDuration(process.paused_ns))),
      Fact("file", process.path),
      Fact("settings", absl::StrJoin(process.settings, " ", absl::PairFormatter("="))),
      Fact("clock", (header.flags & format::kMonotonicClock) != 0 ? "CLOCK_MONOTONIC"
                                                                  : "the processor's counter"),
      Fact("probes", ProbeCostText(header.probe_cost)), ResourceFacts(header.resources));
  for (const auto& [anomaly, count] : AnomaliesOf(header)) {
    text += Fact(anomaly.severity == format::Severity::kLoss ? "lost" : "repaired",
                 absl::StrCat(anomaly.message, " (", FormatCount(count), ")"));
  }
  const std::span<const Thread> all = ThreadsOf(profile, index);
  const std::span<const Thread> threads = all.first(std::min(all.size(), limit));
  for (const Thread& thread : threads) text += UnclosedFact(profile, thread);
  if (threads.empty()) return text;
  return absl::StrCat(text, "\n", ThreadTable(profile.has, threads, style),
                      MoreRowsNote(all.size() - threads.size(), "thread", style));
}

std::string ProcessTable(const Profile& profile, size_t limit, const TextStyle& style) {
  TextTable table({{"pid"},
                   {"parent"},
                   {"rank"},
                   {"host", Align::kLeft},
                   {"state", Align::kLeft},
                   {"start"},
                   {"length"},
                   {"cpu"},
                   {"threads"},
                   {"command", Align::kLeft}});
  const size_t shown = std::min(profile.processes.size(), limit);
  for (uint32_t index = 0; index < shown; ++index) {
    const Process& process = profile.processes[index];
    const format::Process& header = process.header;
    table.AddRow({std::to_string(header.pid), std::to_string(header.parent_pid),
                  header.rank < 0 ? "-" : std::to_string(header.rank), process.host,
                  StatusName(process.status), FormatDuration(process.start_ns),
                  FormatDuration(process.end_ns - process.start_ns),
                  FormatDuration(header.resources.user_ns + header.resources.system_ns),
                  FormatCount(ThreadsOf(profile, index).size()), process.command});
  }
  return "\n" + table.Render(style) + MoreRowsNote(profile.processes.size() - shown, "row", style) +
         style.Dim("--pid=PID shows one process in detail") + "\n";
}

}  // namespace

std::string InfoText(const Profile& profile, size_t limit, const TextStyle& style) {
  std::string text = Headline(profile, style) + Summary(profile);
  if (profile.processes.size() > kMostDetailedProcesses) {
    text += ProcessTable(profile, limit, style);
  } else {
    for (uint32_t index = 0; index < profile.processes.size(); ++index)
      text += ProcessDetails(profile, index, limit, style);
  }
  if (profile.warnings.all().empty()) {
    const bool all_exited = std::ranges::all_of(profile.processes, [](const Process& process) {
      return process.status == ProcessStatus::kExited;
    });
    const bool alone = std::ranges::all_of(profile.processes, [](const Process& process) {
      return (process.header.flags & format::kAlone) != 0;
    });
    if (all_exited && alone) return text + "\nNothing was lost.\n";
    text +=
        "\nThe recorded processes lost no call. Others that the program may have started are "
        "missing if\nthey had no probes, or no CALLSPAN_ variables.\n";
    return all_exited ? text
                      : text + "Open calls may lack the time since their thread's last event.\n";
  }
  text += "\n" + style.Alert("Warnings") + "\n";
  for (const Warning& warning : profile.warnings.all()) {
    absl::StrAppend(&text, "  ", Printable(warning.code), ": ", WarningText(warning), "\n");
  }
  return text;
}

}  // namespace callspan
