// SPDX-License-Identifier: Apache-2.0
#include "tools/report/text_table.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/ascii.h"
#include "tools/base/text.h"
#include "tools/base/units.h"

namespace callspan {
namespace {

constexpr size_t kGap = 2;
// A narrower column would say too little; the line wraps instead.
constexpr size_t kLeastShortenedWidth = 16;

std::string Colored(const TextStyle& style, const char* code, const std::string& text) {
  return style.color ? "\x1b[" + (code + ("m" + text)) + "\x1b[0m" : text;
}

}  // namespace

std::string TextStyle::Bold(const std::string& text) const { return Colored(*this, "1", text); }
std::string TextStyle::Dim(const std::string& text) const { return Colored(*this, "2", text); }
std::string TextStyle::Alert(const std::string& text) const { return Colored(*this, "33", text); }

void TextTable::AddRow(std::vector<std::string> cells, Emphasis emphasis, std::string indent) {
  cells.resize(columns_.size());
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back({std::move(cells), emphasis, std::move(indent), false});
}

void TextTable::AddLine(const std::string& text, Emphasis emphasis) {
  rows_.push_back({{Printable(text)}, emphasis, "", true});
}

std::vector<size_t> TextTable::Widths(size_t available) const {
  std::vector<size_t> widths;
  std::vector<size_t> text_columns;
  for (size_t i = 0; i < columns_.size(); ++i) {
    size_t width = DisplayWidth(columns_[i].title);
    for (const Row& row : rows_) {
      if (row.is_line) continue;
      width = std::max(width, DisplayWidth(row.cells[i]) +
                                  (i + 1 == columns_.size() ? DisplayWidth(row.indent) : 0));
    }
    widths.push_back(width);
    if (columns_[i].align == Align::kLeft) text_columns.push_back(i);
  }
  size_t needed = std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1));
  for (; needed > available && !text_columns.empty(); --needed) {
    size_t& widest =
        widths[std::ranges::max(text_columns, {}, [&](size_t i) { return widths[i]; })];
    if (widest <= kLeastShortenedWidth) break;
    --widest;
  }
  return widths;
}

std::string TextTable::RenderCells(const Row& row, const std::vector<size_t>& widths) const {
  std::string line;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const std::string indent = i + 1 == columns_.size() ? row.indent : "";
    const size_t room = widths[i] - std::min(widths[i], DisplayWidth(indent));
    const bool is_whole = row.is_whole && i + 1 == columns_.size();
    const std::string cell =
        indent + columns_[i].shorten(row.cells[i],
                                     is_whole ? kNoLimit : std::max(room, kLeastShortenedWidth));
    const std::string padding(widths[i] - std::min(widths[i], DisplayWidth(cell)), ' ');
    line += (columns_[i].align == Align::kRight ? padding + cell : cell + padding);
    line.append(kGap, ' ');
  }
  absl::StripTrailingAsciiWhitespace(&line);
  return line;
}

std::string TextTable::Render(const TextStyle& style) const {
  const std::vector<size_t> widths = Widths(style.width);
  Row titles = {{}, Emphasis::kBold, "", false};
  for (const Column& column : columns_) titles.cells.push_back(column.title);
  std::string out = RenderCells(titles, widths);
  if (!out.empty()) out = style.Bold(out) + "\n";
  for (const Row& row : rows_) {
    std::string line = row.is_line ? row.cells[0] : RenderCells(row, widths);
    if (row.emphasis == Emphasis::kBold) line = style.Bold(line);
    if (row.emphasis == Emphasis::kDim) line = style.Dim(line);
    out += line + "\n";
  }
  return out;
}

std::string MoreRowsNote(size_t hidden, const std::string& noun, const TextStyle& style) {
  if (hidden == 0) return "";
  return style.Dim(FormatCount(hidden, "more " + noun) + ": --limit=all shows every row") + "\n";
}

}  // namespace callspan
