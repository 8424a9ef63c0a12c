// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <algorithm>

#include "absl/time/clock.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/report/function_report.h"

namespace callspan::cli {
namespace {

constexpr uint64_t kDefaultIntervalNs = 1'000'000'000;

Option GroupByOption() { return {"group-by", "WHAT", "What a row is", GroupByNames()}; }

absl::StatusOr<Profile> Load(const Arguments& arguments) {
  ASSIGN_OR_RETURN(LoadOptions options, LoadOptionsOf(arguments));
  const auto group_by = static_cast<GroupBy>(arguments.GetChoice(GroupByOption()));
  if (group_by >= GroupBy::kThread && arguments.Has("per-thread")) {
    return Error("--per-thread does not go with --group-by=", *arguments.Get("group-by"),
                 ": give one of them");
  }
  if (group_by != GroupBy::kFunction && group_by < GroupBy::kThread && arguments.Has("function")) {
    return Error("--function picks rows that are functions: with --group-by=",
                 *arguments.Get("group-by"), " use --include or --roots");
  }
  if (group_by == GroupBy::kThread) options.split = Split::kByThread;
  if (group_by == GroupBy::kProcess) options.split = Split::kByProcess;
  if (group_by == GroupBy::kRank) options.split = Split::kByRank;
  return LoadProfile(options);
}

absl::StatusOr<int> Show(const Profile& profile, const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Output output, OutputOf(arguments));
  ASSIGN_OR_RETURN(ReportOptions options, RowOptionsOf(arguments, profile, output, SortKey::kSelf));
  options.group_by = static_cast<GroupBy>(arguments.GetChoice(GroupByOption()));
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteReport(profile, options, json); });
  } else {
    if (arguments.Has("watch") && isatty(STDOUT_FILENO) != 0) Print("\x1b[H\x1b[2J");
    Print(ReportText(profile, options, output.style));
  }
  return FinishView(profile);
}

absl::StatusOr<int> RunReport(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const uint64_t interval_ns,
                   arguments.GetDuration("interval", kDefaultIntervalNs));
  for (bool first = true;; first = false) {
    absl::StatusOr<Profile> profile = Load(arguments);
    if (!profile.ok() && !first) {
      // `callspan run` may have been merging the files just then.
      absl::SleepFor(absl::Nanoseconds(kDefaultIntervalNs));
      profile = Load(arguments);
    }
    RETURN_IF_ERROR(profile.status());
    ASSIGN_OR_RETURN(const int status, Show(*profile, arguments));
    if (!arguments.Has("watch") ||
        std::ranges::count(profile->processes, ProcessState::kRunning, &Process::state) == 0) {
      return status;
    }
    absl::SleepFor(absl::Nanoseconds(interval_ns));
  }
}

}  // namespace

Command ReportCommand() {
  const std::vector<Option> own = {
      GroupByOption(),
      {"watch", "", "Refresh until the program ends"},
      {"interval", "DURATION", "The time between refreshes (default 1s)"},
  };
  return {
      .name = "report",
      .summary = "Show which functions cost most",
      .description =
          "Total time is in or under a function, with recursion counted once; self time is in it "
          "alone. Without a recording or a directory of them, the newest run here is read.",
      .operands = Operands::kWords,
      .operands_usage = kRecordingsUsage,
      .options = own + RowOptions("List only these functions; no figure changes") +
                 FilterOptions() + OutputOptions(),
      .examples = {{"callspan report --sort=self-wait", "Where the threads wait"},
                   {"callspan report --roots=parse --correct",
                    "What runs under `parse`, less the probes' cost"},
                   {"callspan report --group-by=rank out/", "How evenly MPI ranks share the work"}},
      .run = RunReport,
  };
}

}  // namespace callspan::cli
