// SPDX-License-Identifier: Apache-2.0
#include "tools/base/status_macros.h"
#include "tools/cli/view.h"
#include "tools/report/json_fields.h"
#include "tools/report/stacks_report.h"

namespace callspan::cli {
namespace {

constexpr size_t kUsualFrameLimit = 100;

absl::StatusOr<int> RunStacks(const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(const ViewOptions view, ViewOptionsOf(arguments));
  ASSIGN_OR_RETURN(const Stacks stacks,
                   ReadStacks(LoadOptionsOf(arguments, /*usually_inline=*/true), view.threads));
  if (output.json) {
    JsonWriter json(stdout);
    BeginResult(stacks.mode, json);
    WriteStacks(stacks, output.limit, json);
    EndResult(stacks.warnings, json);
    Print("\n");
  } else {
    Print(StacksText(stacks, arguments.Get(kLimitOption).value_or(kUsualFrameLimit), output.style));
  }
  return FinishView(stacks.warnings);
}

}  // namespace

Command StacksCommand() {
  std::vector<Option> options = ThreadOptions() + OutputOptions();
  for (Option& option : options) {
    if (option.name == kLimitOption.name)
      option.help = "The most frames of a thread, or `all` (default: 100 in text, all JSON)";
  }
  return {
      .name = "stacks",
      .summary = "Show where each thread is now, or was at the end, and since when",
      .description =
          "PID is any process of yours, or a `callspan run`, which stands for the recorded "
          "processes under it. "
          "A running process shows its whole stacks; a file shows the recorded calls that were "
          "open. A recording made with --locks also tells which lock a thread waits for, and any "
          "deadlock.",
      .operands = Operands::kWords,
      .operands_usage = "[PID or RECORDING...]",
      .options = options,
      .examples = {{"callspan stacks 4711", "Where a program hangs"},
                   {"callspan stacks crashed.cspan", "Where each thread was when it died"}},
      .run = RunStacks,
  };
}

}  // namespace callspan::cli
