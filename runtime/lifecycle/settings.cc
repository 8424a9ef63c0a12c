// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/settings.h"

#include <string.h>
#include <sys/random.h>
#include <sys/utsname.h>

#include "runtime/core/recording.h"
#include "runtime/functions/selection.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"
#include "runtime/sampler/sampler.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {
namespace {

using format::Mode;

// Open MPI; MPICH and Intel MPI; PMIx; MVAPICH; Cray PALS; Flux; Slurm, which may have started any
// of the others.
constexpr const char* kRankVariables[] = {"OMPI_COMM_WORLD_RANK", "PMI_RANK",    "PMIX_RANK",
                                          "MV2_COMM_WORLD_RANK",  "PALS_RANKID", "FLUX_TASK_RANK",
                                          "SLURM_PROCID"};

int rank = -1;
format::Process process;

void SayProblem(void* /*context*/, options::Problem problem, const char* message) {
  Say({message, problem == options::Problem::kError ? ". The program runs unrecorded." : ""});
}

// A program may overwrite its environment, to change its title.
void CopyValues() CALLSPAN_LOCKED {
  for (select::Text& value : state.options.values) {
    auto* copy = value.empty() ? nullptr : state.arena.New<char>(value.size + 1);
    value = copy == nullptr ? select::Text()
                            : select::Text(static_cast<char*>(memcpy(copy, value.data, value.size)),
                                           value.size);
  }
}

uint64_t NewRunId() {
  uint64_t id = ReadClockNs(CLOCK_REALTIME) ^ static_cast<uint64_t>(state.pid) << 40;
  Syscall(SYS_getrandom, &id, sizeof(id), GRND_NONBLOCK);
  return id | 1;
}

const char* CommandLine() {
  static char text[1024];
  static char words[sizeof(text)];
  // A fork that has no /proc in its new root keeps its parent's.
  const long size = ReadSmallFile("/proc/self/cmdline", words, sizeof(words));
  for (long i = 0; i <= size; ++i) text[i] = words[i] == '\0' && i + 1 < size ? ' ' : words[i];
  return text;
}

}  // namespace

void ReadLauncherVariables(char* const* environment) {
  for (const char* name : kRankVariables) {
    const char* value = FindVariable(environment, name);
    if (value == nullptr || *value < '0' || *value > '9') continue;
    rank = static_cast<int>(Min<uint64_t>(TakeNumber(&value), INT32_MAX));
    return;
  }
}

bool ReadSettings(const char* const* variables) {
  state.options.Release(SelectorHost());
  state.options = {};
  bool any = false;
  for (const char* const* entry = variables; entry != nullptr && *entry != nullptr; ++entry) {
    any = any || select::Text(*entry).First(9).EqualsAnyCase("CALLSPAN_");
  }
  if (!any) return true;
  bool valid = false;
  if (!RunOnSideStack(select::kStackBytes, [&] {
        valid =
            options::ParseOptions(variables, SelectorHost(), SayProblem, nullptr, &state.options);
      })) {
    Say({"no memory is left to read the settings. The program runs unrecorded."});
  }
  CopyValues();
  return valid;
}

const format::Process& DescribeProcess(bool forked) {
  const options::Options& options = state.options;
  if (!forked) process.run_id = options.run_id != 0 ? options.run_id : NewRunId();
  process.pid = state.pid;
  process.parent_pid = static_cast<uint32_t>(Syscall(SYS_getppid));
  process.birth = ReadProcessStat(state.pid).birth;
  process.parent_birth = ReadProcessStat(static_cast<int>(process.parent_pid)).birth;
  process.rank = rank;
  process.flags = 0;
  if (options.roots.is_set()) process.flags |= format::kHasRoots;
  if (state.monotonic_clock) process.flags |= format::kMonotonicClock;
  if (options.allocations) process.flags |= format::kCountsAllocations;
  if (forked) process.flags |= format::kForked;
  process.mode = options.mode;
  process.cpu_time = options.cpu_time;
  process.sample_clock = options.sample_clock;
  process.keep = options.keep;
  process.sample_interval_ns = NeedsSampler() ? options.sample_interval_ns : 0;
  process.budget_ppm = options.budget_ppm;
  process.min_time_ns = options.min_time_ns;
  process.control = {format::Activity::kPaused, format::Activity::kPaused, 0};
  static utsname names;
  Syscall(SYS_uname, &names);
  memcpy(process.host, names.nodename, sizeof(names.nodename));
  return process;
}

void WriteSettingRecords() {
  recording().records.Append(format::SettingRecord{}, {"command", CommandLine()});
  for (int i = 0; i < format::kVariableCount; ++i) {
    const select::Text value = state.options.values[i];
    if (value.empty() || format::kVariables[i].help == nullptr) continue;
    recording().records.Append(format::SettingRecord{}, {format::kVariables[i].name, value.data});
  }
}

}  // namespace callspan::runtime
