// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/command.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "tools/base/errors.h"
#include "tools/base/units.h"

namespace callspan::cli {
namespace {

template <typename Value>
absl::StatusOr<Value> GetParsed(const Arguments& arguments, const std::string& option, Value absent,
                                std::optional<Value> (*parse)(const std::string&),
                                const char* expected) {
  const std::optional<std::string> text = arguments.Get(option);
  if (!text) return absent;
  if (const std::optional<Value> value = parse(*text)) return *value;
  return Error("--", option, " takes ", expected, ", not '", *text, "'");
}

}  // namespace

absl::StatusOr<std::string> CanonicalValue(const Option& option, const std::string& value) {
  if (option.choices.empty()) return value;
  for (const std::string& choice : option.choices) {
    if (absl::EqualsIgnoreCase(choice, absl::StripAsciiWhitespace(value))) return choice;
  }
  return Error("--", option.name, " takes one of ", absl::StrJoin(option.choices, ", "), "; not '",
               value, "'");
}

std::optional<std::string> Arguments::Get(const std::string& option) const {
  const std::vector<std::string> all = GetAll(option);
  if (all.empty()) return std::nullopt;
  return all.back();
}

std::vector<std::string> Arguments::GetAll(const std::string& option) const {
  std::vector<std::string> all;
  for (const auto& [name, value] : values_) {
    if (name == option) all.push_back(value);
  }
  return all;
}

size_t Arguments::GetChoice(const Option& option) const {
  const std::string value = Get(option.name).value_or(option.choices[0]);
  return std::ranges::find(option.choices, value) - option.choices.begin();
}

absl::StatusOr<uint64_t> Arguments::GetCount(const std::string& option, uint64_t absent) const {
  return GetParsed(*this, option, absent, ParseCount, "a whole number");
}

absl::StatusOr<uint64_t> Arguments::GetDuration(const std::string& option,
                                                uint64_t absent_ns) const {
  return GetParsed(*this, option, absent_ns, ParseDuration, "a duration such as 250us or 1.5s");
}

absl::StatusOr<uint64_t> Arguments::GetSize(const std::string& option,
                                            uint64_t absent_bytes) const {
  return GetParsed(*this, option, absent_bytes, ParseSize, "a size such as 64K or 200M");
}

absl::StatusOr<double> Arguments::GetPercent(const std::string& option,
                                             double absent_fraction) const {
  return GetParsed(*this, option, absent_fraction, ParsePercent, "a percentage such as 10%");
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace callspan::cli
