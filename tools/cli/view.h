// SPDX-License-Identifier: Apache-2.0
// What the commands that read recordings share. A command declares the groups of options that suit
// it, and those that it leaves out keep their defaults:
//
//   ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
//   const Output output = OutputOf(arguments);
//   if (output.json) PrintJson(profile, [&](JsonWriter& json) { ... }); else Print(...);
//   return FinishView(profile);
#ifndef CALLSPAN_TOOLS_CLI_VIEW_H_
#define CALLSPAN_TOOLS_CLI_VIEW_H_

#include <cstddef>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tools/base/json_writer.h"
#include "tools/cli/command.h"
#include "tools/cli/terminal.h"
#include "tools/load/load.h"
#include "tools/profile/profile.h"
#include "tools/report/text_table.h"

namespace callspan::cli {

inline constexpr char kRecordingsUsage[] = "[RECORDING...]";

// --pid, --rank and --thread.
std::vector<Option> ThreadOptions();
// ThreadOptions, the selectors, --depth, --from and --to.
std::vector<Option> FilterOptions();

// The shared options that commands name one by one.
extern const OptionOf<std::vector<std::string>> kThreadOption;
extern const OptionOf<uint64_t> kFromOption;
extern const OptionOf<uint64_t> kToOption;
extern const Option kPerThreadOption;
extern const Option kNoValuesOption;
extern const Option kCorrectOption;
extern const OptionOf<FoldRecursion> kFoldRecursionOption;
extern const OptionOf<std::string> kFunctionOption;  // Each command gives it a help of its own.
extern const OptionOf<std::string> kSourceMapOption;
extern const OptionOf<uint64_t> kLimitOption;

// --json, --limit and --no-pager.
std::vector<Option> OutputOptions();

// The inputs are the operands.
LoadOptions LoadOptionsOf(const Arguments& arguments, bool usually_inline = false);
absl::StatusOr<ViewOptions> ViewOptionsOf(const Arguments& arguments);
absl::StatusOr<Profile> LoadFromArguments(const Arguments& arguments);

// For each function, whether --function selects it. Empty if that was not given.
absl::StatusOr<std::vector<bool>> SelectedFunctions(const Profile& profile,
                                                    const Arguments& arguments);

struct Output {
  bool json;
  size_t limit;  // Rows: by default a screenful of text, and kNoLimit for JSON.
  TextStyle style;
};

Output OutputOf(const Arguments& arguments);

// Prints one line: the result's object, with the fields that `write_fields` adds.
void PrintJson(const Profile& profile, absl::FunctionRef<void(JsonWriter&)> write_fields);

// Prints the warnings, and returns the exit status.
int FinishView(const Warnings& warnings);
inline int FinishView(const Profile& profile) { return FinishView(profile.warnings); }

}  // namespace callspan::cli

#endif  // CALLSPAN_TOOLS_CLI_VIEW_H_
