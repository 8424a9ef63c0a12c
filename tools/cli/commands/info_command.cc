// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/view.h"
#include "tools/report/info_view.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunInfo(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(const Profile profile, LoadFromArguments(arguments));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteInfo(profile, output.limit, json); });
    return FinishView(profile);
  }
  // The text holds the warnings.
  Print(InfoText(profile, output.limit, output.style));
  return profile.warnings.damaged() ? kExitDamaged : kExitDone;
}

}  // namespace

Command InfoCommand() {
  return {
      .name = "info",
      .summary = "Show processes, threads, settings, resource use, and what was lost",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = ThreadOptions() + OutputOptions(),
      .examples = {{"callspan info crashed.cspan", "Which calls were open when the program died"}},
      .run = RunInfo,
  };
}

}  // namespace callspan::cli
