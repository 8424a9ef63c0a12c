// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/list_cursor.h"

#include <algorithm>
#include <cstring>

#include "tools/base/arithmetic.h"
#include "tools/tui/display.h"

namespace callspan::tui {

void ListCursor::Select(size_t row) {
  selected_ = row;
  jumped_ = true;
}

bool ListCursor::OnKey(int key, size_t count) {
  const size_t step = key == kKeyPageUp || key == kKeyPageDown ? height_ : 1;
  if (key == kKeyUp || key == 'k' || key == kKeyPageUp) {
    selected_ = Excess(selected_, step);
  } else if (key == kKeyDown || key == 'j' || key == kKeyPageDown) {
    selected_ += step;
  } else if (key == kKeyHome || key == 'g' || key == kKeyEnd || key == 'G') {
    selected_ = key == kKeyHome || key == 'g' ? 0 : count;
  } else {
    return false;
  }
  if (step > 1) top_ = key == kKeyPageUp ? Excess(top_, step) : top_ + step;
  selected_ = std::min(selected_, Excess(count, 1));
  return true;
}

bool ListCursor::Find(size_t count, bool forward, absl::FunctionRef<bool(size_t)> matches) {
  for (size_t step = 1; step <= count; ++step) {
    const size_t row = (selected_ + (forward ? step : count - step)) % count;
    if (!matches(row)) continue;
    Select(row);
    return true;
  }
  return false;
}

void ListCursor::Fit(size_t count, size_t height) {
  height_ = std::max<size_t>(height, 1);
  selected_ = std::min(selected_, Excess(count, 1));
  if (jumped_ && (selected_ < top_ || selected_ >= top_ + height_))
    top_ = Excess(selected_, height_ / 2);
  jumped_ = false;
  top_ = std::clamp(top_, Excess(selected_ + 1, height_), selected_);
  top_ = std::min(top_, Excess(count, height_));
  end_ = std::min(count, top_ + height_);
}

bool MatchesSearch(const std::string& text, const std::string& wanted) {
  return !wanted.empty() && strcasestr(text.c_str(), wanted.c_str()) != nullptr;
}

}  // namespace callspan::tui
