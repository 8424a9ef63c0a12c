// SPDX-License-Identifier: Apache-2.0
#include "tools/report/line_report.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"
#include "tools/base/units.h"
#include "tools/report/cost_columns.h"
#include "tools/report/json_fields.h"
#include "tools/totals/line_costs.h"

namespace callspan {
namespace {

// Annotated source shows this many lines around those with costs, and whole gaps up to a limit.
constexpr uint32_t kContextLines = 2;
constexpr uint32_t kLongestShownGap = 30;
// Below this width the list of lines leaves out the last of the costs, the one with callees.
constexpr size_t kWidthOfAllCosts = 110;

// Loads each file once.
class SourceTexts {
 public:
  SourceTexts(Profile& profile, const SourceMap& map) : profile_(profile), map_(map) {}

  const SourceText& File(const std::string& path) {
    const auto [file, added] = files_.try_emplace(path);
    if (!added) return file->second;
    const auto stamp = profile_.source_stamps.find(path);
    const SourceText& text = file->second = LoadSource(
        path, stamp != profile_.source_stamps.end() ? stamp->second : SourceStamp(), map_);
    if (text.state == SourceText::State::kMissing) {
      profile_.warnings.Add(WarningCode::kSourceMissing,
                            absl::StrCat("the source file ", text.path,
                                         " is missing: --source-map OLD=NEW says where it is"));
    } else if (text.state == SourceText::State::kChanged) {
      profile_.warnings.Add(
          WarningCode::kSourceChanged,
          absl::StrCat("the source file ", text.path,
                       " has changed since it was compiled, so it is not shown: build and record "
                       "again, or give the old version with --source-map OLD=NEW"));
    }
    return text;
  }

  std::optional<std::string> Line(const std::string& path, uint32_t line) {
    if (path.empty()) return std::nullopt;
    const std::vector<std::string>& lines = File(path).lines;
    if (line == 0 || line > lines.size()) return std::nullopt;
    return lines[line - 1];
  }

  // The line, or why it is not known.
  std::string Shown(const std::string& path, uint32_t line) {
    if (const std::optional<std::string> text = Line(path, line)) {
      return absl::StrReplaceAll(*text, {{"\t", "    "}});
    }
    if (path.empty()) return "(no source)";
    return File(path).state == SourceText::State::kMissing ? "(source missing)"
                                                           : "(source changed)";
  }

 private:
  Profile& profile_;
  const SourceMap& map_;
  std::map<std::string, SourceText> files_;
};

std::string ThreadName(const Profile& profile, const LineCost& row) {
  const Thread& thread = profile.threads[row.thread];
  return absl::StrCat("[thread ", thread.name, " ", thread.tid, "]");
}

std::vector<Column> CostTitles(const Profile& profile) {
  if (profile.mode == format::Mode::kSample) return {{"samples"}, {"%"}, {"with callees"}};
  return {{"hits"}, {"self"}, {"%"}, {"with callees"}};
}

std::vector<std::string> CostCells(const Profile& profile, uint32_t group, const Costs& costs) {
  const Figures& has = profile.has;
  const uint64_t whole_ns = has.TimeNs(profile.groups[group].costs.total);
  const std::string share = FormatPercent(Fraction(has.TimeNs(costs.self), whole_ns));
  if (profile.mode == format::Mode::kSample) {
    return {FormatSamples(profile, costs.self.samples), share,
            FormatSamples(profile, costs.total.samples)};
  }
  return {FormatCount(costs.calls), FormatDuration(has.TimeNs(costs.self)), share,
          FormatDuration(has.TimeNs(costs.total))};
}

std::string ListingText(const Profile& profile, const FunctionLines& listing, SourceTexts& sources,
                        const TextStyle& style) {
  std::vector<Column> columns = CostTitles(profile);
  const std::vector<std::string> blank(columns.size());
  columns.insert(columns.end(), {{"line"}, {"source", Align::kLeft, ShortenEnd}});
  TextTable table(std::move(columns));
  const auto add = [&](std::vector<std::string> cells, uint32_t line, Emphasis emphasis) {
    cells.insert(cells.end(), {absl::StrCat(line), sources.Shown(listing.file, line)});
    table.AddRow(std::move(cells), emphasis);
  };
  const size_t line_count = sources.File(listing.file).lines.size();
  const auto add_plain = [&](uint64_t from, uint64_t to) {
    for (uint64_t line = std::max<uint64_t>(from, 1); line < to && line <= line_count; ++line) {
      add(blank, static_cast<uint32_t>(line), Emphasis::kDim);
    }
  };
  const Function& function = profile.functions[listing.function];
  const uint32_t first = listing.lines.begin()->first;
  const bool starts_here = function.file == listing.file && function.line - 1 < first;
  uint64_t next = starts_here ? function.line : first - std::min(first, kContextLines);
  for (const auto& [line, costs] : listing.lines) {
    if (line - next > kLongestShownGap && line_count != 0) {
      add_plain(next, next + kContextLines);
      table.AddLine("...", Emphasis::kDim);
      next = line - kContextLines;
    }
    add_plain(next, line);
    add(CostCells(profile, listing.group, costs), line, Emphasis::kNone);
    next = line + uint64_t{1};
  }
  add_plain(next, next + kContextLines);
  const std::string& thread = profile.groups[listing.group].name;
  return absl::StrCat("\n", style.Bold(Printable(function.label)), " in ", Printable(listing.file),
                      thread.empty() ? "" : ", thread ", Printable(thread), "\n",
                      table.Render(style));
}

std::vector<std::string> HotLineCells(const Profile& profile, uint32_t group, const LineCost& row,
                                      size_t cost_columns, SourceTexts& sources) {
  const bool is_thread = row.function == kNoFunction;
  std::vector<std::string> cells = CostCells(profile, group, row.costs);
  cells.resize(cost_columns);
  cells.push_back(is_thread ? "-" : absl::StrCat(BaseName(row.file), ":", row.line));
  cells.push_back(is_thread ? ThreadName(profile, row) : profile.functions[row.function].name);
  cells.emplace_back(absl::StripAsciiWhitespace(sources.Shown(row.file, row.line)));
  return cells;
}

void WriteLine(const Profile& profile, uint32_t group, const LineCost& row, SourceTexts& sources,
               JsonWriter& json) {
  const bool is_line = row.function != kNoFunction;
  json.BeginObject().FieldIf(is_line, "file", row.file).FieldIf(is_line, "line", row.line);
  json.Field("function", is_line ? profile.functions[row.function].name : ThreadName(profile, row));
  json.FieldIf(is_line, "function_id", uint32_t{row.function});
  if (!is_line && profile.split == Split::kNone) {
    json.Field("thread", profile.threads[row.thread].tid);
  }
  WriteGroup(profile, group, json);
  json.FieldIf(profile.has.calls, "hits", row.costs.calls);
  WriteTimes(profile.has, row.costs, json);
  json.Field("source", sources.Line(row.file, row.line)).EndObject();
}

// Inlined library code says little until it is charged to the line that uses it.
std::string SystemHeadersNote(const Profile& profile, const TextStyle& style) {
  constexpr double kShareWorthNote = 0.25;
  uint64_t ns = 0;
  for (const Statement& statement : profile.statements) {
    if (statement.file.starts_with("/usr/")) ns += profile.has.TimeNs(statement.costs.self);
  }
  if (Fraction(ns, profile.has.TimeNs(profile.costs.total)) < kShareWorthNote) return "";
  return style.Dim("--exclude='file:/usr/*' charges the system's headers to your own lines") + "\n";
}

constexpr char kNoDebugInformation[] =
    "No sample is in code that has lines: build the program with -g.\n";

}  // namespace

std::string HottestLinesText(Profile& profile, const LineOptions& options, const TextStyle& style) {
  std::vector<Column> columns = CostTitles(profile);
  if (style.width < kWidthOfAllCosts) columns.pop_back();
  const size_t cost_columns = columns.size();
  columns.insert(
      columns.end(),
      {{"line", Align::kLeft}, {"function", Align::kLeft}, {"source", Align::kLeft, ShortenEnd}});
  TextTable table(std::move(columns));
  SourceTexts sources(profile, options.source_map);
  size_t hidden = 0;
  for (uint32_t group = 0; group < profile.groups.size(); ++group) {
    const std::vector<LineCost> rows = ChooseLineRows(profile, group, options.choice);
    if (!rows.empty()) AddGroupHeading(profile, group, table);
    const size_t shown = std::min(rows.size(), options.limit);
    for (const LineCost& row : std::span(rows).first(shown)) {
      table.AddRow(HotLineCells(profile, group, row, cost_columns, sources));
    }
    hidden += rows.size() - shown;
  }
  const std::string headline = Headline(profile, style) + "\n";
  if (table.size() == 0) return headline + NothingToShow(profile);
  return headline + table.Render(style) + MoreRowsNote(hidden, "line", style) +
         (profile.statements.empty() ? kNoDebugInformation : SystemHeadersNote(profile, style));
}

std::string AnnotatedSourceText(Profile& profile, const LineOptions& options,
                                const TextStyle& style) {
  SourceTexts sources(profile, options.source_map);
  std::string text;
  size_t hidden = 0;
  for (uint32_t group = 0; group < profile.groups.size(); ++group) {
    const std::vector<FunctionLines> listings = ChooseFunctionLines(profile, group, options.choice);
    const size_t shown = std::min(listings.size(), options.limit);
    for (const FunctionLines& listing : std::span(listings).first(shown)) {
      text += ListingText(profile, listing, sources, style);
    }
    hidden += listings.size() - shown;
  }
  if (text.empty()) {
    text = profile.mode == format::Mode::kSample
               ? "\nNo sample is on a line of that function: build it with -g.\n"
               : "\nNo statement probe ran in that function: build it with --callspan-lines.\n";
  }
  return Headline(profile, style) + text + MoreRowsNote(hidden, "function", style);
}

void WriteLines(Profile& profile, const LineOptions& options, JsonWriter& json) {
  SourceTexts sources(profile, options.source_map);
  json.Field("call_sites", options.choice.call_sites).Key("lines").BeginArray();
  for (uint32_t group = 0; group < profile.groups.size(); ++group) {
    const std::vector<LineCost> rows = ChooseLineRows(profile, group, options.choice);
    for (const LineCost& row : std::span(rows).first(std::min(rows.size(), options.limit))) {
      WriteLine(profile, group, row, sources, json);
    }
  }
  json.EndArray();
}

}  // namespace callspan
