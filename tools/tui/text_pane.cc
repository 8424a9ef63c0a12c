// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/text_pane.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/base/arithmetic.h"
#include "tools/tui/list_cursor.h"

namespace callspan::tui {
namespace {

constexpr std::pair<const char*, Paint> kStyleCodes[] = {{"\x1b[1m", Paint::kBold},
                                                         {"\x1b[2m", Paint::kDim},
                                                         {"\x1b[33m", Paint::kAlert},
                                                         {"\x1b[0m", Paint::kPlain}};

PaintedLine WithoutCodes(absl::string_view styled) {
  PaintedLine line = {std::string(styled), Paint::kPlain};
  for (const auto& [code, paint] : kStyleCodes) {
    if (absl::StartsWith(styled, code)) line.paint = paint;
    absl::StrReplaceAll({{code, ""}}, &line.text);
  }
  return line;
}

}  // namespace

std::vector<PaintedLine> WrappedLines(const std::string& text, size_t width) {
  std::vector<PaintedLine> lines;
  for (const absl::string_view styled : absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    const PaintedLine whole = WithoutCodes(styled);
    lines.push_back({"", whole.paint});
    size_t used = 0;
    bool first = true;
    for (const absl::string_view word : absl::StrSplit(whole.text, ' ')) {
      const size_t word_width = DisplayWidth(word);
      const char* gap = std::exchange(first, false) ? "" : " ";
      if (used + 1 + word_width > width && used != 0 && !word.empty()) {
        lines.push_back({"", whole.paint});
        used = 0;
        gap = "";
      }
      absl::StrAppend(&lines.back().text, gap, word);
      used += word_width + (*gap == ' ' ? 1 : 0);
    }
  }
  return lines;
}

void DrawNote(const Pane& pane, const std::string& text) {
  size_t row = 1;
  for (const PaintedLine& line : WrappedLines(text, pane.width()))
    pane.Line(row++, line.text, line.paint);
}

void TextPane::SetText(Render render) {
  render_ = std::move(render);
  width_ = 0;
}

void TextPane::Draw(const Pane& pane, const std::string& search) {
  if (render_ == nullptr) return;
  if (std::exchange(width_, pane.width()) != pane.width()) {
    lines_ = WrappedLines(render_({.width = width_, .color = true}), width_);
  }
  height_ = std::max<size_t>(pane.rows(), 1);
  top_ = std::min(top_, Excess(lines_.size(), height_));
  for (size_t row = 0; row < height_ && top_ + row < lines_.size(); ++row) {
    const PaintedLine& line = lines_[top_ + row];
    pane.Line(row, line.text, MatchesSearch(line.text, search) ? Paint::kSelected : line.paint);
  }
}

// The cursor's rows are the places at which the text can start.
bool TextPane::OnKey(int key) {
  const size_t places = Excess(lines_.size(), height_) + 1;
  ListCursor cursor;
  cursor.Select(top_);
  cursor.Fit(places, height_);
  if (!cursor.OnKey(key == ' ' ? kKeyPageDown : key, places)) return false;
  top_ = cursor.selected();
  return true;
}

bool TextPane::Find(const std::string& search, bool forward) {
  ListCursor cursor;
  cursor.Select(top_);
  const bool found = cursor.Find(
      lines_.size(), forward, [&](size_t row) { return MatchesSearch(lines_[row].text, search); });
  top_ = cursor.selected();
  return found;
}

}  // namespace callspan::tui
