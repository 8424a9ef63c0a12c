// SPDX-License-Identifier: Apache-2.0
// The selected row of a list, and the part of the list that is in view.
#ifndef CALLSPAN_TOOLS_TUI_LIST_CURSOR_H_
#define CALLSPAN_TOOLS_TUI_LIST_CURSOR_H_

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"

namespace callspan::tui {

class ListCursor {
 public:
  size_t selected() const { return selected_; }
  // The rows in view, as of the last Fit.
  size_t begin() const { return top_; }
  size_t end() const { return end_; }

  // A row that is out of view comes to the middle.
  void Select(size_t row);
  // Returns whether the key is one that moves.
  bool OnKey(int key, size_t count);
  // Selects the next row that matches, going round the end. Returns whether there is one.
  bool Find(size_t count, bool forward, absl::FunctionRef<bool(size_t row)> matches);

  // Before drawing `count` rows in a pane of `height`.
  void Fit(size_t count, size_t height);

 private:
  size_t selected_ = 0;
  size_t top_ = 0;
  size_t end_ = 0;
  size_t height_ = 1;
  bool jumped_ = false;
};

// Whether the text has `wanted`, in any letter case. Nothing has an empty one.
bool MatchesSearch(const std::string& text, const std::string& wanted);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_LIST_CURSOR_H_
