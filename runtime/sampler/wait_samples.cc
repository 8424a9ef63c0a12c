// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/wait_samples.h"

#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// A shorter difference between the clocks is the time that it takes to read them.
constexpr uint64_t kShortestWaitNs = 5 * kNsPerUs;

// Takes the whole intervals out of what is due.
uint64_t TakeDue(Watch& watch, format::SampleState activity) {
  const uint64_t count = watch.due_ns[activity] / state.options.sample_interval_ns;
  watch.due_ns[activity] %= state.options.sample_interval_ns;
  return count;
}

}  // namespace

void WaitSampler::OpenMemory() {
  walk_.memory().CopyFrom(OpenFile("/proc/thread-self/mem", O_RDONLY), copied_pages_);
}

// The kernel counts this time exactly, but not where it was spent.
void WaitSampler::SamplePreemption(SampledThread& thread, const Look& look) {
  Watch& watch = thread.watch;
  const uint64_t total_ns = ReadPreemptedNs(look.tid);
  const int64_t ns = Min<int64_t>(static_cast<int64_t>(Excess(total_ns, watch.preempted_total_ns)),
                                  Max<int64_t>(watch.unexplained_ns, 0));
  watch.preempted_total_ns = total_ns;
  watch.unexplained_ns -= ns;
  watch.due_ns[format::kPreempted] += ns;
  const MutexLock lock(live.mutex);
  if (thread.serial != look.serial || thread.running_frame == nullptr) return;
  if (const uint64_t count = TakeDue(watch, format::kPreempted); count != 0) {
    store_.AddSamples(thread.running_frame, format::kPreempted, count, thread.last_logged);
  }
}

// Returns false if the thread has moved on.
bool WaitSampler::FindBlockedFrame(SampledThread& thread, const Look& look,
                                   const BlockedAt& place) {
  walk_.WalkBlocked(place.pc, place.sp, place.pc != 0 ? StackWalk::kMaxFrames : 0);
  const MutexLock lock(live.mutex);
  if (thread.serial != look.serial) return false;
  if (ReadClockNs(ThreadCpuClock(look.tid)) != look.cpu_ns) return false;
  thread.watch.blocked_frame = store_.StackFrameOf(thread.root, walk_);
  return true;
}

// A look that finds the thread blocked stands for all the time since the last one. That is fair to
// short waits, which few looks find.
void WaitSampler::SampleWaiting(SampledThread& thread, const Look& look, uint64_t period_ns) {
  Watch& watch = thread.watch;
  const uint64_t elapsed_ns = look.wall_ns - watch.wall_ns;
  const uint64_t off_ns = Excess(elapsed_ns, look.cpu_ns - watch.cpu_ns);
  if (look.cpu_ns != watch.cpu_ns) watch.blocked_frame = nullptr;
  if (off_ns < kShortestWaitNs) return;
  watch.unexplained_ns += static_cast<int64_t>(off_ns);
  if (watch.blocked_frame == nullptr) {
    BlockedAt place;
    const bool blocked = ReadBlockedAt(look.tid, &place) && FindBlockedFrame(thread, look, place);
    SamplePreemption(thread, look);
    if (!blocked) return;
  }
  // On a busy machine the watcher is late, and may run just because the thread has blocked.
  const int64_t most_ns = watch.unexplained_ns + static_cast<int64_t>(period_ns);
  const int64_t ns = Min(static_cast<int64_t>(elapsed_ns), Max<int64_t>(most_ns, 0));
  watch.unexplained_ns -= ns;
  watch.due_ns[format::kBlocked] += ns;
  const uint64_t count = TakeDue(watch, format::kBlocked);
  const MutexLock lock(live.mutex);
  if (count != 0 && thread.serial == look.serial) {
    store_.AddSamples(watch.blocked_frame, format::kBlocked, count, thread.last_logged);
  }
}

// Starts the watch afresh if it is of an earlier thread, or from before a pause.
WaitSampler::Look WaitSampler::BeginLook(SampledThread& thread) {
  Look look = {};
  Watch fresh = {};
  {
    const MutexLock lock(live.mutex);
    look = {thread.tid, thread.serial, 0, 0};
    fresh.wall_ns = thread.start_wall_ns;
    fresh.cpu_ns = thread.start_cpu_ns;
  }
  if (thread.watch.serial != look.serial) {
    fresh.serial = look.serial;
    if (look.serial != 0) fresh.preempted_total_ns = ReadPreemptedNs(look.tid);
    thread.watch = fresh;
  }
  if (look.tid != 0) look.cpu_ns = ReadClockNs(ThreadCpuClock(look.tid));
  look.wall_ns = MonotonicNs();
  return look;
}

void WaitSampler::LookAt(SampledThread& thread, uint64_t period_ns) {
  const Look look = BeginLook(thread);
  if (look.tid != 0 && look.cpu_ns == 0 && ThreadIsGone(state.pid, look.tid)) {
    const MutexLock lock(live.mutex);
    if (thread.tid == look.tid) threads_.Remove(thread);
    return;
  }
  Watch& watch = thread.watch;
  if (look.serial == 0 || look.cpu_ns < watch.cpu_ns) return;
  SampleWaiting(thread, look, period_ns);
  const bool has_run = look.cpu_ns != watch.cpu_ns;
  watch.wall_ns = look.wall_ns;
  watch.cpu_ns = look.cpu_ns;
  if (!has_run) return;
  // A thread that hardly runs gets no signal, in which it would describe itself.
  const MutexLock lock(live.mutex);
  DescribeThreadIfDue(thread);
}

void WaitSampler::AddUnwatchedTime(SampledThread& thread) {
  const uint64_t cpu_ns = thread.serial != 0 ? ReadClockNs(ThreadCpuClock(thread.tid)) : 0;
  if (cpu_ns == 0) return;
  const bool was_watched = thread.watch.serial == thread.serial;
  const uint64_t wall_ns = MonotonicNs();
  const uint64_t off_ns =
      Excess(wall_ns - (was_watched ? thread.watch.wall_ns : thread.start_wall_ns),
             cpu_ns - (was_watched ? thread.watch.cpu_ns : thread.start_cpu_ns));
  if (const uint64_t count = off_ns / state.options.sample_interval_ns; count != 0)
    store_.AddSamples(store_.UnsampledFrame(thread.root), format::kBlocked, count,
                      thread.last_logged);
  thread.start_wall_ns = wall_ns;
  thread.start_cpu_ns = cpu_ns;
  thread.watch = {};
}

}  // namespace callspan::runtime
