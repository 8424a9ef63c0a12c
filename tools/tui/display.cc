// SPDX-License-Identifier: Apache-2.0
#include "tools/tui/display.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <langinfo.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <iterator>
#include <utility>

#include "tools/base/errors.h"
#include "tools/base/text.h"

namespace callspan::tui {
namespace {

// How long an Escape waits for the rest of a key's sequence.
constexpr int kEscapeDelayMs = 25;

constexpr std::pair<wint_t, int> kFunctionKeys[] = {
    {KEY_UP, kKeyUp},        {KEY_DOWN, kKeyDown},
    {KEY_LEFT, kKeyLeft},    {KEY_RIGHT, kKeyRight},
    {KEY_PPAGE, kKeyPageUp}, {KEY_NPAGE, kKeyPageDown},
    {KEY_HOME, kKeyHome},    {KEY_END, kKeyEnd},
    {KEY_ENTER, kKeyEnter},  {KEY_BACKSPACE, kKeyBackspace},
    {KEY_BTAB, kKeyBackTab}, {KEY_RESIZE, kKeyResize},
    {KEY_F(1), '?'}};
constexpr std::pair<wint_t, int> kControlKeys[] = {{'\r', kKeyEnter},     {'\n', kKeyEnter},
                                                   {'\t', kKeyTab},       {'\x1b', kKeyEscape},
                                                   {'\b', kKeyBackspace}, {'\x7f', kKeyBackspace}};

// Backgrounds: warm ones of the 256-colour palette, and what eight colours allow.
constexpr short kWarmColors[kBoxPaints] = {209, 215, 221, 173, 179};
constexpr short kBasicColors[kBoxPaints] = {COLOR_YELLOW, COLOR_RED, COLOR_GREEN, COLOR_YELLOW,
                                            COLOR_MAGENTA};

short PairOf(Paint paint) { return static_cast<short>(paint); }

// Names are UTF-8 whatever the locale is, as in the other commands.
void UseUtf8() {
  std::setlocale(LC_CTYPE, "");
  if (absl::string_view(nl_langinfo(CODESET)) != "UTF-8") std::setlocale(LC_CTYPE, "C.UTF-8");
}

bool StartColors() {
  if (!has_colors() || !absl::NullSafeStringView(std::getenv("NO_COLOR")).empty()) return false;
  start_color();
  const short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
  init_pair(PairOf(Paint::kAlert), COLOR_YELLOW, background);
  init_pair(PairOf(Paint::kMatchingBox), COLOR_BLACK, COLOR_CYAN);
  for (size_t i = 0; i < kBoxPaints; ++i) {
    init_pair(static_cast<short>(PairOf(Paint::kFirstBox) + i), COLOR_BLACK,
              (COLORS >= 256 ? kWarmColors : kBasicColors)[i]);
  }
  return true;
}

attr_t AttributesOf(Paint paint, bool colors) {
  switch (paint) {
    case Paint::kPlain:
      return A_NORMAL;
    case Paint::kBold:
      return A_BOLD;
    case Paint::kDim:
      return A_DIM;
    case Paint::kSelected:
      return A_REVERSE;
    case Paint::kTitles:
      return A_BOLD | A_UNDERLINE;
    default:
      if (colors) return COLOR_PAIR(PairOf(paint));
      return paint >= Paint::kFirstBox ? A_UNDERLINE : A_BOLD;
  }
}

// Exactly `width` columns of the text.
std::wstring Fitted(absl::string_view text, size_t width) {
  std::wstring fitted;
  while (!text.empty()) {
    std::mbstate_t state = {};
    wchar_t character = 0;
    size_t size = std::mbrtowc(&character, text.data(), text.size(), &state);
    if (size == 0 || size > text.size()) size = 1;
    if (wcwidth(character) < 0 || character == 0) character = L'?';
    const auto columns = static_cast<size_t>(wcwidth(character));
    if (columns > width) break;
    width -= columns;
    fitted += character;
    text.remove_prefix(size);
  }
  return fitted.append(width, L' ');
}

int NextKey(WINDOW* window) {
  wint_t code = 0;
  const int kind = wget_wch(window, &code);
  if (kind == ERR) return kKeyNone;
  const auto find = [&](const auto& keys, int otherwise) {
    const auto found = std::ranges::find(keys, code, &std::pair<wint_t, int>::first);
    return found == std::end(keys) ? otherwise : found->second;
  };
  return kind == KEY_CODE_YES ? find(kFunctionKeys, 0) : find(kControlKeys, static_cast<int>(code));
}

}  // namespace

struct Display::Curses {
  SCREEN* screen;
  WINDOW* window;
  bool colors;
};

absl::StatusOr<std::unique_ptr<Display>> Display::Open() {
  UseUtf8();
  // LINES and COLUMNS would fix the size, and a resize be ignored.
  unsetenv("LINES");
  unsetenv("COLUMNS");
  SCREEN* const screen = newterm(nullptr, stdout, stdin);
  const auto unfit = [] {
    return Error("`tui` cannot draw on a terminal of type '",
                 Printable(absl::NullSafeStringView(std::getenv("TERM"))),
                 "': set TERM, for example to xterm-256color");
  };
  if (screen == nullptr) return unfit();
  std::unique_ptr<Display> display(
      new Display(std::make_unique<Curses>(Curses{screen, stdscr, StartColors()})));
  if (tigetstr("cup") == nullptr) return unfit();
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  set_escdelay(kEscapeDelayMs);
  return display;
}

Display::Display(std::unique_ptr<Curses> curses) : curses_(std::move(curses)) {}

Display::~Display() {
  endwin();
  delscreen(curses_->screen);
}

size_t Display::rows() const { return std::max(getmaxy(curses_->window), 0); }
size_t Display::width() const { return std::max(getmaxx(curses_->window), 0); }

void Display::Clear() { werase(curses_->window); }

void Display::Put(size_t row, size_t column, size_t width, const std::string& text, Paint paint) {
  if (row >= rows() || column >= this->width()) return;
  wattrset(curses_->window, static_cast<int>(AttributesOf(paint, curses_->colors)));
  mvwaddwstr(curses_->window, static_cast<int>(row), static_cast<int>(column),
             Fitted(text, std::min(width, this->width() - column)).c_str());
}

void Display::Show() { wrefresh(curses_->window); }

// ncurses cannot tell a terminal that has hung up from one that is silent, so the waiting is here.
int Display::ReadKey(std::chrono::milliseconds timeout) {
  if (const int key = NextKey(curses_->window); key != kKeyNone) return key;
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  poll(&input, 1, static_cast<int>(timeout.count()));
  if ((input.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0) return kKeyHangUp;
  return NextKey(curses_->window);
}

std::string TextOfKey(int key) {
  if (key >= kKeyNone || std::iswprint(key) == 0) return "";
  char bytes[MB_LEN_MAX];
  std::mbstate_t state = {};
  const size_t size = std::wcrtomb(bytes, key, &state);
  return {bytes, size > sizeof(bytes) ? 0 : size};
}

}  // namespace callspan::tui
