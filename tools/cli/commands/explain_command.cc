// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/call_choice.h"
#include "tools/cli/view.h"
#include "tools/report/explain_report.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunExplain(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(Profile profile, LoadFromArguments(arguments));
  ASSIGN_OR_RETURN(const CallId id, ChosenCall(profile, arguments, "explain"));
  ASSIGN_OR_RETURN(const auto explanations, ExplainCalls(profile, {id}, output.limit));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteExplanation(profile, explanations[0], json); });
  } else {
    Print(ExplanationText(profile, explanations[0], !arguments.Has(kLimitOption), output.style));
  }
  return FinishView(profile);
}

}  // namespace

Command ExplainCommand() {
  return {
      .name = "explain",
      .summary = "Say why one call was slower than a typical one",
      .description =
          "Ranks the call paths by the self time that they took beyond a typical call of the same "
          "function, and says whether that was more calls, more CPU time, blocking or preemption. "
          "For a long wait it lists what the other threads were in, as far as that was kept. "
          "In a recording made with --locks it names the lock, its holder and what that was doing.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = OneCallOptions(),
      .examples = {{"callspan explain", "Why the slowest session was slow"},
                   {"callspan explain --id=2.14.1", "The same for any call"}},
      .run = RunExplain,
  };
}

}  // namespace callspan::cli
