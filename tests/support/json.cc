// SPDX-License-Identifier: Apache-2.0
#include "tests/support/json.h"

// Only the reader: Clang 19 refuses the document class of RapidJSON 1.1.
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <map>
#include <stdexcept>
#include <utility>
#include <variant>

namespace callspan::test {

struct Json::Value {
  using Array = std::vector<Json>;
  using Object = std::map<std::string, Json>;

  template <typename T>
  const T& As(const std::string& expected) const {
    if (const T* held = std::get_if<T>(&data)) return *held;
    throw std::runtime_error("JSON: expected " + expected);
  }

  std::variant<std::monostate, bool, int64_t, double, std::string, Array, Object> data;
};

// Keeps values on a stack until the array or object around them ends.
class Json::Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  const Json& root() const { return stack_.back(); }

  bool Null() { return Push({}); }
  bool Bool(bool value) { return Push({value}); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Int64(value); }
  bool Int64(int64_t value) { return Push({value}); }
  bool Uint64(uint64_t value) { return Int64(static_cast<int64_t>(value)); }
  bool Double(double value) { return Push({value}); }
  // Also for keys.
  bool String(const char* text, size_t size, bool /*copy*/) {
    return Push({std::string(text, size)});
  }

  bool EndArray(size_t count) { return Push({Pop(count)}); }
  bool EndObject(size_t count) {
    const Value::Array pairs = Pop(2 * count);
    Value::Object members;
    for (size_t i = 0; i < pairs.size(); i += 2) members.emplace(pairs[i].String(), pairs[i + 1]);
    return Push({std::move(members)});
  }

 private:
  bool Push(Value value) {
    stack_.push_back(Json(std::make_shared<Value>(std::move(value))));
    return true;
  }

  Value::Array Pop(size_t count) {
    const auto first = stack_.end() - static_cast<ptrdiff_t>(count);
    Value::Array values(first, stack_.end());
    stack_.erase(first, stack_.end());
    return values;
  }

  std::vector<Json> stack_;
};

Json Json::Parse(std::string_view text) {
  constexpr unsigned kFlags =
      rapidjson::kParseValidateEncodingFlag | rapidjson::kParseFullPrecisionFlag;
  rapidjson::MemoryStream stream(text.data(), text.size());
  Builder builder;
  if (rapidjson::Reader().Parse<kFlags>(stream, builder).IsError()) {
    throw std::runtime_error("JSON: expected valid text, not: " + std::string(text.substr(0, 500)));
  }
  return builder.root();
}

bool Json::Has(const std::string& member) const {
  const auto* members = std::get_if<Value::Object>(&value_->data);
  return members != nullptr && members->contains(member);
}

Json Json::operator[](const std::string& member) const {
  if (!Has(member)) throw std::runtime_error("JSON: expected a member named " + member);
  return std::get<Value::Object>(value_->data).at(member);
}

std::vector<Json> Json::Items() const { return value_->As<Value::Array>("an array"); }

bool Json::IsNull() const { return std::holds_alternative<std::monostate>(value_->data); }

bool Json::Bool() const { return value_->As<bool>("true or false"); }

int64_t Json::Int() const { return value_->As<int64_t>("an integer"); }

double Json::Number() const {
  const auto* integer = std::get_if<int64_t>(&value_->data);
  return integer != nullptr ? static_cast<double>(*integer) : value_->As<double>("a number");
}

std::string Json::String() const { return value_->As<std::string>("a string"); }

}  // namespace callspan::test
