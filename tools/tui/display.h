// SPDX-License-Identifier: Apache-2.0
// The terminal as a grid of cells and a source of keys. Only its source file knows of ncurses.
#ifndef CALLSPAN_TOOLS_TUI_DISPLAY_H_
#define CALLSPAN_TOOLS_TUI_DISPLAY_H_

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace callspan::tui {

// A key is one of these, or a character's code point.
enum Key : int {
  kKeyNone = 0x110000,
  kKeyUp,
  kKeyDown,
  kKeyLeft,
  kKeyRight,
  kKeyPageUp,
  kKeyPageDown,
  kKeyHome,
  kKeyEnd,
  kKeyEnter,
  kKeyEscape,
  kKeyBackspace,
  kKeyTab,
  kKeyBackTab,
  kKeyResize,
  kKeyHangUp,  // The terminal is gone.
};

enum class Paint { kPlain, kBold, kDim, kAlert, kSelected, kTitles, kMatchingBox, kFirstBox };
// The paints from kFirstBox on, which tell the boxes of a flame graph apart.
inline constexpr size_t kBoxPaints = 5;

class Display {
 public:
  // Takes over the terminal until it is destroyed.
  static absl::StatusOr<std::unique_ptr<Display>> Open();
  Display(const Display&) = delete;
  ~Display();

  size_t rows() const;
  size_t width() const;

  void Clear();
  // `text` is Printable. It is cut or padded to `width` columns; what is off the screen is dropped.
  void Put(size_t row, size_t column, size_t width, const std::string& text, Paint paint);
  void Show();

  // kKeyNone if none comes in time.
  int ReadKey(std::chrono::milliseconds timeout);

 private:
  struct Curses;

  explicit Display(std::unique_ptr<Curses> curses);

  std::unique_ptr<Curses> curses_;
};

// Some whole rows of the display.
class Pane {
 public:
  Pane(Display& display, size_t top, size_t rows) : display_(display), top_(top), rows_(rows) {}

  size_t rows() const { return rows_; }
  size_t width() const { return display_.width(); }

  void Put(size_t row, size_t column, size_t width, const std::string& text, Paint paint) const {
    if (row < rows_) display_.Put(top_ + row, column, width, text, paint);
  }
  void Line(size_t row, const std::string& text, Paint paint = Paint::kPlain) const {
    Put(row, 0, width(), text, paint);
  }
  // Without its first rows.
  Pane Below(size_t rows) const { return {display_, top_ + rows, rows < rows_ ? rows_ - rows : 0}; }

 private:
  Display& display_;
  size_t top_;
  size_t rows_;
};

// For a byte of UTF-8.
inline bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

// The UTF-8 of a key that is a printable character; else empty.
std::string TextOfKey(int key);

}  // namespace callspan::tui

#endif  // CALLSPAN_TOOLS_TUI_DISPLAY_H_
