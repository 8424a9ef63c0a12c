// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/call_choice.h"
#include "tools/cli/view.h"
#include "tools/report/subtree_report.h"

namespace callspan::cli {
namespace {

const auto kNoFold = Flag("no-fold", "Give each call its own row, in the order of time");
const auto kMinTime = DurationOption(
    {"min-time", "DURATION", "Sum the rows that are shorter (default: as fits the limit)"});

absl::StatusOr<int> RunShow(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  SubtreeOptions options = {.fold = !arguments.Has(kNoFold), .limit = output.limit};
  options.min_ns = arguments.Get(kMinTime).value_or(0);
  if (arguments.Has(kMinTime) && !arguments.Has(kLimitOption)) options.limit = kNoLimit;
  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(const CallId id, ChosenCall(profile, arguments, "show"));
  ASSIGN_OR_RETURN(const CallSubtree subtree, ReadCallSubtree(profile, id, options));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteSubtree(profile, subtree, json); });
  } else {
    Print(SubtreeText(profile, subtree, output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command ShowCommand() {
  const std::vector<Option> own = {kNoFold, kMinTime};
  return {
      .name = "show",
      .summary = "Show what one call did",
      .description =
          "Repeated calls by one caller are one row, which has the start of the first and the id "
          "of the slowest.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + OneCallOptions(),
      .examples = {{"callspan show --id=2.14.1", "The calls under it"}},
      .run = RunShow,
  };
}

}  // namespace callspan::cli
