// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/report/diff_view.h"

namespace callspan {
namespace {

constexpr size_t kMaxFindings = 5;
// Below this width the names need the room of the less important columns.
constexpr size_t kWidthForWholeDiff = 110;

using Quote = std::string (*)(absl::string_view);
using TitledCells = std::vector<std::pair<std::string, std::string>>;

// A code span, in which Markdown gives no character a meaning.
std::string CodeSpan(absl::string_view text) {
  std::string fence = "`";
  while (absl::StrContains(text, fence)) fence += '`';
  const char* gap = fence.size() > 1 ? " " : "";
  return absl::StrCat(fence, gap, Printable(text), gap, fence);
}

std::string FormatChange(std::optional<double> change) {
  if (!change) return "";
  if (*change == 0) return "=";
  if (*change >= 9) return absl::StrFormat("%.0fx", *change + 1);
  return absl::StrFormat("%+.1f%%", *change * 100);
}

std::string ChangeOf(const DiffRow& row) {
  if (!row.present[kBase]) return "new";
  if (!row.present[kNew]) return "gone";
  return row.change ? FormatChange(row.change) : "from 0";
}

bool IsEstimate(const Diff& diff, const DiffRow& row, Side side) {
  // Samples only divide the whole among functions.
  if (row.function == kNoFunction) return false;
  if (diff.metric == Metric::kCalls) return row.costs[side].share.estimated;
  return IsTime(diff.metric) && IsEstimated(diff.mode, row.costs[side], /*self=*/false);
}

std::string MarkedValue(const Diff& diff, const DiffRow& row, Side side) {
  return (IsEstimate(diff, row, side) ? "~" : "") +
         FormatMetric(diff.metric, diff.Value(row, side));
}

std::string Movement(const Diff& diff, const DiffRow& row) {
  return absl::StrCat(MarkedValue(diff, row, kBase), " -> ", MarkedValue(diff, row, kNew), " (",
                      ChangeOf(row), ")");
}

std::string Summary(const Diff& diff) {
  const std::string runs = diff.runs == Sides<size_t>{1, 1}
                               ? "one run a side"
                               : absl::StrCat("medians of ", diff.runs[kBase], " base and ",
                                              diff.runs[kNew], " new runs");
  return absl::StrCat("All ", MetricTitle(diff.metric), ": ", Movement(diff, diff.whole), ", ",
                      runs);
}

std::string Reason(const Diff& diff, const DiffRow& row, Quote quote) {
  const bool rose = diff.Delta(row) > 0;
  const char* often = rose ? " more often" : " less often";
  const bool of_allocations = IsOfAllocations(diff.metric);
  const char* allocate = rose ? " allocate more" : " allocate less";
  const char* longer = rose ? " take longer" : " take less time";
  const char* take = of_allocations ? allocate : longer;
  if (row.cause == DiffCause::kNone) return "";
  if (row.cause == DiffCause::kOwnCode) return ", in its own code";
  const char* amount = rose ? " more time" : " less time";
  if (row.other == kNoFunction) {
    if (!diff.has.calls) return "";
    return absl::StrCat(": its outermost calls", row.cause == DiffCause::kCallerCost ? take
                                                 : rose                              ? " are more"
                                                        : " are fewer");
  }
  const std::string other = quote(diff.functions[row.other].label);
  if (of_allocations && row.cause == DiffCause::kTimeInCallee)
    return absl::StrCat(": its calls of ", other, allocate);
  if (of_allocations && row.cause == DiffCause::kTimeForCaller)
    return absl::StrCat(": its calls from ", other, allocate);
  switch (row.cause) {
    case DiffCause::kCallCount:
      return absl::StrCat(": it calls ", other, often);
    case DiffCause::kCallCost:
      return absl::StrCat(": its calls of ", other, take);
    case DiffCause::kCallerCount:
      return absl::StrCat(": ", other, " calls it", often);
    case DiffCause::kCallerCost:
      return absl::StrCat(": its calls from ", other, take);
    case DiffCause::kTimeInCallee:
      return absl::StrCat(": it spends", amount, " in ", other);
    case DiffCause::kTimeForCaller:
      return absl::StrCat(": ", other, " spends", amount, " in it");
    default:
      return ", mostly under " + other;
  }
}

// One line for each function where a change starts.
std::vector<std::string> Findings(const Diff& diff, Quote quote) {
  const auto count = static_cast<size_t>(std::ranges::count_if(diff.rows, &DiffRow::origin));
  std::vector<std::string> lines;
  for (const DiffRow& row : std::span(diff.rows).first(std::min(count, kMaxFindings))) {
    lines.push_back(absl::StrCat(quote(diff.functions[row.function].label), " ",
                                 Movement(diff, row), Reason(diff, row, quote)));
  }
  if (count > lines.size()) lines.push_back(absl::StrCat("and ", count - lines.size(), " more"));
  if (count > 0 && !diff.has.calls && !IsOfAllocations(diff.metric)) {
    lines.emplace_back("Samples do not tell the number of calls from the time of each.");
  }
  return lines;
}

std::string Verdict(const Diff& diff) {
  if (diff.Undecided()) return absl::StrCat("No verdict: ", absl::StrJoin(diff.doubts, "; "), ".");
  if (diff.fail_over) {
    const std::string limit = absl::StrFormat("%g%%", *diff.fail_over * 100);
    return diff.regressed ? absl::StrCat("Regression: a rise of over ", limit, " in ",
                                         MetricTitle(diff.metric), ".")
                          : absl::StrCat("No regression of over ", limit, ".");
  }
  if (diff.whole.changed || std::ranges::any_of(diff.rows, &DiffRow::changed)) return "";
  return diff.whole.significant ? "No significant change." : "No large change.";
}

TitledCells CellsOf(const Diff& diff, const DiffRow& row, bool wide) {
  const auto value = [&](Side side) {
    return row.present[side] ? MarkedValue(diff, row, side) : "";
  };
  TitledCells cells = {{"base", value(kBase)}, {"new", value(kNew)}, {"change", ChangeOf(row)}};
  if (diff.whole.noise && wide) {
    cells.emplace_back("noise", row.change && row.noise ? FormatPercent(*row.noise) : "");
  }
  for (const Metric metric : kComparedMetrics) {
    // Beside allocations, noisy times would only distract.
    if (!HasMetric(diff.has, metric) || (IsTime(metric) && IsOfAllocations(diff.metric)) ||
        (IsBytes(metric) && !IsOfAllocations(diff.metric))) {
      continue;
    }
    const std::string name = IsBytes(metric)           ? "bytes"
                             : IsOfAllocations(metric) ? "allocs"
                                                       : MetricName(metric);
    if (metric != diff.metric) cells.emplace_back(name, FormatChange(TotalChange(row, metric)));
    if (metric != Metric::kCalls && diff.has.calls &&
        ((wide && IsTime(metric)) || metric == diff.metric)) {
      cells.emplace_back(name + "/call", FormatChange(PerCallChange(row, metric)));
    }
  }
  return cells;
}

const char* MarkOf(const DiffRow& row) {
  if (row.origin) return row.regression ? "!" : "*";
  if (row.undecided) return "?";
  return row.changed ? "." : "";
}

std::string Legend(const Diff& diff, Quote quote) {
  std::vector<std::string> notes;
  const auto explain = [&](absl::string_view mark, const char* meaning) {
    if (std::ranges::any_of(diff.rows, [&](const DiffRow& row) { return MarkOf(row) == mark; })) {
      notes.push_back(absl::StrCat(quote(mark), " ", meaning));
    }
  };
  explain("!", "a regression starts here");
  explain("*", "a change starts here");
  explain("?", "too noisy to tell");
  explain(".", "follows from another");
  const auto has_estimate = [&](const DiffRow& row) {
    return IsEstimate(diff, row, kBase) || IsEstimate(diff, row, kNew);
  };
  if (std::ranges::any_of(diff.rows, has_estimate))
    notes.push_back(quote("~") + " estimated from samples");
  return notes.empty() ? "" : absl::StrJoin(notes, "   ") + "\n";
}

std::span<const DiffRow> ShownRows(const Diff& diff, size_t limit) {
  return std::span(diff.rows).first(std::min(limit, diff.rows.size()));
}

}  // namespace

std::string DiffText(const Diff& diff, size_t limit, const TextStyle& style) {
  const bool wide = style.width >= kWidthForWholeDiff;
  std::vector<Column> columns;
  for (const auto& [title, cell] : CellsOf(diff, diff.whole, wide)) columns.push_back({title});
  columns.push_back({""});
  columns.push_back({"function", Align::kLeft});
  TextTable table(std::move(columns));
  for (const DiffRow& row : ShownRows(diff, limit)) {
    std::vector<std::string> cells;
    for (const auto& [title, cell] : CellsOf(diff, row, wide)) cells.push_back(cell);
    cells.emplace_back(MarkOf(row));
    cells.push_back(diff.functions[row.function].label);
    const Emphasis usual = row.changed ? Emphasis::kNone : Emphasis::kDim;
    table.AddRow(std::move(cells), row.origin ? Emphasis::kBold : usual);
  }

  std::string text = absl::StrCat(style.Bold(Summary(diff)), "\n\n", table.Render(style),
                                  MoreRowsNote(diff.rows.size() - table.size(), "function", style),
                                  style.Dim(Legend(diff, Printable)));
  const std::vector<std::string> findings = Findings(diff, Printable);
  if (!findings.empty()) {
    absl::StrAppend(&text, "\nWhere changes start:\n  ", absl::StrJoin(findings, "\n  "), "\n");
  }
  if (const std::string verdict = Verdict(diff); !verdict.empty()) {
    absl::StrAppend(&text, "\n",
                    diff.regressed || diff.Undecided() ? style.Alert(verdict) : verdict, "\n");
  }
  return text;
}

std::string DiffMarkdown(const Diff& diff, size_t limit) {
  const std::string verdict = Verdict(diff);
  std::string text =
      absl::StrCat(verdict.empty() ? "" : "**" + verdict + "**\n\n", Summary(diff), ".\n\n");
  const std::vector<std::string> findings = Findings(diff, CodeSpan);
  if (!findings.empty()) {
    absl::StrAppend(&text, "Where changes start:\n\n- ", absl::StrJoin(findings, "\n- "), "\n\n");
  }
  std::string rule = "|:-:|:--|";
  text += "| | function |";
  for (const auto& [title, cell] : CellsOf(diff, diff.whole, true)) {
    absl::StrAppend(&text, " ", title, " |");
    rule += "--:|";
  }
  absl::StrAppend(&text, "\n", rule, "\n");
  const std::span<const DiffRow> rows = ShownRows(diff, limit);
  for (const DiffRow& row : rows) {
    // A table is split at its bars before code spans are read.
    absl::StrAppend(
        &text, "| ", MarkOf(row), " | ",
        absl::StrReplaceAll(CodeSpan(diff.functions[row.function].label), {{"|", "\\|"}}), " |");
    for (const auto& [title, cell] : CellsOf(diff, row, true)) {
      absl::StrAppend(&text, " ", cell, " |");
    }
    text += "\n";
  }
  if (rows.size() < diff.rows.size()) {
    absl::StrAppend(&text, "\n", FormatCount(diff.rows.size() - rows.size(), "more function"),
                    " with smaller changes.\n");
  }
  if (const std::string legend = Legend(diff, CodeSpan); !legend.empty()) text += "\n" + legend;
  for (const Warning& warning : diff.warnings.all()) {
    absl::StrAppend(&text, "\nWarning: ", CodeSpan(warning.message), "\n");
  }
  return text;
}

}  // namespace callspan
