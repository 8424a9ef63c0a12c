// SPDX-License-Identifier: Apache-2.0
// The only file that includes CLI11, which is slow to compile.
#include "tools/cli/parse_arguments.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan::cli {
namespace {

bool TakesNextWord(const Command& command, const std::string& word) {
  return std::ranges::any_of(command.options, [&](const Option& option) {
    return !option.value_name.empty() &&
           (word == "--" + option.name || word == std::string{'-', option.letter});
  });
}

// Removes the words that are not for CLI11 to interpret, and returns them.
std::vector<std::string> SplitOffOperands(const Command& command, std::vector<std::string>& words) {
  size_t end = 0;
  while (end < words.size() && words[end] != "--" &&
         (command.operands != Operands::kProgram || words[end].starts_with('-'))) {
    end += TakesNextWord(command, words[end]) ? 2 : 1;
  }
  if (end >= words.size()) return {};
  const auto first = words.begin() + static_cast<ptrdiff_t>(end + (words[end] == "--" ? 1 : 0));
  std::vector<std::string> operands(first, words.end());
  words.resize(end);
  return operands;
}

void Declare(const Option& option, CLI::App& app) {
  std::string names = "--" + option.name;
  if (option.letter != '\0') names += std::string{',', '-', option.letter};
  CLI::Option* declared = option.value_name.empty() ? app.add_flag(names) : app.add_option(names);
  declared->required(option.required)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.value_name.empty()) declared->disable_flag_override();
  if (option.value_name.ends_with("...")) declared->expected(1, -1)->allow_extra_args();
}

absl::Status UsageError(const Command& command, const std::string& cause) {
  return Error(cause, ": see `callspan help ", command.name, "`");
}

}  // namespace

absl::StatusOr<Arguments> ParseArguments(const Command& command, std::vector<std::string> words) {
  if (command.operands == Operands::kRaw) return Arguments({}, std::move(words));
  const std::vector<std::string> last_operands = SplitOffOperands(command, words);
  for (const std::string& word : words) {
    // CLI11 would take the next word as the value.
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      return UsageError(command, word + " needs a value");
    }
  }

  CLI::App app;
  app.allow_extras();
  for (const Option& option : command.options) Declare(option, app);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    return Arguments({{"help", ""}}, {});
  } catch (const CLI::ParseError& error) {
    return UsageError(command, error.what());
  }

  std::vector<std::string> operands = app.remaining();
  for (const std::string& word : operands) {
    if (word.size() > 1 && word[0] == '-') return UsageError(command, "unknown option " + word);
  }
  operands.insert(operands.end(), last_operands.begin(), last_operands.end());
  if (command.operands == Operands::kNone && !operands.empty()) {
    return UsageError(command, "unexpected argument '" + operands.front() + "'");
  }
  Arguments::Values values;
  for (const Option& option : command.options) {
    for (const std::string& typed : app.get_option("--" + option.name)->results()) {
      ASSIGN_OR_RETURN(std::string value, CanonicalValue(option, typed));
      values.emplace_back(option.name, std::move(value));
    }
  }
  return Arguments(std::move(values), std::move(operands));
}

}  // namespace callspan::cli
