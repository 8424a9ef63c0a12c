// SPDX-License-Identifier: Apache-2.0
#include "tools/base/text.h"

#include <utf8proc.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"

namespace callspan {
namespace {

constexpr absl::string_view kGap = "...";

constexpr int32_t kInvalid = -1;

struct Character {
  int32_t code;  // kInvalid for a byte that is not part of a UTF-8 character.
  size_t size;

  size_t width() const { return code == kInvalid ? 1 : utf8proc_charwidth(code); }
};

Character FirstCharacter(absl::string_view text) {
  int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  return size > 0 ? Character{code, static_cast<size_t>(size)} : Character{kInvalid, 1};
}

// The longest start of the text that takes at most `width` columns.
absl::string_view Head(absl::string_view text, size_t width) {
  size_t size = 0;
  while (size < text.size()) {
    const Character next = FirstCharacter(text.substr(size));
    if (next.width() > width) break;
    width -= next.width();
    size += next.size;
  }
  return text.substr(0, size);
}

// The longest such end. It never starts with an accent of the character before it.
absl::string_view Tail(absl::string_view text, size_t width) {
  for (size_t left = DisplayWidth(text); !text.empty();) {
    const Character next = FirstCharacter(text);
    if (left <= width && next.width() > 0) break;
    left -= next.width();
    text.remove_prefix(next.size);
  }
  return text;
}

// What the first brackets that follow a word hold, unless that is nothing, as in `operator()`.
absl::string_view FirstParameters(absl::string_view text) {
  size_t start = 0;
  int depth = 0;
  for (size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '(' && (depth > 0 || text[i - 1] != ' ') && depth++ == 0) start = i + 1;
    if (text[i] == ')' && depth > 0 && --depth == 0 && i > start)
      return text.substr(start, i - start);
  }
  return {};
}

// Unicode's Bidi_Control characters, which reorder the text after them, and its line breaks.
bool ChangesLayout(int32_t code) {
  return code == 0x061c || code == 0x200e || code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string Sanitized(absl::string_view text, bool escape_controls) {
  if (std::ranges::all_of(text, absl::ascii_isprint)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto [character, size] = FirstCharacter(text);
    if (character == kInvalid) {
      out += "\ufffd";
    } else if (escape_controls && (character < 0x20 || (character >= 0x7f && character < 0xa0))) {
      absl::StrAppend(&out, "\\x", absl::Hex(character, absl::kZeroPad2));
    } else if (escape_controls && ChangesLayout(character)) {
      absl::StrAppend(&out, "\\u", absl::Hex(character, absl::kZeroPad4));
    } else {
      out.append(text.data(), size);
    }
    text.remove_prefix(size);
  }
  return out;
}

}  // namespace

std::string ValidUtf8(absl::string_view text) { return Sanitized(text, false); }

std::string Printable(absl::string_view text) { return Sanitized(text, true); }

size_t DisplayWidth(absl::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character next = FirstCharacter(text);
    width += next.width();
    text.remove_prefix(next.size);
  }
  return width;
}

std::string ShortenMiddle(absl::string_view text, size_t width) {
  if (DisplayWidth(text) <= width || width <= kGap.size()) return std::string(text);
  // The end of a qualified name says more than its start.
  const absl::string_view head = Head(text, (width - kGap.size()) / 3);
  return absl::StrCat(head, kGap, Tail(text, width - kGap.size() - DisplayWidth(head)));
}

std::string ShortenName(absl::string_view text, size_t width) {
  const size_t length = DisplayWidth(text);
  const absl::string_view list = length > width ? FirstParameters(text) : "";
  if (DisplayWidth(list) <= kGap.size()) return ShortenMiddle(text, width);
  const size_t start = list.data() - text.data();
  const size_t room = Excess(DisplayWidth(list), length - width);
  return ShortenMiddle(
      absl::StrCat(text.substr(0, start), ShortenEnd(list, room), text.substr(start + list.size())),
      width);
}

std::string ShortenEnd(absl::string_view text, size_t width) {
  if (DisplayWidth(text) <= width) return std::string(text);
  return absl::StrCat(Head(text, Excess(width, kGap.size())), kGap);
}

std::string BaseName(absl::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace callspan
