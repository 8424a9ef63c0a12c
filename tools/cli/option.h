// SPDX-License-Identifier: Apache-2.0
// The options of commands. One constant both declares an option and fetches its value, so a wrong
// name or type does not compile:
//
//   const auto kLevels = PositiveCountOption({"levels", "N", "Show only so many levels"});
//   const uint64_t levels = arguments.Get(kLevels).value_or(10);
#ifndef CALLSPAN_TOOLS_CLI_OPTION_H_
#define CALLSPAN_TOOLS_CLI_OPTION_H_

#include <any>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tools/profile/named.h"

namespace callspan::cli {

// What help, the manual page, completion and the parser need to know.
struct Option {
  std::string name;             // Without the dashes.
  std::string value_name = {};  // Empty for a flag. With "..." at its end it takes several words.
  std::string help = {};
  std::vector<std::string> choices = {};  // If any, the value is one of them, in any letter case.
  char letter = '\0';
  bool required = false;
  // Written --NAME or --NAME=VALUE. Without a value, it has the first of any choices.
  bool value_is_optional = false;
  // Values that completion offers, for an option that also takes others.
  std::vector<std::string> suggestions = {};
  // An error completes "--NAME ". Empty for a flag.
  std::function<absl::Status(const std::string& text, std::any& value)> parse = {};
};

template <typename Value>
struct OptionOf : Option {};

// `parse` gives an absl::StatusOr<Value> for a text.
template <typename Value, typename Parse>
OptionOf<Value> ParsedOption(Option option, Parse parse) {
  option.parse = [parse](const std::string& text, std::any& value) {
    absl::StatusOr<Value> parsed = parse(text);
    if (parsed.ok()) value = std::move(*parsed);
    return parsed.status();
  };
  return {std::move(option)};
}

Option Flag(std::string name, std::string help);
OptionOf<std::string> TextOption(Option option);

OptionOf<uint64_t> PositiveCountOption(Option option);
OptionOf<uint64_t> DurationOption(Option option);  // In nanoseconds.
OptionOf<double> PercentOption(Option option);     // As a fraction.

// A count, or a size in bytes, that zero or the word `unlimited` makes as large as can be.
OptionOf<uint64_t> CountLimitOption(Option option, const std::string& unlimited);
OptionOf<uint64_t> SizeLimitOption(Option option, const std::string& unlimited);

// The position of the choice that `text` spells, or an error that lists them.
absl::StatusOr<size_t> FindChoice(const std::vector<std::string>& choices, const std::string& text);

template <typename Value>
OptionOf<Value> ChoiceOption(Option option, const std::vector<Named<Value>>& choices) {
  for (const Named<Value>& choice : choices) option.choices.emplace_back(choice.name);
  const auto parse = [choices,
                      names = option.choices](const std::string& text) -> absl::StatusOr<Value> {
    const absl::StatusOr<size_t> position = FindChoice(names, text);
    if (!position.ok()) return position.status();
    return choices[*position].value;
  };
  return ParsedOption<Value>(std::move(option), parse);
}

template <typename Value, size_t Size>
OptionOf<Value> ChoiceOption(Option option, const Named<Value> (&choices)[Size]) {
  return ChoiceOption(std::move(option), std::vector<Named<Value>>(choices, choices + Size));
}

// The option's value for `text`, or an error that names the option.
absl::Status ParseValue(const Option& option, const std::string& text, std::any& value);

// For a shared option that one command describes in its own words.
Option WithHelp(Option option, std::string help);

// For adding a command's own options to shared ones.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_OPTION_H_
