// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/frame.h"

#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"
#include "tools/base/text.h"

namespace callspan::tui {
namespace {

constexpr size_t kRowsAbove = 2;
constexpr size_t kRowsBelow = 2;

void PutAtRight(const Pane& pane, size_t row, const std::string& text) {
  const size_t width = DisplayWidth(text);
  pane.Put(row, Excess(pane.width(), width), width, text, Paint::kAlert);
}

// Where the titles do not fit, only the current tab has one.
void DrawTabs(const Pane& pane, std::span<const std::string> tabs, size_t current) {
  size_t needed = 0;
  for (const std::string& title : tabs) needed += title.size() + sizeof(" 1  ") - 1;
  size_t column = 0;
  for (size_t i = 0; i < tabs.size(); ++i) {
    const bool titled = needed <= pane.width() || i == current;
    const std::string text = absl::StrCat(" ", i + 1, " ", titled ? tabs[i] + " " : "");
    pane.Put(0, column, text.size(), text, i == current ? Paint::kSelected : Paint::kPlain);
    column += text.size();
  }
}

}  // namespace

Pane DrawFrame(Display& display, const FrameText& text) {
  const Pane whole(display, 0, display.rows());
  const std::string thread = text.thread.empty() ? "" : " thread " + text.thread;
  // The headline's end says whether the program is still running.
  whole.Line(0, ShortenMiddle(text.headline, Excess(whole.width(), DisplayWidth(thread))),
             Paint::kBold);
  PutAtRight(whole, 0, thread);
  DrawTabs(whole.Below(1), text.tabs, text.current_tab);
  const size_t body_rows = Excess(display.rows(), kRowsAbove + kRowsBelow);
  const Pane bottom = whole.Below(kRowsAbove + body_rows);
  bottom.Line(0, ShortenEnd(text.detail, whole.width()), Paint::kDim);
  bottom.Line(1, text.footer, text.footer_paint);
  if (text.working) PutAtRight(bottom, 1, " working...");
  return {display, kRowsAbove, body_rows};
}

void DrawMenu(const Pane& pane, const Menu& menu, ListCursor& cursor) {
  pane.Line(0, menu.title, Paint::kTitles);
  cursor.Fit(menu.items.size(), pane.Below(1).rows());
  for (size_t i = cursor.begin(); i < cursor.end(); ++i) {
    pane.Line(1 + i - cursor.begin(), (i == menu.current ? "* " : "  ") + menu.items[i],
              i == cursor.selected() ? Paint::kSelected : Paint::kPlain);
  }
}

}  // namespace callspan::tui
