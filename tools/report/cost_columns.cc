// SPDX-License-Identifier: Apache-2.0
#include "tools/report/cost_columns.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/load/overhead.h"
#include "tools/recording/file_index.h"
#include "tools/stream/samples.h"

namespace callspan {
namespace {

// Below this width the names need the room of the less important columns.
constexpr size_t kWideTerminal = 100;
constexpr size_t kWidthOfAllocations = 24;
// A standard error up to this part of a count is not shown.
constexpr double kSmallError = 0.1;

bool IsSelfFigure(SortKey key) {
  return key == SortKey::kSelf || key == SortKey::kSelfCpu || key == SortKey::kSelfWait ||
         key == SortKey::kSelfSamples || key == SortKey::kOverhead ||
         key == SortKey::kSelfAllocations || key == SortKey::kSelfAllocatedBytes;
}

// The title for a figure that has a column only when rows are sorted by it, or else null.
const char* ExtraTitle(SortKey key) {
  switch (key) {
    case SortKey::kSelfWait:
      return "self wait";
    case SortKey::kWait:
      return "total wait";
    case SortKey::kOverhead:
      return "self overhead";
    case SortKey::kPerCall:
      return "per call";
    default:
      return nullptr;
  }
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
  return "Nothing to show: no function that was recorded is selected. `callspan info` has the "
         "settings.\n";
}

CostColumns::CostColumns(const Profile& profile, SortKey sort, const TextStyle& style)
    : profile_(profile),
      sort_(sort),
      by_self_(IsSelfFigure(sort)),
      by_allocations_(IsOfAllocations(sort) || !profile.has.time()),
      style_(style) {}

CostColumns::Titled CostColumns::TitledCells(const Costs& costs, const Amount& whole) const {
  const Figures& has = profile_.has;
  const std::string share = FormatPercent(Fraction(
      WeightOf(has, sort_, by_self_ ? costs.self : costs.total), WeightOf(has, sort_, whole)));
  Titled cells;
  if (has.calls)
    cells.emplace_back("calls", (costs.share.estimated ? "~" : "") + FormatCount(costs.calls));
  if (has.time()) AddTimes(costs, share, cells);
  if (has.allocations) AddAllocations(costs, share, cells);
  return cells;
}

void CostColumns::AddAllocations(const Costs& costs, const std::string& share,
                                 Titled& cells) const {
  for (const bool self : {false, true}) {
    if (self != by_self_ && !by_allocations_) continue;
    const Amount& amount = self ? costs.self : costs.total;
    const bool has_share = by_allocations_ && self == by_self_;
    cells.emplace_back(self ? "self allocs" : "allocs", FormatCount(amount.allocations));
    if (has_share && !IsBytes(sort_)) cells.emplace_back("%", share);
    cells.emplace_back(self ? "self bytes" : "bytes", FormatBytes(amount.allocated_bytes));
    if (has_share && IsBytes(sort_)) cells.emplace_back("%", share);
  }
}

void CostColumns::AddTimes(const Costs& costs, const std::string& share, Titled& cells) const {
  const Figures& has = profile_.has;
  const bool wide = style_.width >= kWideTerminal + (has.allocations ? kWidthOfAllocations : 0);
  const bool estimated = (costs.timing & kSampled) != 0 && profile_.mode != format::Mode::kSample &&
                         profile_.mode != format::Mode::kCount;
  const auto time = [&](uint64_t ns) { return (estimated ? "~" : "") + FormatDuration(ns); };
  const auto self_time = [&](uint64_t ns) {
    return (costs.self_estimated && !estimated && profile_.mode != format::Mode::kCount ? "~"
                                                                                        : "") +
           time(ns);
  };
  const auto total_mark = [&](LowerBounds figure) {
    return (costs.lower_bounds & figure) != 0 ? kAtLeastMark : "";
  };
  const auto self_mark = [&](LowerBounds figure) {
    return (costs.lower_bounds & kSelfAtLeast) != 0 ? total_mark(figure) : "";
  };
  const Titled::value_type total = {has.wall ? "total" : "total cpu",
                                    total_mark(kWallAtLeast) + time(has.TimeNs(costs.total))};
  const Titled::value_type self = {has.wall ? "self" : "self cpu",
                                   self_mark(kWallAtLeast) + self_time(has.TimeNs(costs.self))};
  if (by_allocations_) return cells.push_back(by_self_ ? self : total);
  cells.insert(cells.end(), {total, self});
  cells.insert(cells.end() - (by_self_ ? 0 : 1), {"%", share});
  if (has.wall && has.cpu) {
    if (wide || !by_self_)
      cells.emplace_back("total cpu", total_mark(kCpuAtLeast) + time(costs.total.cpu_ns));
    if (wide || by_self_)
      cells.emplace_back("self cpu", self_mark(kCpuAtLeast) + self_time(costs.self.cpu_ns));
  }
  const bool by_samples = sort_ == SortKey::kSamples || sort_ == SortKey::kSelfSamples;
  if (has.samples && (wide || by_samples || !has.calls)) {
    if (wide || !by_self_)
      cells.emplace_back("samples", FormatSamples(profile_, costs.total.samples));
    if (wide || by_self_)
      cells.emplace_back("self samples", FormatSamples(profile_, costs.self.samples));
  }
  if (const char* title = ExtraTitle(sort_))
    cells.emplace_back(title, time(SortValue(has, costs, sort_)));
}

std::vector<Column> CostColumns::Columns(const std::string& name_title) const {
  std::vector<Column> columns;
  for (const auto& [title, cell] : TitledCells({}, {})) columns.push_back({title});
  columns.push_back({name_title, Align::kLeft});
  return columns;
}

std::vector<std::string> CostColumns::Cells(const Costs& costs, uint32_t group,
                                            const std::string& name) {
  std::vector<std::string> cells;
  for (auto& [title, cell] : TitledCells(costs, profile_.groups[group].costs.total)) {
    marked_sampled_ |= cell.find('~') != std::string::npos;
    cells.push_back(std::move(cell));
  }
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
