// SPDX-License-Identifier: Apache-2.0
#include "tools/cli/call_choice.h"
#include "tools/cli/view.h"

namespace callspan::cli {
namespace {

absl::StatusOr<int> RunSessions(const Arguments& arguments) {
  return RunCallList(arguments, "session", ListSessions);
}

}  // namespace

Command SessionsCommand() {
  return {
      .name = "sessions",
      .summary = "List the runs of the root functions, slowest first",
      .description =
          "A session is one run of a function that --roots named, when recording or here. The "
          "percentiles cover every finished session, also without a timeline and whatever --keep "
          "kept. "
          "An id names the same call for as long as the file is the same.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = ListOptions("Only the sessions of these roots"),
      .examples = {{"callspan run --roots=handle_request --keep=slowest:100 -- ./server",
                    "Record for any length of time"},
                   {"callspan sessions", "Find the slow requests"}},
      .run = RunSessions,
  };
}

}  // namespace callspan::cli
