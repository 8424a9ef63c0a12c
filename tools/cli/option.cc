// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/option.h"

#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/base/units.h"

namespace callspan::cli {
namespace {

// A figure has hyphens in options and underscores in JSON, and people type either.
bool Spells(const std::string& text, const std::string& word) {
  const auto hyphenated = [](absl::string_view name) {
    return absl::StrReplaceAll(name, {{"_", "-"}});
  };
  return absl::EqualsIgnoreCase(hyphenated(absl::StripAsciiWhitespace(text)), hyphenated(word));
}

template <typename Value>
absl::StatusOr<Value> Expect(std::optional<Value> value, const char* expected,
                             const std::string& text) {
  if (value) return *value;
  return Error("takes ", expected, ", not '", text, "'");
}

absl::StatusOr<uint64_t> Count(const std::string& text) {
  return Expect(ParseCount(text), "a whole number", text);
}

absl::StatusOr<uint64_t> Size(const std::string& text) {
  return Expect(ParseSize(text), "a size such as 64K or 200M", text);
}

OptionOf<uint64_t> LimitOption(Option option, const std::string& unlimited,
                               decltype(Count)* parse) {
  option.suggestions = {unlimited};
  return ParsedOption<uint64_t>(std::move(option),
                                [=](const std::string& text) -> absl::StatusOr<uint64_t> {
                                  if (Spells(text, unlimited)) return UINT64_MAX;
                                  ASSIGN_OR_RETURN(const uint64_t limit, parse(text));
                                  return limit == 0 ? UINT64_MAX : limit;
                                });
}

}  // namespace

Option Flag(std::string name, std::string help) { return {std::move(name), "", std::move(help)}; }

OptionOf<std::string> TextOption(Option option) {
  return ParsedOption<std::string>(std::move(option), [](const std::string& text) { return text; });
}

OptionOf<uint64_t> PositiveCountOption(Option option) {
  return ParsedOption<uint64_t>(std::move(option),
                                [](const std::string& text) -> absl::StatusOr<uint64_t> {
                                  ASSIGN_OR_RETURN(const uint64_t count, Count(text));
                                  if (count == 0) return Error("must be at least 1");
                                  return count;
                                });
}

OptionOf<uint64_t> DurationOption(Option option) {
  return ParsedOption<uint64_t>(std::move(option), [](const std::string& text) {
    return Expect(ParseDuration(text), "a duration such as 250us or 1.5s", text);
  });
}

OptionOf<double> PercentOption(Option option) {
  return ParsedOption<double>(std::move(option), [](const std::string& text) {
    return Expect(ParsePercent(text), "a percentage such as 10%", text);
  });
}

OptionOf<uint64_t> CountLimitOption(Option option, const std::string& unlimited) {
  return LimitOption(std::move(option), unlimited, Count);
}

OptionOf<uint64_t> SizeLimitOption(Option option, const std::string& unlimited) {
  return LimitOption(std::move(option), unlimited, Size);
}

absl::StatusOr<size_t> FindChoice(const std::vector<std::string>& choices,
                                  const std::string& text) {
  for (size_t i = 0; i < choices.size(); ++i) {
    if (Spells(text, choices[i])) return i;
  }
  return Error("takes one of ", absl::StrJoin(choices, ", "), "; not '", text, "'");
}

absl::Status ParseValue(const Option& option, const std::string& text, std::any& value) {
  const absl::Status status = option.parse(text, value);
  return status.ok() ? status : Error("--", option.name, " ", status.message());
}

Option WithHelp(Option option, std::string help) {
  option.help = std::move(help);
  return option;
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace callspan::cli
