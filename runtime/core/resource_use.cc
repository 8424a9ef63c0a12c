// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/resource_use.h"

#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/core/recording_file.h"
#include "runtime/core/thread_state.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

using format::ResourceSampleRecord;
using format::ResourceUse;

constexpr size_t kMaxReadings = 256;

struct Series {
  ResourceSampleRecord* readings[kMaxReadings];
  size_t allocated;
  size_t count;
  uint32_t halvings;
  uint64_t next_ticks;
};
Series series;
constinit ResidentSize resident_sizes[kDescriptorTables];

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

// A record cannot be removed, but readers skip one of no kind.
void BlankReadingsFrom(size_t first) {
  for (size_t i = first; i < series.allocated; ++i) series.readings[i]->header.kind = {};
  series.count = first;
}

void AddReading(uint64_t now) {
  if (series.count == kMaxReadings) {
    for (size_t i = 0; i < kMaxReadings / 2; ++i) *series.readings[i] = *series.readings[2 * i];
    BlankReadingsFrom(kMaxReadings / 2);
    ++series.halvings;
  }
  ResourceSampleRecord reading{};
  reading.header = {ResourceSampleRecord::kKind, sizeof(reading)};
  reading.ticks = now;
  reading.resources = state.header->resources;
  if (series.count < series.allocated) {
    *series.readings[series.count++] = reading;
  } else if (ResourceSampleRecord* stored = AppendRecord(reading)) {
    series.readings[series.allocated++] = stored;
    ++series.count;
  }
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
  thread.cpu.voluntary_switches = use.voluntary_switches;
  AddResources(use, thread.earlier_resources);
  thread.record->resources = use;
  thread.record->end_ticks = ReadTicks() + thread.clock_offset;
  Syscall(SYS_prctl, PR_GET_NAME, thread.record->name);
}

void UpdateProcessResources() {
  ResourceUse use = ReadUsage(RUSAGE_SELF);
  use.resident_bytes = resident_sizes[DescriptorTableIndex()].ReadBytes();
  use.peak_resident_bytes = Max(use.peak_resident_bytes, use.resident_bytes);
  state.header->resources = use;
}

void SampleProcessResources() {
  constexpr uint64_t kFirstIntervalNs = 10 * kNsPerMs;
  constexpr uint64_t kIntervalWithoutSeriesNs = 100 * kNsPerMs;
  const uint64_t now = ReadTicks();
  if (now < series.next_ticks) return;
  const bool wants_series = state.has_timeline || !state.timed || state.options.budget_ppm != 0;
  UpdateProcessResources();
  if (wants_series) AddReading(now);
  series.next_ticks = now + NsToTicks(wants_series ? kFirstIntervalNs << series.halvings
                                                   : kIntervalWithoutSeriesNs);
}

void UpdateOtherThreadRecords() {
  for (Thread* thread : AllThreads()) {
    if (thread->local == nullptr || thread->local == &local) continue;
    if (ReadThreadIntoRecord(thread->tid, *thread->record)) {
      AddResources(thread->record->resources, thread->earlier_resources);
    }
  }
}

void ForgetResourceSeries() {
  memset(&series, 0, sizeof(series));
  resident_sizes[0].Close();
  resident_sizes[1] = {};
}

void DropResourceSeries() {
  BlankReadingsFrom(0);
  series.halvings = 0;
  series.next_ticks = 0;
}

}  // namespace callspan::runtime
