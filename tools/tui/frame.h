// SPDX-License-Identifier: Apache-2.0
// What is drawn around every screen, and the menu that may cover it.
#ifndef CALLSPAN_TOOLS_TUI_FRAME_H_
#define CALLSPAN_TOOLS_TUI_FRAME_H_

#include <span>
#include <string>

#include "tools/tui/list_cursor.h"
#include "tools/tui/screen.h"

namespace callspan::tui {

struct FrameText {
  std::string headline;
  std::string thread;  // The one that is chosen, if any.
  std::span<const std::string> tabs;
  size_t current_tab;
  std::string detail;
  std::string footer;
  Paint footer_paint;
  bool working;
};

// Returns what is left for the screen.
Pane DrawFrame(Display& display, const FrameText& text);

void DrawMenu(const Pane& pane, const Menu& menu, ListCursor& cursor);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_FRAME_H_
