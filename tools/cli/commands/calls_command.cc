// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/call_choice.h"
#include "tools/cli/view.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunCalls(const Arguments& arguments) {
  return RunCallList(arguments, "call", ListCalls);
}

}  // namespace

Command CallsCommand() {
  return {
      .name = "calls",
      .summary = "List single calls, slowest first",
      .description =
          "Needs a recording in trace mode. The percentiles cover the calls on the timeline whose "
          "start and end were recorded; there are none if calls were kept for being slow.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = ListOptions("Only the calls of these functions"),
      .examples = {{"callspan calls --function=db::get", "Its slowest calls, and its percentiles"},
                   {"callspan calls --sort=blocked", "The calls that slept or waited longest"},
                   {"callspan calls --thrown", "The calls that ended by an exception"}},
      .run = RunCalls,
  };
}

}  // namespace callspan::cli
