// SPDX-License-Identifier: Apache-2.0
// Text for people: aligned columns that fit the terminal.
#ifndef CALLSPAN_TOOLS_REPORT_TEXT_TABLE_H_
#define CALLSPAN_TOOLS_REPORT_TEXT_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/base/text.h"

namespace callspan {

inline constexpr size_t kNoLimit = SIZE_MAX;

struct TextStyle {
  size_t width = kNoLimit;
  bool color = false;

  // The text as it is, unless `color` is set.
  std::string Bold(const std::string& text) const;
  std::string Dim(const std::string& text) const;
  std::string Alert(const std::string& text) const;
};

enum class Align { kRight, kLeft };
enum class Emphasis { kNone, kBold, kDim };

struct Column {
  std::string title;
  Align align = Align::kRight;
  std::string (*shorten)(absl::string_view, size_t width) = ShortenName;
};

class TextTable {
 public:
  explicit TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {}

  // Cells may hold any bytes. `indent` goes before the last one, and is never shortened.
  void AddRow(std::vector<std::string> cells, Emphasis emphasis = Emphasis::kNone,
              std::string indent = "");
  // The last cell of the latest row is not shortened, and may run past the table's width.
  void KeepWhole() { rows_.back().is_whole = true; }
  // A line across the table, such as a heading; it may be empty.
  void AddLine(const std::string& text, Emphasis emphasis = Emphasis::kNone);

  size_t size() const { return rows_.size(); }

  // If it is too wide, cells of the widest left-aligned column are shortened.
  std::string Render(const TextStyle& style) const;

 private:
  struct Row {
    std::vector<std::string> cells;
    Emphasis emphasis;
    std::string indent;
    bool is_line;
    bool is_whole = false;
  };

  std::vector<size_t> Widths(size_t available) const;
  std::string RenderCells(const Row& row, const std::vector<size_t>& widths) const;

  std::vector<Column> columns_;
  std::vector<Row> rows_;
};

// "12 more functions: --limit=all shows them\n", or nothing if `hidden` is zero.
std::string MoreRowsNote(size_t hidden, const std::string& noun, const TextStyle& style);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_TEXT_TABLE_H_
