// SPDX-License-Identifier: Apache-2.0
// The text of a command on the screen: wrapped, with its emphasis, and scrolled by keys.
#ifndef CALLSPAN_TOOLS_TUI_TEXT_PANE_H_
#define CALLSPAN_TOOLS_TUI_TEXT_PANE_H_

#include <functional>
#include <string>
#include <vector>

#include "tools/report/text_table.h"
#include "tools/tui/display.h"

namespace callspan::tui {

struct PaintedLine {
  std::string text;
  Paint paint;
};

// A line that starts with a colour of TextStyle has it throughout.
std::vector<PaintedLine> WrappedLines(const std::string& text, size_t width);

// For a screen that has only something to say.
void DrawNote(const Pane& pane, const std::string& text);

class TextPane {
 public:
  using Render = std::function<std::string(const TextStyle&)>;

  // `render` is called again when the width changes. The place in the text is kept.
  void SetText(Render render);

  void Draw(const Pane& pane, const std::string& search);
  bool OnKey(int key);
  bool Find(const std::string& search, bool forward);

 private:
  Render render_;
  size_t width_ = 0;  // Of lines_.
  std::vector<PaintedLine> lines_;
  size_t top_ = 0;
  size_t height_ = 1;
};

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_TEXT_PANE_H_
