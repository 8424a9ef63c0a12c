// SPDX-License-Identifier: Apache-2.0
#include "tools/base/text.h"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "tools/base/arithmetic.h"

namespace callspan {
namespace {

constexpr absl::string_view kGap = "...";

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

// The byte offset of the character at `position`.
size_t OffsetOf(absl::string_view text, size_t position) {
  for (size_t offset = 0; offset < text.size(); ++offset) {
    if (StartsCharacter(text[offset]) && position-- == 0) return offset;
  }
  return text.size();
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

std::string Sanitized(absl::string_view text, bool escape_controls) {
  if (std::ranges::all_of(text, absl::ascii_isprint)) return std::string(text);
  std::string out;
  while (!text.empty()) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned character = 0;
    const bool valid = rapidjson::UTF8<>::Decode(stream, &character);
    const size_t size = valid ? stream.Tell() : 1;
    if (!valid) {
      out += "\ufffd";
    } else if (escape_controls && (character < 0x20 || (character >= 0x7f && character < 0xa0))) {
      absl::StrAppend(&out, "\\x", absl::Hex(character, absl::kZeroPad2));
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

size_t DisplayWidth(absl::string_view text) { return std::ranges::count_if(text, StartsCharacter); }

std::string ShortenMiddle(absl::string_view text, size_t width) {
  const size_t length = DisplayWidth(text);
  if (length <= width || width <= kGap.size()) return std::string(text);
  // The end of a qualified name says more than its start.
  const size_t head = (width - kGap.size()) / 3;
  const size_t tail = width - kGap.size() - head;
  return absl::StrCat(text.substr(0, OffsetOf(text, head)), kGap,
                      text.substr(OffsetOf(text, length - tail)));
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
  return absl::StrCat(text.substr(0, OffsetOf(text, Excess(width, kGap.size()))), kGap);
}

std::string BaseName(absl::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace callspan
