// SPDX-License-Identifier: Apache-2.0
// The arguments and the result of one call, and their text.
#ifndef CALLSPAN_TOOLS_STREAM_CALL_VALUES_H_
#define CALLSPAN_TOOLS_STREAM_CALL_VALUES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/string_view.h"

namespace callspan {

// What is wrong with a string, or with the pointer to a value.
enum class ValueNote : uint8_t { kNone, kCut, kUnterminated, kUnreadable };

// "cut", "unterminated" or "unreadable"; empty for kNone.
const char* ValueNoteName(ValueNote note);

struct CallValue {
  // Nothing if it was not recorded. A text is a string of the program's, which may hold any bytes,
  // or else stands for an address, an enumerator or a number that is not finite.
  std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string> data = {};
  bool is_string = false;
  ValueNote note = ValueNote::kNone;

  bool is_known() const { return data.index() != 0; }
  // 3, true, 0x7f00, or a string's own bytes.
  std::string Plain() const;
  // The same, but a string is quoted and escaped, and has its note. It is safe on a terminal.
  std::string Text() const;
};

struct CallArgument {
  std::string name;
  CallValue value;
};

struct CallValues {
  std::vector<CallArgument> arguments = {};
  std::optional<CallValue> result = {};

  bool empty() const { return arguments.empty() && !result; }
  // To follow the function's name: `(key="a", size=3) = true`. Empty if there are none.
  std::string Text() const;
};

inline constexpr absl::string_view kResultName = "result";

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_STREAM_CALL_VALUES_H_
