// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampled_threads.h"

#include <sys/prctl.h>

#include "runtime/core/recording.h"
#include "runtime/core/resource_use.h"
#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_signal.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kBuckets = 1024;

// More than samples lag behind a thread's clock, even at the kernel's slowest tick.
constexpr uint64_t kLongestLagNs = 20 * kNsPerMs;

struct Registry {
  ArenaVector<SampledThread*> all;
  SampledThread* buckets[kBuckets];
  SampledThread* unused;
  size_t record_count;
  // Time of ended threads that came to no sample. The next new thread takes it over, so that a
  // sample in one of many short threads also stands for the others.
  int64_t carried_ns;
  uint64_t accounted_cpu_ns;  // On the process's clock.
};
constinit Registry registry = {};
constinit uint64_t last_serial = 0;

uint64_t IntervalNs() { return state.options.sample_interval_ns; }

SampledThread*& BucketOf(int tid) {
  return registry.buckets[static_cast<uint32_t>(tid) % kBuckets];
}

SampledThread* TakeUnused() {
  if (SampledThread* thread = registry.unused) {
    registry.unused = thread->next;
    return thread;
  }
  auto* thread = state.arena.New<SampledThread>();
  return thread != nullptr && registry.all.Append(state.arena, thread) ? thread : nullptr;
}

void GiveRecord(SampledThread& thread) {
  format::ThreadRecord* fresh = nullptr;
  if (thread.record == nullptr || registry.record_count < kMaxSeparateThreads) {
    fresh = recording().threads.AddRecord(thread.tid);
  }
  if (fresh != nullptr) {
    ++registry.record_count;
    thread.record = fresh;
  } else if (thread.record != nullptr) {
    thread.record->flags = format::kThreadPooled;
    ++thread.record->thread_count;
    recording().file.NoteAnomaly(format::Anomaly::kThreadsPooled);
  }
  if (thread.record != nullptr) thread.earlier_resources = thread.record->resources;
}

void AddUnsampled(SampledThread& thread, uint64_t ns) {
  const uint64_t count = ns / IntervalNs();
  AddSamples(UnsampledFrame(thread.root), format::kRunning, count, thread.last_logged);
  registry.accounted_cpu_ns += count * IntervalNs();
}

}  // namespace

const ArenaVector<SampledThread*>& SampledThreads() { return registry.all; }

SampledThread* FindSampledThread(int tid) {
  SampledThread* thread = BucketOf(tid);
  while (thread != nullptr && thread->tid != tid) thread = thread->next;
  return thread;
}

SampledThread* AddSampledThread(int tid, Thread* counted, bool from_birth) {
  SampledThread* thread = TakeUnused();
  if (thread == nullptr) return nullptr;
  thread->tid = tid;
  thread->ended = false;
  thread->timer = -1;
  thread->counted = counted;
  if (counted != nullptr) {
    thread->record = counted->record;
  } else {
    GiveRecord(*thread);
  }
  thread->root = thread->record != nullptr ? ThreadFrame(thread->record->tree) : nullptr;
  thread->next = BucketOf(tid);
  BucketOf(tid) = thread;
  ArmThread(*thread, from_birth);
  return thread;
}

void ArmThread(SampledThread& thread, bool from_birth) {
  const uint64_t cpu_ns = ReadClockNs(ThreadCpuClock(thread.tid));
  const auto carried_ns = static_cast<uint64_t>(Max<int64_t>(registry.carried_ns, 0));
  registry.carried_ns -= static_cast<int64_t>(carried_ns);
  const uint64_t owed_ns = carried_ns + (from_birth ? cpu_ns : 0);
  thread.ledger.Open(IntervalNs(), cpu_ns, owed_ns);
  thread.serial = ++last_serial;
  thread.start_wall_ns = MonotonicNs();
  thread.start_cpu_ns = thread.signalled_cpu_ns = cpu_ns;
  thread.running_frame = nullptr;
  thread.last_logged = nullptr;
  // A timer that is already due would fire here, not at a tick.
  constexpr uint64_t kSoonestNs = 20 * kNsPerUs;
  thread.timer =
      StartCpuTimer(thread.tid, Max(Excess(IntervalNs(), owed_ns), kSoonestNs), IntervalNs());
}

void DisarmThread(SampledThread& thread, uint64_t cpu_ns) {
  if (thread.serial == 0) return;
  thread.serial = 0;
  if (thread.timer >= 0) StopCpuTimer(thread.timer);
  thread.timer = -1;
  cpu_ns = Max(cpu_ns, thread.signalled_cpu_ns);
  if (cpu_ns - thread.signalled_cpu_ns > IntervalNs() + kLongestLagNs) {
    AddUnsampled(thread, cpu_ns - thread.signalled_cpu_ns);
  } else {
    registry.carried_ns += thread.ledger.UnpaidNs(cpu_ns);
  }
}

void RemoveSampledThread(SampledThread& thread) {
  DisarmThread(thread, thread.watch.serial == thread.serial ? thread.watch.cpu_ns : 0);
  if (thread.counted == nullptr && thread.record != nullptr && !thread.ended) {
    thread.record->flags |= format::kThreadEnded;
    thread.record->end_ticks = ReadTicks();
  }
  SampledThread** link = &BucketOf(thread.tid);
  while (*link != &thread) link = &(*link)->next;
  *link = thread.next;
  thread.tid = 0;
  thread.next = registry.unused;
  registry.unused = &thread;
}

void AddRunningSamples(SampledThread& thread, SampleFrame* frame, uint64_t count) {
  AddSamples(frame, format::kRunning, count, thread.last_logged);
  registry.accounted_cpu_ns += count * IntervalNs();
  thread.running_frame = frame;
  if (thread.root != nullptr) ++thread.root->samples[format::kRunning];
}

void DescribeThread(SampledThread& thread) {
  format::ThreadRecord* record = thread.record;
  if (thread.counted != nullptr || record == nullptr || thread.tid == 0 || thread.ended) return;
  if (thread.tid == ThreadId()) {
    record->resources = OwnThreadResources();
    record->end_ticks = ReadTicks();
    Syscall(SYS_prctl, PR_GET_NAME, record->name);
  } else if (!ReadThreadIntoRecord(thread.tid, *record)) {
    return;
  }
  AddResources(record->resources, thread.earlier_resources);
}

void OpenProcessAccount(bool from_birth) {
  registry.accounted_cpu_ns = from_birth ? 0 : ReadClockNs(CLOCK_PROCESS_CPUTIME_ID);
  registry.carried_ns = 0;
}

void WaiveProcessTime(uint64_t ns) { registry.accounted_cpu_ns += ns; }

void SettleProcessAccount() {
  if (!SamplesStacks() || registry.all.size() == 0) return;
  const uint64_t missing_ns =
      Excess(ReadClockNs(CLOCK_PROCESS_CPUTIME_ID), registry.accounted_cpu_ns);
  if (missing_ns > IntervalNs() + kLongestLagNs) AddUnsampled(*registry.all[0], missing_ns);
}

void ForgetSampledThreads() { registry = {}; }

}  // namespace callspan::runtime
