// SPDX-License-Identifier: Apache-2.0
#include "tools/diff/run_checks.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "runtime/format/variables.h"

namespace callspan {
namespace {

std::optional<std::string> ExitStatusOf(const Process& process) {
  for (const auto& [name, value] : process.settings) {
    if (name == format::kExitStatusSetting) return value;
  }
  return std::nullopt;
}

// A stop by the program's own callspan_stop has no time, and marks the end of what it measures.
bool WasStoppedByClock(const Process& process) {
  const format::Control& control = process.header.control;
  return control.requested == format::Activity::kPaused && control.requested_monotonic_ns != 0;
}

bool IsLossOfWork(const Warning& warning) {
  return warning.Is(WarningCode::kCallsLost) || warning.Is(WarningCode::kSamplesLost) ||
         warning.Is(WarningCode::kProcessesLost) || warning.Is(WarningCode::kAllocationsLost);
}

bool HidesAllocations(const Warning& warning) {
  return warning.Is(WarningCode::kOwnAllocator) || warning.Is(WarningCode::kImportsNotRebound);
}

}  // namespace

void RunChecks::Check(Side side, const Profile& run, Diff& diff) {
  const Process& first = run.processes[0];
  const auto doubt = [&](WarningCode code, const char* summary, const std::string& problem) {
    diff.AddDoubt(code, summary, absl::StrCat(first.path, " ", problem));
  };
  const auto count = [&](ProcessStatus status) -> size_t {
    return std::ranges::count(run.processes, status, &Process::status);
  };
  // Shells and forked children leave by _exit as a rule, so only a rise in their number tells.
  const size_t killed = count(ProcessStatus::kKilled);
  if (side == kBase) most_killed_in_base_ = std::max(most_killed_in_base_, killed);
  const std::optional<std::string> status = ExitStatusOf(first);

  if (status && status != "0") {
    doubt(WarningCode::kRunFailed, "a run failed",
          absl::StrCat("is of a program that failed or was killed (exit status ", *status,
                       "): mend that and record again. If the status is expected, run the program "
                       "from a script that checks it and exits with 0"));
  } else if (count(ProcessStatus::kRunning) != 0) {
    doubt(WarningCode::kRunUnfinished, "a run has not ended",
          "is of a program that is still running: wait for its end");
  } else if (!status && first.status == ProcessStatus::kKilled) {
    doubt(WarningCode::kRunUnfinished, "a run did not finish",
          "is of a program that was killed, or left by _exit or exec: record it with `callspan "
          "run`, which stores how it ended");
  } else if (killed > most_killed_in_base_) {
    doubt(WarningCode::kRunUnfinished, "a run did not finish",
          "has more processes that were killed, or left by _exit or exec, than any run of the "
          "base: `callspan info` names them");
  }
  if (std::ranges::any_of(run.processes, WasStoppedByClock)) {
    doubt(WarningCode::kRunCutShort, "a run was cut short",
          "was cut short by --duration or `callspan control`, so a slower program shows less "
          "work, not more time: record whole runs, or use --roots");
  } else if (std::ranges::any_of(run.warnings.all(), IsLossOfWork)) {
    doubt(WarningCode::kRunCutShort, "a run was cut short",
          "lacks calls, samples or allocations that found no room: free some space, or raise "
          "--max-size, and record again");
  }
  if (IsOfAllocations(diff.metric) && std::ranges::any_of(run.warnings.all(), HidesAllocations)) {
    doubt(WarningCode::kRunCutShort, "some allocations were not seen",
          "lacks allocations that callspan could not see: follow its other warning, and record "
          "again");
  }
  if (run.warnings.damaged()) {
    doubt(WarningCode::kRunCutShort, "a recording is damaged",
          "is of a run that is damaged: copy or record it again");
  }
}

}  // namespace callspan
