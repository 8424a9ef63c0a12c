// SPDX-License-Identifier: Apache-2.0
#include "tools/report/value_report.h"

#include <type_traits>

namespace callspan {
namespace {

void WriteValueAs(const char* key, const char* note_key, const CallValue& value, JsonWriter& json) {
  json.Key(key);
  std::visit(
      [&]<typename Data>(const Data& data) {
        if constexpr (std::is_same_v<Data, std::monostate>) {
          json.Null();
        } else {
          json.Value(data);
        }
      },
      value.data);
  json.FieldIf(value.note != ValueNote::kNone, note_key, ValueNoteName(value.note));
}

}  // namespace

void WriteCallValue(const CallValue& value, JsonWriter& json) {
  WriteValueAs("value", "note", value, json);
}

void WriteCallValues(const CallValues& values, JsonWriter& json) {
  json.Key("arguments");
  if (values.empty()) {
    json.Null();
  } else {
    json.BeginArray();
    for (const CallArgument& argument : values.arguments) {
      WriteCallValue(argument.value, json.BeginObject().Field("name", argument.name));
      json.EndObject();
    }
    json.EndArray();
  }
  WriteValueAs("result", "result_note", values.result.value_or(CallValue()), json);
}

}  // namespace callspan
