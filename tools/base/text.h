// SPDX-License-Identifier: Apache-2.0
// Names from a recording are arbitrary bytes. These make them fit to show.
#ifndef CALLSPAN_TOOLS_BASE_TEXT_H_
#define CALLSPAN_TOOLS_BASE_TEXT_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace callspan {

// Replaces each byte that is not part of a UTF-8 character with U+FFFD.
std::string ValidUtf8(absl::string_view text);

// Valid UTF-8 in which control characters are escapes such as \x1b, so it is safe on a terminal.
std::string Printable(absl::string_view text);

// The columns that UTF-8 takes on a terminal: two for 漢 or an emoji, none for an accent.
size_t DisplayWidth(absl::string_view text);

// Replaces the middle of valid UTF-8 with "..." if it is wider than `width`.
std::string ShortenMiddle(absl::string_view text, size_t width);

// The same, but the end of a list of parameters goes before any of the name does.
std::string ShortenName(absl::string_view text, size_t width);
// The same at its end.
std::string ShortenEnd(absl::string_view text, size_t width);

// What follows the last slash.
std::string BaseName(absl::string_view path);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_TEXT_H_
