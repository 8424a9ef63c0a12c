// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/parse_arguments.h"

#include <getopt.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"

namespace callspan::cli {
namespace {

// What getopt_long returns for an operand, and for the first long option.
constexpr int kOperand = 1;
constexpr int kFirstLongOption = 256;

// The options of a command as getopt_long takes them.
struct Syntax {
  Syntax(const std::vector<Option>& options, Operands operands) {
    // + stops at the first operand, - returns each in its place, and : tells a missing value from
    // an unknown option.
    letters = operands == Operands::kProgram ? "+:" : "-:";
    for (const Option& option : options) {
      const bool has_value = !option.value_name.empty();
      const int code = kFirstLongOption + static_cast<int>(names.size());
      const int value = option.value_is_optional ? optional_argument : required_argument;
      names.push_back({option.name.c_str(), has_value ? value : no_argument, nullptr, code});
      if (option.letter != '\0') letters += std::string(1, option.letter) + (has_value ? ":" : "");
    }
    names.push_back({});
  }

  std::string letters;
  std::vector<::option> names;
};

// The option that getopt_long gave `code` for when it read `word`; null if there is none.
const Option* FindOption(const std::vector<Option>& options, int code, const std::string& word) {
  if (code >= kFirstLongOption) {
    // An abbreviation is refused, since a script that used one would break when options are added.
    const Option& option = options[code - kFirstLongOption];
    return word.substr(0, word.find('=')) == "--" + option.name ? &option : nullptr;
  }
  const auto option = std::ranges::find(options, static_cast<char>(code), &Option::letter);
  return code == 0 || option == options.end() ? nullptr : &*option;
}

absl::Status UsageError(const Command& command, const std::string& cause) {
  return Error(cause, ": see `callspan help ", command.name, "`");
}

absl::Status CheckComplete(const Command& command, const Arguments& arguments) {
  for (const Option& option : command.options) {
    if (option.required && !arguments.Has(option))
      return UsageError(command, "--" + option.name + " is required");
  }
  if (command.operands == Operands::kNone && !arguments.operands.empty()) {
    return UsageError(command, "unexpected argument '" + arguments.operands.front() + "'");
  }
  return absl::OkStatus();
}

// getopt_long takes any next word for a value, so `--libcalls --locks` would record no locks.
bool LooksLikeOption(absl::string_view word) {
  return absl::StartsWith(word, "--") ||
         (word.size() == 2 && word[0] == '-' && absl::ascii_isalpha(word[1]));
}

}  // namespace

absl::StatusOr<Arguments> ParseArguments(const Command& command, std::vector<std::string> words) {
  if (command.operands == Operands::kRaw) return Arguments{std::move(words)};
  const std::vector<Option> options =
      command.options + std::vector<Option>{{.name = "help", .letter = 'h'}};
  const Syntax syntax(options, command.operands);
  words.insert(words.begin(), command.name);
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  const auto argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);

  Arguments arguments;
  absl::Status problem;  // The first. Parsing goes on, since --help overrides it.
  const auto add_value = [&](const Option& option, const char* text) {
    std::any& value = arguments.values[option.name].emplace_back();
    if (text == nullptr && !option.choices.empty()) text = option.choices.front().c_str();
    if (text != nullptr) problem.Update(ParseValue(option, text, value));
  };
  const Option* takes_more = nullptr;  // The latest option, if it takes several words.
  optind = 0;                          // Makes getopt_long start afresh.
  for (;;) {
    const int at = std::max(optind, 1);
    const int code =
        getopt_long(argc, argv.data(), syntax.letters.c_str(), syntax.names.data(), nullptr);
    if (code == -1) break;
    const std::string& word = words[at];
    if (code == kOperand) {
      takes_more != nullptr ? add_value(*takes_more, optarg) : arguments.operands.push_back(word);
      continue;
    }
    takes_more = nullptr;
    const Option* option = FindOption(options, code == '?' || code == ':' ? optopt : code, word);
    if (option == nullptr) {
      problem.Update(UsageError(command, "unknown option " + word));
    } else if (code == '?') {
      problem.Update(UsageError(command, "--" + option->name + " takes no value"));
    } else if (code == ':' || word == "--" + option->name + "=" ||
               (optind == at + 2 && LooksLikeOption(optarg))) {
      problem.Update(UsageError(command, word + " needs a value"));
    } else if (option == &options.back()) {
      return Arguments{.asks_for_help = true};
    } else {
      add_value(*option, optarg);
      if (option->value_name.ends_with("...")) takes_more = option;
    }
  }
  RETURN_IF_ERROR(problem);
  arguments.operands.insert(arguments.operands.end(), words.begin() + optind, words.end());
  RETURN_IF_ERROR(CheckComplete(command, arguments));
  return arguments;
}

}  // namespace callspan::cli
