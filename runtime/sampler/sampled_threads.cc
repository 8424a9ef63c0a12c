// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampled_threads.h"

#include <sys/prctl.h>

#include "runtime/core/recording.h"
#include "runtime/core/resource_use.h"
#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// More than samples lag behind a thread's clock, even at the kernel's slowest tick.
constexpr uint64_t kLongestLagNs = 20 * kNsPerMs;
// However far apart samples are, the timer's signals also serve `callspan control` and deadlines.
constexpr uint64_t kLongestTimerPeriodNs = 10 * kNsPerMs;

uint64_t IntervalNs() { return state.options.sample_interval_ns; }

bool WantsTaskClocks() {
  return state.options.is_set(format::Variable::kSampleInterval) && IntervalNs() < KernelTickNs();
}

void StopTimer(SampledThread& thread) CALLSPAN_LOCKED {
  if (thread.timer >= 0) StopCpuTimer(thread.timer);
  thread.timer = -1;
  thread.task_clock.Close();
}

}  // namespace

void DescribeThread(SampledThread& thread) {
  if (thread.counted != nullptr || thread.root == nullptr || thread.tid == 0 || thread.ended)
    return;
  format::ThreadRecord& record = *thread.record;
  if (thread.tid == ThreadId()) {
    record.resources = OwnThreadResources();
    record.end_ticks = ReadTicks();
    Syscall(SYS_prctl, PR_GET_NAME, record.name);
  } else if (!ReadThreadIntoRecord(thread.tid, record)) {
    return;
  }
  AddResources(record.resources, thread.earlier_resources);
}

void DescribeThreadIfDue(SampledThread& thread) {
  constexpr uint64_t kPeriodNs = 250 * kNsPerMs;
  const uint64_t now_ns = MonotonicNs();
  if (now_ns < thread.next_description_ns) return;
  thread.next_description_ns = now_ns + kPeriodNs;
  DescribeThread(thread);
}

SampledThread*& SampledThreads::BucketOf(int tid) {
  return buckets_[static_cast<uint32_t>(tid) % kBuckets];
}

SampledThread* SampledThreads::Find(int tid) {
  SampledThread* thread = BucketOf(tid);
  while (thread != nullptr && thread->tid != tid) thread = thread->next;
  return thread;
}

// Asks the kernel about only a few threads each time, so a new thread's cost is constant.
SampledThread* SampledThreads::TakeUnused() {
  constexpr size_t kMostAsked = 4;
  for (size_t i = 0; i < Min(all_.size(), kMostAsked) && unused_ == nullptr; ++i) {
    SampledThread& thread = *all_[++sweep_position_ % all_.size()];
    if (ThreadIsGone(state.pid, thread.tid)) Remove(thread);
  }
  if (SampledThread* thread = unused_) {
    unused_ = thread->next;
    return thread;
  }
  auto* thread = state.arena.New<SampledThread>();
  return thread != nullptr && all_.Append(state.arena, thread) ? thread : nullptr;
}

SampledThread* SampledThreads::Add(int tid, Thread* counted, bool from_birth) {
  SampledThread* thread = TakeUnused();
  if (thread == nullptr) return nullptr;
  thread->tid = tid;
  thread->ended = false;
  thread->timer = -1;
  thread->counted = counted;
  thread->root = nullptr;
  thread->next_description_ns = 0;
  thread->next = BucketOf(tid);
  BucketOf(tid) = thread;
  if (are_sampled_) {
    BeginSamples(*thread, from_birth);
  } else if (SamplesStacks()) {
    StartTimer(*thread, 0);
  }
  return thread;
}

void SampledThreads::End(SampledThread& thread) {
  EndSamples(thread, ReadClockNs(CLOCK_THREAD_CPUTIME_ID));
  StopTimer(thread);
  DescribeThread(thread);
  if (SamplesStacks() && thread.root != nullptr) thread.record->flags |= format::kThreadEnded;
  thread.ended = true;
  thread.signal_stack.Uninstall();
  // Sample mode keeps it until it is gone, or a search for new threads would find it again.
  if (!SamplesStacks()) Remove(thread);
}

void SampledThreads::Remove(SampledThread& thread) {
  EndSamples(thread, thread.watch.serial == thread.serial ? thread.watch.cpu_ns : 0);
  StopTimer(thread);
  if (SamplesStacks() && thread.root != nullptr && !thread.ended) {
    thread.record->flags |= format::kThreadEnded;
    thread.record->end_ticks = ReadTicks();
  }
  SampledThread** link = &BucketOf(thread.tid);
  while (*link != &thread) link = &(*link)->next;
  *link = thread.next;
  thread.tid = 0;
  thread.next = unused_;
  unused_ = &thread;
}

void SampledThreads::SetSignal(int signal) {
  if (signal == signal_) return;
  signal_ = signal;
  for (SampledThread* thread : all_) {
    if (thread->timer < 0) continue;
    StopTimer(*thread);
    StartTimer(*thread, 0);
  }
}

void SampledThreads::Start(bool from_birth) {
  are_sampled_ = true;
  account_ = {.covered_ns = from_birth ? 0 : ReadClockNs(CLOCK_PROCESS_CPUTIME_ID)};
  for (SampledThread* thread : all_) {
    if (thread->tid == 0 || thread->ended) continue;
    if (ThreadIsGone(state.pid, thread->tid)) {
      Remove(*thread);
    } else {
      BeginSamples(*thread, false);
    }
  }
}

void SampledThreads::Stop() {
  are_sampled_ = false;
  for (SampledThread* thread : all_) {
    if (thread->tid == 0) continue;
    EndSamples(*thread, ReadClockNs(ThreadCpuClock(thread->tid)));
    thread->task_clock.Close();
    if (!SamplesStacks()) StopTimer(*thread);
  }
}

void SampledThreads::GiveRecord(SampledThread& thread) {
  if (thread.counted != nullptr) {
    thread.record = thread.counted->record;
    return;
  }
  format::ThreadRecord* fresh = nullptr;
  if (thread.record == nullptr || record_count_ < kMaxSeparateThreads) {
    fresh = recording().threads.AddRecord(thread.tid);
  }
  if (fresh != nullptr) {
    ++record_count_;
    thread.record = fresh;
  } else if (thread.record != nullptr) {
    thread.record->flags = format::kThreadPooled;
    ++thread.record->thread_count;
    recording().file.NoteAnomaly(format::Anomaly::kThreadsPooled);
  }
  if (thread.record != nullptr) thread.earlier_resources = thread.record->resources;
}

void SampledThreads::StartTimer(SampledThread& thread, uint64_t owed_ns) {
  // A timer that is already due would fire here, not at a tick.
  constexpr uint64_t kSoonestNs = 20 * kNsPerUs;
  const uint64_t period_ns = Min(IntervalNs(), kLongestTimerPeriodNs);
  thread.timer =
      StartCpuTimer(thread.tid, signal_, Max(Excess(period_ns, owed_ns), kSoonestNs), period_ns);
  if (thread.timer < 0 && !ThreadIsGone(state.pid, thread.tid))
    recording().file.NoteAnomaly(format::Anomaly::kNoTimer);
}

void SampledThreads::BeginSamples(SampledThread& thread, bool from_birth) {
  if (thread.root == nullptr) {
    GiveRecord(thread);
    if (thread.record != nullptr) thread.root = store_.ThreadFrame(thread.record->tree);
  }
  const uint64_t cpu_ns = ReadClockNs(ThreadCpuClock(thread.tid));
  const auto carried_ns = static_cast<uint64_t>(Max<int64_t>(account_.carried_ns, 0));
  account_.carried_ns -= static_cast<int64_t>(carried_ns);
  const uint64_t owed_ns = carried_ns + (from_birth ? cpu_ns : 0);
  thread.ledger.Open(IntervalNs(), cpu_ns, owed_ns);
  thread.serial = ++last_serial_;
  thread.start_wall_ns = MonotonicNs();
  thread.start_cpu_ns = thread.signalled_cpu_ns = cpu_ns;
  thread.running_frame = nullptr;
  thread.last_logged = nullptr;
  thread.wants_task_clock = WantsTaskClocks();
  if (thread.timer < 0) StartTimer(thread, owed_ns);
}

// `cpu_ns` is the thread's clock, as last read.
void SampledThreads::EndSamples(SampledThread& thread, uint64_t cpu_ns) {
  if (thread.serial == 0) return;
  thread.serial = 0;
  cpu_ns = Max(cpu_ns, thread.signalled_cpu_ns);
  if (cpu_ns - thread.signalled_cpu_ns > IntervalNs() + kLongestLagNs) {
    AddUnsampled(thread, cpu_ns - thread.signalled_cpu_ns);
  } else {
    account_.carried_ns += thread.ledger.UnpaidNs(cpu_ns);
  }
}

void SampledThreads::AddRunningSamples(SampledThread& thread, SampleFrame* frame, uint64_t count) {
  store_.AddSamples(frame, format::kRunning, count, thread.last_logged);
  account_.covered_ns += count * IntervalNs();
  thread.running_frame = frame;
  if (thread.root != nullptr) ++thread.root->samples[format::kRunning];
}

void SampledThreads::AddUnsampled(SampledThread& thread, uint64_t ns) {
  const uint64_t count = ns / IntervalNs();
  store_.AddSamples(store_.UnsampledFrame(thread.root), format::kRunning, count,
                    thread.last_logged);
  account_.covered_ns += count * IntervalNs();
}

uint64_t SampledThreads::UncoveredNs() const {
  return Excess(ReadClockNs(CLOCK_PROCESS_CPUTIME_ID), account_.covered_ns);
}

void SampledThreads::Settle() {
  if (!SamplesStacks() || all_.size() == 0) return;
  for (SampledThread* thread : all_) DescribeThread(*thread);
  const uint64_t missing_ns = UncoveredNs();
  if (missing_ns > IntervalNs() + kLongestLagNs) AddUnsampled(*all_[0], missing_ns);
}

}  // namespace callspan::runtime
