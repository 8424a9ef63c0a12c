// SPDX-License-Identifier: Apache-2.0
// Streams JSON that is always valid UTF-8:
//
//   json.BeginObject().Field("name", name);
//   json.Key("calls").BeginArray().Value(3).EndArray().EndObject();
#ifndef CALLSPAN_TOOLS_BASE_JSON_WRITER_H_
#define CALLSPAN_TOOLS_BASE_JSON_WRITER_H_

#include <concepts>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>

#include "absl/strings/string_view.h"

namespace callspan {

class JsonWriter {
 public:
  // The output is flushed when the outermost value ends.
  explicit JsonWriter(std::FILE* out);
  ~JsonWriter();

  JsonWriter& BeginObject();
  JsonWriter& EndObject();
  JsonWriter& BeginArray();
  JsonWriter& EndArray();
  JsonWriter& Key(absl::string_view key);

  JsonWriter& Null();
  JsonWriter& Value(absl::string_view text);
  JsonWriter& Value(const char* text) { return Value(absl::string_view(text)); }
  JsonWriter& Value(bool value);
  JsonWriter& Value(double value);  // Null if it is not finite.
  template <std::integral Integer>
  JsonWriter& Value(Integer value) {
    return std::signed_integral<Integer> ? Signed(value) : Unsigned(value);
  }
  template <typename T>
  JsonWriter& Value(const std::optional<T>& value) {
    return value ? Value(*value) : Null();
  }

  template <typename T>
  JsonWriter& Field(absl::string_view key, const T& value) {
    return Key(key).Value(value);
  }
  // Null unless `known`.
  template <typename T>
  JsonWriter& FieldIf(bool known, absl::string_view key, const T& value) {
    return known ? Field(key, value) : Key(key).Null();
  }

 private:
  struct State;

  JsonWriter& Signed(int64_t value);
  JsonWriter& Unsigned(uint64_t value);

  std::unique_ptr<State> state_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_JSON_WRITER_H_
