// SPDX-License-Identifier: Apache-2.0
#include "tests/support/json.h"

#include <rapidjson/document.h>

#include <stdexcept>

namespace callspan::test {
namespace {

const rapidjson::Value& ValueOf(const std::shared_ptr<const void>& value) {
  return *static_cast<const rapidjson::Value*>(value.get());
}

void Require(bool holds, const std::string& expected) {
  if (!holds) throw std::runtime_error("JSON: expected " + expected);
}

}  // namespace

Json Json::Parse(std::string_view text) {
  const auto document = std::make_shared<rapidjson::Document>();
  document->Parse<rapidjson::kParseValidateEncodingFlag>(text.data(), text.size());
  Require(!document->HasParseError(), "valid text, not: " + std::string(text.substr(0, 500)));
  return Json(std::shared_ptr<const rapidjson::Value>(document));
}

bool Json::Has(const std::string& member) const {
  return ValueOf(value_).IsObject() && ValueOf(value_).HasMember(member.c_str());
}

Json Json::operator[](const std::string& member) const {
  Require(Has(member), "a member named " + member);
  return Json({value_, &ValueOf(value_).FindMember(member.c_str())->value});
}

std::vector<Json> Json::Items() const {
  Require(ValueOf(value_).IsArray(), "an array");
  std::vector<Json> items;
  for (const rapidjson::Value& item : ValueOf(value_).GetArray()) {
    items.push_back(Json({value_, &item}));
  }
  return items;
}

bool Json::IsNull() const { return ValueOf(value_).IsNull(); }

bool Json::Bool() const {
  Require(ValueOf(value_).IsBool(), "true or false");
  return ValueOf(value_).GetBool();
}

int64_t Json::Int() const {
  Require(ValueOf(value_).IsInt64(), "an integer");
  return ValueOf(value_).GetInt64();
}

double Json::Number() const {
  Require(ValueOf(value_).IsNumber(), "a number");
  return ValueOf(value_).GetDouble();
}

std::string Json::String() const {
  Require(ValueOf(value_).IsString(), "a string");
  return {ValueOf(value_).GetString(), ValueOf(value_).GetStringLength()};
}

}  // namespace callspan::test
