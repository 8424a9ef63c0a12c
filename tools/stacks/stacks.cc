// SPDX-License-Identifier: Apache-2.0
#include "tools/stacks/stacks.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "tools/base/errors.h"
#include "tools/base/status_macros.h"
#include "tools/profile/processes.h"
#include "tools/recording/live_recordings.h"
#include "tools/recording/liveness.h"
#include "tools/recording/proc_files.h"
#include "tools/stacks/live_stacks.h"
#include "tools/stacks/mutex_cycles.h"
#include "tools/stacks/recorded_stacks.h"
#include "tools/stream/recording_files.h"

namespace callspan {
namespace {

using Wanted = absl::FunctionRef<bool(const ThreadStack&)>;

std::optional<uint32_t> UnrecordedProcess(const std::vector<std::string>& inputs) {
  const std::optional<uint32_t> pid = inputs.size() == 1 ? PidNamedBy(inputs[0]) : std::nullopt;
  if (!pid || StatusField(*pid, "State").empty() || FindLiveRecordings(*pid).ok())
    return std::nullopt;
  return pid;
}

// A thread without probes has no open calls, but the recording knows where it began to wait.
void AddAwaitedLocks(const Profile& profile, const ProcessLocks& locks,
                     std::vector<ThreadStack>& threads) {
  for (const OpenLockWait& wait : locks.open_waits) {
    const auto thread = std::ranges::find(threads, wait.tid, &ThreadStack::tid);
    if (thread == threads.end()) continue;
    thread->awaits = {locks.locks.at(wait.lock).kind, wait};
    if (!thread->frames.empty()) continue;
    for (auto function = wait.place.path.rbegin(); function != wait.place.path.rend(); ++function) {
      thread->frames.push_back(
          {.function = profile.functions[*function], .open_ns = wait.wait_ns, .lower_bound = true});
    }
  }
}

void AddDeadlocks(uint32_t pid, std::vector<LockCycle> cycles, Stacks& stacks) {
  for (LockCycle& cycle : cycles) {
    if (!stacks.deadlocks) stacks.deadlocks.emplace();
    stacks.deadlocks->push_back({pid, std::move(cycle)});
  }
}

// `pid` is given if the process is running, and in sight.
void FindDeadlocksOf(const Process& process, const ProcessLocks* locks, std::optional<uint32_t> pid,
                     Binaries& binaries, Stacks& stacks) {
  if (locks != nullptr) {
    if (!stacks.deadlocks) stacks.deadlocks.emplace();
    AddDeadlocks(process.header.pid, FindDeadlocks(locks->open_waits), stacks);
  } else if (pid) {
    AddDeadlocks(process.header.pid, FindMutexCycles(*pid, binaries), stacks);
  }
}

enum class Scope { kAll, kUnfinished };

absl::Status AddRecordedProcesses(const LoadOptions& options, Scope scope, Wanted wanted,
                                  Stacks& stacks) {
  Profile profile;
  ASSIGN_OR_RETURN(std::vector<ThreadStack> recorded, ReadRecordedStacks(options, profile));
  stacks.mode = profile.mode;
  stacks.warnings = profile.warnings;
  std::vector<std::vector<ThreadStack>> by_process(profile.processes.size());
  for (size_t i = 0; i < recorded.size(); ++i) {
    if (!profile.threads[i].ended)
      by_process[profile.threads[i].process].push_back(std::move(recorded[i]));
  }
  Binaries binaries;
  for (size_t i = 0; i < by_process.size(); ++i) {
    const Process& process = profile.processes[i];
    if (scope == Scope::kUnfinished && !IsUnfinished(process)) continue;
    const bool is_running = process.status == ProcessStatus::kRunning;
    const bool is_to_unwind = is_running && scope == Scope::kAll;
    std::vector<ThreadStack>& threads = by_process[i];
    const std::optional<uint32_t> pid =
        is_running ? VisiblePid(process.header, process.path) : std::nullopt;
    const bool is_unwound = is_to_unwind && pid;
    const ProcessLocks* locks = profile.files->processes[i].locks.get();
    FindDeadlocksOf(process, locks, pid, binaries, stacks);
    if (is_unwound) threads = ReadLiveStacks(*pid, threads, wanted, binaries, stacks.warnings);
    if (locks != nullptr) AddAwaitedLocks(profile, *locks, threads);
    if (!is_unwound) {
      std::erase_if(threads, [&](const ThreadStack& stack) {
        return stack.frames.empty() || !wanted(stack);
      });
    }
    if (is_to_unwind && !pid) {
      stacks.warnings.Add(WarningCode::kStackPartial,
                          "only recorded frames are shown of a process that is out of sight: on "
                          "another machine, in another container, or of another user");
    }
    for (const auto& [tree, silence] : profile.files->processes[i].silences) {
      stacks.end_unknown |= !is_unwound && (silence.lower_bounds & kWallAtLeast) != 0;
    }
    std::ranges::move(threads, std::back_inserter(stacks.threads));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Stacks> ReadStacks(const LoadOptions& options,
                                  const std::vector<std::string>& threads) {
  const auto wanted = [&](const ThreadStack& stack) {
    return threads.empty() || std::ranges::any_of(threads, [&](const std::string& pattern) {
             return SelectsThread(pattern, stack.tid, stack.name);
           });
  };
  Stacks stacks;
  if (const std::optional<uint32_t> pid = UnrecordedProcess(options.inputs)) {
    Binaries binaries;
    AddDeadlocks(InnerPid(*pid), FindMutexCycles(*pid, binaries), stacks);
    stacks.threads = ReadLiveStacks(*pid, {}, wanted, binaries, stacks.warnings);
  } else {
    RETURN_IF_ERROR(AddRecordedProcesses(options, Scope::kAll, wanted, stacks));
  }
  if (!threads.empty() && stacks.threads.empty()) {
    return Error("no thread with a stack has that id or name: leave out --thread to see them all");
  }
  return stacks;
}

absl::StatusOr<Stacks> ReadUnfinishedStacks(const LoadOptions& options) {
  Stacks stacks;
  RETURN_IF_ERROR(AddRecordedProcesses(
      options, Scope::kUnfinished, [](const ThreadStack&) { return true; }, stacks));
  return stacks;
}

}  // namespace callspan
