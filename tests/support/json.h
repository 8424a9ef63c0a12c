// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_SUPPORT_JSON_H_
#define CALLSPAN_TESTS_SUPPORT_JSON_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace callspan::test {

// A view of a parsed JSON value that keeps the parser's headers out of the tests. Bad syntax, a
// missing member or a wrong type throws, which fails the test.
class Json {
 public:
  static Json Parse(std::string_view text);

  bool Has(const std::string& member) const;
  Json operator[](const std::string& member) const;
  std::vector<Json> Items() const;

  bool IsNull() const;
  bool Bool() const;
  int64_t Int() const;
  double Number() const;
  std::string String() const;

 private:
  struct Value;
  class Builder;

  explicit Json(std::shared_ptr<const Value> value) : value_(std::move(value)) {}

  std::shared_ptr<const Value> value_;
};

}  // namespace callspan::test

#endif  // CALLSPAN_TESTS_SUPPORT_JSON_H_
