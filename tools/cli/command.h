// SPDX-License-Identifier: Apache-2.0
// A command as plain data, from which parsing, help, the manual page and completion all follow.
#ifndef CALLSPAN_TOOLS_CLI_COMMAND_H_
#define CALLSPAN_TOOLS_CLI_COMMAND_H_

#include <any>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/cli/option.h"

namespace callspan::cli {

enum ExitStatus : int {
  kExitDone = 0,
  kExitRegression = 1,
  kExitBadInput = 2,   // Bad usage, or input that cannot be read.
  kExitDamaged = 3,    // The readable part of a damaged file was shown.
  kExitNoVerdict = 4,  // The gate can neither find a regression nor rule one out.
};

enum class Operands {
  kNone,
  kWords,    // Mixed freely with the options.
  kProgram,  // A command line, which starts after "--" or at the first word that is no option.
  kRaw,      // Every word, untouched. The command's options serve only its help and completion.
};

// What was typed after the command's name. The parser has checked every value.
struct Arguments {
  std::vector<std::string> operands = {};
  bool asks_for_help = false;
  std::map<std::string, std::vector<std::any>> values = {};  // By option, for the methods below.

  bool Has(const Option& option) const { return values.contains(option.name); }

  // Any option may be repeated. This is its last value.
  template <typename Value>
  std::optional<Value> Get(const OptionOf<Value>& option) const {
    if (!Has(option)) return std::nullopt;
    return std::any_cast<Value>(values.at(option.name).back());
  }

  template <typename Value>
  std::vector<Value> GetAll(const OptionOf<Value>& option) const {
    std::vector<Value> all;
    if (!Has(option)) return all;
    for (const std::any& value : values.at(option.name)) all.push_back(std::any_cast<Value>(value));
    return all;
  }
};

struct Example {
  std::string command_line;
  std::string purpose;
};

struct Command {
  std::string name;
  std::string summary;           // One line, with no full stop.
  std::string description = {};  // Further paragraphs, unwrapped, between blank lines.
  Operands operands = Operands::kNone;
  std::string operands_usage = {};        // Such as "[RECORDING...]".
  std::vector<std::string> actions = {};  // What the second operand may be.
  std::vector<Option> options = {};
  std::vector<Example> examples = {};
  // Returns the exit status. An error is printed, and the status is then `failure_status`.
  std::function<absl::StatusOr<int>(const Arguments&)> run = {};
  int failure_status = kExitBadInput;
};

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_COMMAND_H_
