// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/call_values.h"

#include <charconv>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "tools/base/text.h"

namespace callspan {
namespace {

struct PlainValue {
  std::string operator()(std::monostate /*unknown*/) const { return "?"; }
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(int64_t value) const { return absl::StrCat(value); }
  std::string operator()(uint64_t value) const { return absl::StrCat(value); }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(double value) const {
    char text[32];
    return {text, std::to_chars(text, std::end(text), value).ptr};
  }
};

}  // namespace

const char* ValueNoteName(ValueNote note) {
  constexpr const char* kNames[] = {"", "cut", "unterminated", "unreadable"};
  return kNames[static_cast<size_t>(note)];
}

std::string CallValue::Plain() const { return std::visit(PlainValue(), data); }

std::string CallValue::Text() const {
  if (!is_string) return Printable(Plain());
  const std::string escaped = absl::StrReplaceAll(
      Plain(), {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}});
  const char* ending = note == ValueNote::kCut            ? "..."
                       : note == ValueNote::kUnterminated ? "<unterminated>"
                                                          : "";
  return absl::StrCat("\"", Printable(escaped), "\"", ending);
}

std::string CallValues::Text() const {
  if (empty()) return "";
  std::string text = "(";
  for (const CallArgument& argument : arguments) {
    absl::StrAppend(&text, text.size() > 1 ? ", " : "", Printable(argument.name), "=",
                    argument.value.Text());
  }
  return text + (result ? ") = " + result->Text() : ")");
}

}  // namespace callspan
