// SPDX-License-Identifier: Apache-2.0
#include <unistd.h>

#include <algorithm>

#include "absl/time/clock.h"
#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/cli/pager.h"
#include "tools/cli/row_options.h"
#include "tools/cli/view.h"
#include "tools/report/function_report.h"

namespace callspan::cli {
namespace {

constexpr uint64_t kDefaultIntervalNs = 1'000'000'000;

const auto kWatch = Flag("watch", "Refresh until the program ends");
const auto kInterval =
    DurationOption({"interval", "DURATION", "The time between refreshes (default 1s)"});

const auto kGroupBy = ChoiceOption({"group-by", "WHAT", "What a row is"}, kGroupByNames);

GroupBy GroupByOf(const Arguments& arguments) {
  return arguments.Get(kGroupBy).value_or(GroupBy::kFunction);
}

absl::StatusOr<Profile> Load(const Arguments& arguments) {
  ASSIGN_OR_RETURN(ViewOptions view, ViewOptionsOf(arguments));
  const GroupBy group_by = GroupByOf(arguments);
  if (ComparesGroups(group_by)) {
    if (arguments.Has(kPerThreadOption)) {
      return Error("--per-thread does not go with --group-by=", NameIn(kGroupByNames, group_by),
                   ": give one of them");
    }
    view.split = SplitFor(group_by);
  } else if (group_by != GroupBy::kFunction && arguments.Has(kFunctionOption)) {
    return Error("--function picks rows that are functions: with --group-by=",
                 NameIn(kGroupByNames, group_by), " use --include or --roots");
  }
  return LoadProfile(LoadOptionsOf(arguments), view);
}

absl::StatusOr<int> Show(const Profile& profile, const Arguments& arguments) {
  const Output output = OutputOf(arguments);
  ASSIGN_OR_RETURN(ReportOptions options,
                   RowOptionsOf(arguments, profile, output, /*by_self=*/true));
  options.group_by = GroupByOf(arguments);
  const ReportRows rows = ChooseReportRows(profile, options);
  if (output.json) {
    PrintJson(profile, [&](JsonWriter& json) { WriteReport(profile, options, rows, json); });
  } else {
    if (arguments.Has(kWatch) && isatty(STDOUT_FILENO) != 0) Print("\x1b[H\x1b[2J");
    Print(ReportText(profile, options, rows, output.style));
  }
  return FinishView(profile);
}

absl::StatusOr<int> RunReport(const Arguments& arguments) {
  const uint64_t interval_ns = arguments.Get(kInterval).value_or(kDefaultIntervalNs);
  if (arguments.Has(kWatch)) ForbidPager();
  for (bool first = true;; first = false) {
    absl::StatusOr<Profile> profile = Load(arguments);
    if (!profile.ok() && !first) {
      // `callspan run` may have been merging the files just then.
      absl::SleepFor(absl::Nanoseconds(kDefaultIntervalNs));
      profile = Load(arguments);
    }
    RETURN_IF_ERROR(profile.status());
    ASSIGN_OR_RETURN(const int status, Show(*profile, arguments));
    if (!arguments.Has(kWatch) ||
        std::ranges::count(profile->processes, ProcessStatus::kRunning, &Process::status) == 0) {
      return status;
    }
    absl::SleepFor(absl::Nanoseconds(interval_ns));
  }
}

}  // namespace

Command ReportCommand() {
  const std::vector<Option> own = {kGroupBy, kWatch, kInterval};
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
      .examples = {{"callspan report --sort=self-blocked",
                    "Where the threads sleep, or wait for locks and I/O"},
                   {"callspan report --roots=parse --correct",
                    "What runs under `parse`, less the probes' cost"},
                   {"callspan report --group-by=rank out/", "How evenly MPI ranks share the work"}},
      .run = RunReport,
  };
}

}  // namespace callspan::cli
