// SPDX-License-Identifier: Apache-2.0
// A command as plain data, from which parsing, help, the manual page and completion all follow.
#ifndef CALLSPAN_TOOLS_CLI_COMMAND_H_
#define CALLSPAN_TOOLS_CLI_COMMAND_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan::cli {

enum ExitStatus : int {
  kExitDone = 0,
  kExitRegression = 1,
  kExitBadInput = 2,  // Bad usage, or input that cannot be read.
  kExitDamaged = 3,   // The readable part of a damaged file was shown.
};

struct Option {
  std::string name;             // Without the dashes.
  std::string value_name = {};  // Empty for a flag. With "..." at its end it takes several words.
  std::string help = {};
  std::vector<std::string> choices = {};  // If any, the value is one of them, in any letter case.
  char letter = '\0';
  bool required = false;
  bool value_is_optional = false;  // Only with Operands::kRaw.
  // For completion, where other values are allowed or another part checks them.
  std::vector<std::string> suggestions = {};
};

// The choice that `value` spells, or an error that lists them; without choices, `value`.
absl::StatusOr<std::string> CanonicalValue(const Option& option, const std::string& value);

enum class Operands {
  kNone,
  kWords,    // Mixed freely with the options.
  kProgram,  // A command line, which starts after "--" or at the first word that is no option.
  kRaw,      // Every word, untouched. Options are for the help alone, which `callspan help` shows.
};

// What was typed after the command's name.
class Arguments {
 public:
  using Values = std::vector<std::pair<std::string, std::string>>;

  Arguments(Values values, std::vector<std::string> operands)
      : values_(std::move(values)), operands_(std::move(operands)) {}

  bool Has(const std::string& option) const { return Get(option).has_value(); }
  // Any option may be repeated. This is its last value.
  std::optional<std::string> Get(const std::string& option) const;
  std::vector<std::string> GetAll(const std::string& option) const;
  // The position of the value among the option's choices; zero if it was not given.
  size_t GetChoice(const Option& option) const;

  // An option that was not given is `absent`; a malformed value is an error that names it.
  absl::StatusOr<uint64_t> GetCount(const std::string& option, uint64_t absent) const;
  absl::StatusOr<uint64_t> GetDuration(const std::string& option, uint64_t absent_ns) const;
  absl::StatusOr<uint64_t> GetSize(const std::string& option, uint64_t absent_bytes) const;
  absl::StatusOr<double> GetPercent(const std::string& option, double absent_fraction) const;

  const std::vector<std::string>& operands() const { return operands_; }

 private:
  Values values_;
  std::vector<std::string> operands_;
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

// For adding a command's own options to shared ones.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_COMMAND_H_
