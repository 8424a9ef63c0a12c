// SPDX-License-Identifier: Apache-2.0
#include "tools/report/cost_columns.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/recording/file_index.h"
#include "tools/stream/recording_files.h"
#include "tools/stream/samples.h"

namespace callspan {
namespace {

// Below these widths the names need the room of the less important columns.
constexpr size_t kWideTerminal = 100;
constexpr size_t kWidthForWaiting = 130;
constexpr size_t kWidthForSamples = 160;
constexpr size_t kWidthOfAllocations = 24;
// A standard error up to this part of a count is not shown.
constexpr double kSmallError = 0.1;

bool IsSelfFigure(SortKey key) { return TotalKeyOf(key) != key || key == SortKey::kOverhead; }

bool IsWaiting(SortKey key) {
  key = TotalKeyOf(key);
  return key == SortKey::kWait || key == SortKey::kBlocked || key == SortKey::kPreempted;
}

// The column that the percentage follows.
SortKey PercentKey(const Figures& has, SortKey sort) {
  using enum SortKey;
  if (sort == kName || sort == kPerCall) sort = kTotal;
  if (!has.time() && TotalKeyOf(sort) == kTotal)
    return sort == kSelf ? kSelfAllocations : kAllocations;
  if (!has.wall && TotalKeyOf(sort) == kCpu) return sort == kSelfCpu ? kSelf : kTotal;
  return sort;
}

// The columns, in order, that fit in `width` beside the one that the rows are sorted by.
std::vector<SortKey> ChooseFigures(const Figures& has, SortKey sort, size_t width) {
  using enum SortKey;
  const SortKey main = PercentKey(has, sort);
  const bool by_self = IsSelfFigure(sort);
  const bool by_allocations = IsOfAllocations(main);
  const bool by_waiting = IsWaiting(sort);
  width = by_allocations ? 0 : Excess(width, has.allocations ? kWidthOfAllocations : 0);
  const bool wide = width >= (by_waiting ? kWidthForWaiting : kWideTerminal);
  std::vector<SortKey> keys;
  const auto add = [&](SortKey key, bool fits) {
    if ((fits || key == main) && CanSortBy(has, key)) keys.push_back(key);
  };
  // `one` is the form, total or self, of the order.
  const auto add_pair = [&](SortKey self, bool one, bool both) {
    add(TotalKeyOf(self), both || (one && !by_self));
    add(self, both || (one && by_self));
  };
  add(kCalls, true);
  if (has.time()) add_pair(kSelf, true, !by_allocations);
  if (has.wall) add_pair(kSelfCpu, !by_waiting && !by_allocations, wide);
  add_pair(kSelfWait, false, false);
  add_pair(kSelfBlocked, by_waiting || width >= kWidthForWaiting, false);
  add_pair(kSelfPreempted, by_waiting || width >= kWidthForWaiting, false);
  const bool only_samples = !has.calls && !by_waiting && !by_allocations;
  add_pair(kSelfSamples, only_samples, width >= kWidthForSamples || (only_samples && wide));
  add(kOverhead, false);
  add(kPerCall, sort == kPerCall);
  for (const SortKey key : {kAllocations, kAllocatedBytes}) add(key, by_allocations || !by_self);
  for (const SortKey key : {kSelfAllocations, kSelfAllocatedBytes})
    add(key, by_allocations || by_self);
  return keys;
}

std::string FigureTitle(const Figures& has, SortKey key) {
  if (!has.wall && key == SortKey::kTotal) return "total cpu";
  if (!has.wall && key == SortKey::kSelf) return "self cpu";
  if (key == SortKey::kCpu) return "total cpu";
  if (key == SortKey::kWait) return "total wait";
  if (key == SortKey::kOverhead) return "self overhead";
  return absl::StrReplaceAll(NameIn(kSortKeyNames, key),
                             {{"allocated-", ""}, {"allocations", "allocs"}, {"-", " "}});
}

}  // namespace

std::string FormatSamples(const Profile& profile, uint64_t samples) {
  const double error = SamplingError(profile, samples);
  if (error <= kSmallError * static_cast<double>(samples)) return FormatCount(samples);
  return absl::StrFormat("%s±%.0f", FormatCount(samples), error);
}

std::string NothingToShow(const Profile& profile) {
  const auto is_paused = [](const Process& process) {
    return process.header.control.actual == format::Activity::kPaused;
  };
  if (profile.threads.empty() && std::ranges::all_of(profile.processes, is_paused)) {
    return "Nothing to show: the recording is paused, and has no call. Start it with `callspan "
           "control PID start`\nor callspan_start(), or record without --start.\n";
  }
  if (profile.mode == format::Mode::kSample && profile.sample_rate.samples == 0) {
    return "No samples: the program ran too briefly. Give it more work, or record with a shorter "
           "--sample-interval,\nor with --sample-clock=wall if it mostly waits.\n";
  }
  const auto has_locks = [](const ProcessFile& file) { return file.locks != nullptr; };
  if (profile.files != nullptr && std::ranges::any_of(profile.files->processes, has_locks)) {
    return "Nothing to show: no call was recorded, or none is selected. `callspan locks` shows the "
           "locks.\n";
  }
  return "Nothing to show: no function that was recorded is selected. `callspan info` has the "
         "settings.\n";
}

bool IsEstimated(format::Mode mode, const Costs& costs, bool self) {
  return mode != format::Mode::kSample &&
         ((costs.timing & kSampled) != 0 || (self && costs.self_estimated));
}

std::string FormatFigure(const Profile& profile, const Costs& costs, SortKey key) {
  const uint64_t value = SortValue(profile.has, costs, key);
  const SortKey total_key = TotalKeyOf(key);
  if (key == SortKey::kCalls) return (costs.share.estimated ? "~" : "") + FormatCount(value);
  if (total_key == SortKey::kSamples) return FormatSamples(profile, value);
  if (IsOfAllocations(key)) return IsBytes(key) ? FormatBytes(value) : FormatCount(value);
  if (!profile.has.time()) return FormatCount(value);  // Allocations stand in for time.
  const bool self = IsSelfFigure(key);
  const int bound = total_key == SortKey::kTotal ? kWallAtLeast
                    : total_key == SortKey::kCpu ? kCpuAtLeast
                                                 : 0;
  const bool at_least =
      (costs.lower_bounds & bound) != 0 && (!self || (costs.lower_bounds & kSelfAtLeast) != 0);
  return absl::StrCat(at_least ? kAtLeastMark : "",
                      IsEstimated(profile.mode, costs, self) ? "~" : "", FormatDuration(value));
}

CostColumns::CostColumns(const Profile& profile, SortKey sort, const TextStyle& style)
    : profile_(profile),
      percent_key_(PercentKey(profile.has, sort)),
      by_self_(IsSelfFigure(sort)),
      figures_(ChooseFigures(profile.has, sort, style.width)),
      style_(style) {}

CostColumns CostColumns::Brief(const Profile& profile, SortKey sort) {
  CostColumns brief(profile, sort, {});
  SortKey self = SelfKeyOf(brief.percent_key_);
  if (self == TotalKeyOf(self))
    self = PercentKey(profile.has, UsualSort(profile.has, /*by_self=*/true));
  brief.figures_ = {TotalKeyOf(self), self};
  if (profile.has.calls) brief.figures_.insert(brief.figures_.begin(), SortKey::kCalls);
  if (sort == SortKey::kOverhead || sort == SortKey::kPerCall) brief.figures_.push_back(sort);
  return brief;
}

std::vector<Column> CostColumns::Columns(const std::string& name_title) const {
  std::vector<Column> columns;
  for (const SortKey key : figures_) {
    columns.push_back({FigureTitle(profile_.has, key)});
    if (key == percent_key_) columns.push_back({"%"});
  }
  columns.push_back({name_title, Align::kLeft});
  return columns;
}

std::vector<std::string> CostColumns::Cells(const Costs& costs, uint32_t group,
                                            const std::string& name) {
  std::vector<std::string> cells;
  for (const SortKey key : figures_) {
    cells.push_back(FormatFigure(profile_, costs, key));
    marked_sampled_ |= cells.back().find('~') != std::string::npos;
    if (key == percent_key_)
      cells.push_back(
          FormatPercent(ShareOf(profile_.has, key, costs, profile_.groups[group].costs)));
  }
  shared_calls_ |= costs.share.estimated;
  const bool distorted = IsMostlyOverhead(profile_, by_self_ ? costs.self : costs.total);
  marked_overhead_ |= distorted;
  const bool is_short = !distorted && IsTooShortToTime(profile_, costs);
  marked_short_ |= is_short;
  cells.push_back(name + (distorted ? " !" : is_short ? " ?" : ""));
  return cells;
}

std::string CostColumns::Legend() const {
  std::string legend;
  if (marked_overhead_) {
    legend +=
        style_.Dim(profile_.corrected
                       ? "! Most of this row's time was the probes', so what is left is uncertain."
                       : "! Most of this row's time is the probes'.") +
        "\n";
  }
  if (marked_short_) {
    legend += style_.Dim(
                  "? Calls this short may be charged for their callers' cache misses. --mode=auto "
                  "samples them.") +
              "\n";
  }
  if (marked_sampled_)
    legend +=
        style_.Dim("~ Estimated from samples. Each function's calls add up to its exact count.") +
        "\n";
  return legend;
}

std::string CostColumns::SharedCallsNote() const {
  if (!shared_calls_) return "";
  return style_.Dim(
             "Calls with a ~ are shared out by time, and may be far off: --mode=count counts each "
             "path.") +
         "\n";
}

std::string Headline(const Profile& profile, const TextStyle& style) {
  const Process& first = profile.processes[0];
  std::string line =
      absl::StrCat(style.Bold(Printable(first.name.empty() ? first.path : first.name)), ": ",
                   ModeName(profile.mode), " mode, ");
  if (!profile.range.whole()) {
    absl::StrAppend(&line, FormatDuration(profile.range.from_ns), " to ",
                    FormatDuration(std::min(profile.range.to_ns, profile.end_ns)), " of ");
  }
  line += FormatDuration(profile.end_ns);
  if (profile.processes.size() > 1)
    line += ", " + FormatCount(profile.processes.size()) + " processes";
  uint64_t threads = 0;
  for (const Thread& thread : profile.threads) threads += thread.thread_count;
  line += ", " + FormatCount(threads, "thread");
  if (profile.has.calls) line += ", " + FormatCount(profile.costs.calls, "call");
  if (profile.has.samples) line += ", " + FormatCount(profile.costs.total.samples, "sample");
  if (profile.has.allocations) {
    absl::StrAppend(&line, ", ", FormatCount(profile.costs.total.allocations, "allocation"), " of ",
                    FormatBytes(profile.costs.total.allocated_bytes));
  }
  if (std::ranges::count(profile.processes, ProcessStatus::kRunning, &Process::status) > 0)
    line += ", still running";
  return line + "\n" + LowerBoundsNote(profile.costs.lower_bounds, style);
}

std::string LowerBoundsNote(uint8_t bounds, const TextStyle& style) {
  if (bounds == 0) return "";
  return style.Alert(
             (bounds & kWallAtLeast) != 0
                 ? "Some calls were open for an unknown time: their times are lower bounds."
                 : "Some open calls' CPU times were not read to the end, and are lower bounds.") +
         "\n";
}

void AddGroupHeading(const Profile& profile, uint32_t group, TextTable& table) {
  if (profile.split == Split::kNone) return;
  table.AddLine("");
  table.AddLine(profile.groups[group].name, Emphasis::kBold);
}

}  // namespace callspan
