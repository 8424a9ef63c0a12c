// SPDX-License-Identifier: Apache-2.0
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/view.h"
#include "tools/report/lock_report.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunLocks(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  if (!HasLocks(profile)) {
    return Error("locks were not recorded: record with `callspan run --locks`");
  }
  const LockRows rows = RankLocks(profile);
  if (output.json) {
    PrintJson(profile,
              [&](JsonWriter& json) { WriteLocks(profile, rows, output.limit, kNoLimit, json); });
  } else {
    Print(LocksText(profile, rows, output.limit, !arguments.Has(kLimitOption), output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command LocksCommand() {
  std::vector<Option> options = ThreadOptions() + OutputOptions();
  // A lock's figures are those of all threads.
  std::erase_if(options, [](const Option& option) { return option.name == kThreadOption.name; });
  return {
      .name = "locks",
      .summary = "Rank the locks by the waiting that they caused",
      .description =
          "Needs a recording made with --locks. Each lock has the call paths that waited for it, "
          "and those that held it meanwhile. Condition variables are listed apart.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = options,
      .examples = {{"callspan locks", "Which lock is contended, and who holds it"},
                   {"callspan locks --limit=all", "Every lock, with every call path"}},
      .run = RunLocks,
  };
}

}  // namespace callspan::cli
