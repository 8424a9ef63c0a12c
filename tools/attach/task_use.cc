// SPDX-License-Identifier: Apache-2.0
#include "tools/attach/task_use.h"

#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "tools/base/arithmetic.h"
#include "tools/profile/resource_fields.h"
#include "tools/recording/proc_files.h"

namespace callspan::attach {
namespace {

using format::ResourceUse;

std::string ThreadFolder(uint32_t pid, uint32_t tid) {
  return ProcPath(pid, absl::StrCat("task/", tid, "/"));
}

std::optional<ResourceUse> ReadUseIn(const std::string& folder) {
  const ProcStat stat(folder + "stat");
  if (stat.state() == '\0') return std::nullopt;
  ResourceUse use = {};
  use.user_ns = Prorated(1'000'000'000, stat.Field(ProcStat::kUserTicks), sysconf(_SC_CLK_TCK));
  use.system_ns = Prorated(1'000'000'000, stat.Field(ProcStat::kSystemTicks), sysconf(_SC_CLK_TCK));
  use.minor_faults = stat.Field(ProcStat::kMinorFaults);
  use.major_faults = stat.Field(ProcStat::kMajorFaults);
  std::ifstream traffic(folder + "io");
  std::string name;
  for (uint64_t bytes = 0; traffic >> name >> bytes;) {
    if (name == "read_bytes:") use.read_bytes = bytes;
    if (name == "write_bytes:") use.written_bytes = bytes;
  }
  return use;
}

}  // namespace

uint64_t StatusNumber(uint32_t id, const char* name) {
  return std::strtoull(StatusField(id, name).c_str(), nullptr, 10);
}

uint64_t BirthOf(uint32_t pid) { return ProcStat(ProcPath(pid, "stat")).Field(ProcStat::kBirth); }

std::optional<SchedulerTimes> ReadSchedulerTimes(uint32_t pid, uint32_t tid) {
  SchedulerTimes times;
  if (std::ifstream(ThreadFolder(pid, tid) + "schedstat") >> times.cpu_ns >> times.preempted_ns)
    return times;
  // Some kernels have only the coarser figures.
  const std::optional<ResourceUse> use = ReadUseIn(ThreadFolder(pid, tid));
  return use ? std::optional(SchedulerTimes{use->user_ns + use->system_ns}) : std::nullopt;
}

std::optional<ResourceUse> ReadThreadUse(uint32_t pid, uint32_t tid) {
  const uint64_t voluntary = StatusNumber(tid, "voluntary_ctxt_switches");
  const uint64_t forced = StatusNumber(tid, "nonvoluntary_ctxt_switches");
  std::optional<ResourceUse> use = ReadUseIn(ThreadFolder(pid, tid));
  if (!use) return std::nullopt;
  use->voluntary_switches = voluntary;
  use->forced_switches = forced;
  return use;
}

std::optional<ResourceUse> ReadProcessUse(uint32_t pid) {
  std::optional<ResourceUse> use = ReadUseIn(ProcPath(pid, ""));
  if (!use) return std::nullopt;
  use->resident_bytes = StatusNumber(pid, "VmRSS") << 10;
  use->peak_resident_bytes = StatusNumber(pid, "VmHWM") << 10;
  return use;
}

std::optional<uint64_t> ReadProcessCpuNs(uint32_t pid) {
  clockid_t clock = 0;
  timespec time = {};
  if (clock_getcpuclockid(static_cast<pid_t>(pid), &clock) != 0 || clock_gettime(clock, &time) != 0)
    return std::nullopt;
  return absl::ToInt64Nanoseconds(absl::DurationFromTimespec(time));
}

void AddUse(const ResourceUse& more, ResourceUse& total) {
  for (const ResourceField& field : kResourceFields) {
    if (field.of_threads) total.*field.value += more.*field.value;
  }
}

ResourceUse UseSince(const ResourceUse& earlier, ResourceUse now) {
  for (const ResourceField& field : kResourceFields) {
    if (field.of_threads) now.*field.value = Excess(now.*field.value, earlier.*field.value);
  }
  return now;
}

}  // namespace callspan::attach
