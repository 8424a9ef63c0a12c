// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/resource_use.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "runtime/core/recording.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

using format::ResourceUse;

uint64_t ToNs(const timeval& time) { return time.tv_sec * kNsPerSecond + time.tv_usec * kNsPerUs; }

ResourceUse ReadUsage(int who) {
  constexpr uint64_t kBlockBytes = 512;
  rusage usage{};
  Syscall(SYS_getrusage, who, &usage);
  ResourceUse use{};
  use.user_ns = ToNs(usage.ru_utime);
  use.system_ns = ToNs(usage.ru_stime);
  use.minor_faults = usage.ru_minflt;
  use.major_faults = usage.ru_majflt;
  use.read_bytes = usage.ru_inblock * kBlockBytes;
  use.written_bytes = usage.ru_oublock * kBlockBytes;
  use.voluntary_switches = usage.ru_nvcsw;
  use.forced_switches = usage.ru_nivcsw;
  if (who == RUSAGE_SELF) use.peak_resident_bytes = usage.ru_maxrss * uint64_t{1024};
  return use;
}

}  // namespace

void AddResources(ResourceUse& total, const ResourceUse& more) {
  for (uint64_t ResourceUse::* field :
       {&ResourceUse::user_ns, &ResourceUse::system_ns, &ResourceUse::minor_faults,
        &ResourceUse::major_faults, &ResourceUse::read_bytes, &ResourceUse::written_bytes,
        &ResourceUse::voluntary_switches, &ResourceUse::forced_switches}) {
    total.*field += more.*field;
  }
}

ResourceUse OwnThreadResources() { return ReadUsage(RUSAGE_THREAD); }

bool ReadThreadIntoRecord(int tid, format::ThreadRecord& record) {
  const TaskStat stat = ReadThreadStat(tid);
  if (stat.state == '\0') return false;
  const TaskCounts counts = ReadThreadCounts(tid);
  memcpy(record.name, stat.name, sizeof(record.name));
  record.resources = {stat.user_ns,
                      stat.system_ns,
                      stat.minor_faults,
                      stat.major_faults,
                      counts.read_bytes,
                      counts.written_bytes,
                      counts.voluntary_switches,
                      counts.forced_switches,
                      0,
                      0};
  record.end_ticks = ReadTicks();
  return true;
}

void UpdateThreadRecord(Thread& thread) {
  // A child of vfork borrows the thread's state, and has figures of its own.
  if (ThreadId() != thread.tid) return;
  ResourceUse use = OwnThreadResources();
  AddResources(use, thread.earlier_resources);
  thread.record->resources = use;
  thread.record->end_ticks = ReadTicks() + thread.timeline.clock_offset();
  Syscall(SYS_prctl, PR_GET_NAME, thread.record->name);
}

void UpdateProcessResources() {
  ResourceUse use = ReadUsage(RUSAGE_SELF);
  use.resident_bytes =
      recording().resident_sizes[recording().file.descriptor().table_index()].ReadBytes();
  use.peak_resident_bytes = Max(use.peak_resident_bytes, use.resident_bytes);
  recording().file.process().resources = use;
}

void SampleProcessResources() {
  ResourceSeries& series = recording().period.resources;
  const uint64_t now = ReadTicks();
  if (!series.IsDue(now)) return;
  UpdateProcessResources();
  if (state.has_timeline || !state.timed || HasBudget()) {
    series.Add(now, recording().file.process().resources);
  } else {
    series.Skip(now);
  }
}

void UpdateOtherThreadRecords() {
  for (Thread* thread : recording().threads.all()) {
    if (thread->variables == nullptr || thread->variables == &local) continue;
    if (ReadThreadIntoRecord(thread->tid, *thread->record)) {
      AddResources(thread->record->resources, thread->earlier_resources);
    }
  }
}

}  // namespace callspan::runtime
