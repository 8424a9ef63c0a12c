// SPDX-License-Identifier: Apache-2.0
#include "tests/support/json.h"

// Not RapidJSON, whose document class Clang 19 refuses.
#include <nlohmann/json.hpp>
#include <stdexcept>

namespace callspan::test {
namespace {

const nlohmann::json& ValueOf(const std::shared_ptr<const void>& value) {
  return *static_cast<const nlohmann::json*>(value.get());
}

void Require(bool holds, const std::string& expected) {
  if (!holds) throw std::runtime_error("JSON: expected " + expected);
}

}  // namespace

Json Json::Parse(std::string_view text) {
  const auto document =
      std::make_shared<nlohmann::json>(nlohmann::json::parse(text, nullptr, false));
  Require(!document->is_discarded(), "valid text, not: " + std::string(text.substr(0, 500)));
  return Json(document);
}

bool Json::Has(const std::string& member) const { return ValueOf(value_).contains(member); }

Json Json::operator[](const std::string& member) const {
  Require(Has(member), "a member named " + member);
  return Json({value_, &ValueOf(value_).at(member)});
}

std::vector<Json> Json::Items() const {
  Require(ValueOf(value_).is_array(), "an array");
  std::vector<Json> items;
  for (const nlohmann::json& item : ValueOf(value_)) {
    items.push_back(Json({value_, &item}));
  }
  return items;
}

bool Json::IsNull() const { return ValueOf(value_).is_null(); }

bool Json::Bool() const {
  Require(ValueOf(value_).is_boolean(), "true or false");
  return ValueOf(value_).get<bool>();
}

int64_t Json::Int() const {
  Require(ValueOf(value_).is_number_integer(), "an integer");
  return ValueOf(value_).get<int64_t>();
}

double Json::Number() const {
  Require(ValueOf(value_).is_number(), "a number");
  return ValueOf(value_).get<double>();
}

std::string Json::String() const {
  Require(ValueOf(value_).is_string(), "a string");
  return ValueOf(value_).get<std::string>();
}

}  // namespace callspan::test
