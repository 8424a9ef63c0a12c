// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/thread_looks.h"

#include <sys/resource.h>

#include "runtime/core/recording.h"
#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_signal.h"
#include "runtime/sampler/task_files.h"

namespace callspan::runtime {
namespace {

constexpr uint64_t kDescribePeriodNs = 250 * kNsPerMs;
// A shorter difference between the clocks is the time that it takes to read them.
constexpr uint64_t kShortestWaitNs = 5 * kNsPerUs;
// A thread that runs this long with no signal has blocked them behind glibc's back. The task clock
// would fill its queue.
constexpr uint64_t kLongestSilenceNs = 50 * kNsPerMs;

constinit StackWalk walk;
constinit uint8_t copied_pages[MemoryReader::kPages * MemoryReader::kPageSize] = {};
constinit bool wants_task_clocks = false;

// A thread as it was when the look began.
struct Look {
  int tid;
  uint64_t serial;
  uint64_t signalled_cpu_ns;
  uint64_t wall_ns;
  uint64_t cpu_ns;
};

bool SamplesWaits() {
  return !SamplesStacks() || state.options.sample_clock == format::SampleClock::kWall;
}

void CloseTaskClock(Watch& watch) {
  if (watch.task_clock != 0) CloseFile(watch.task_clock);
  watch.task_clock = 0;
}

void UpdateTaskClock(Watch& watch, const Look& look) {
  if (Excess(look.cpu_ns, look.signalled_cpu_ns) > kLongestSilenceNs) return CloseTaskClock(watch);
  if (watch.task_clock != 0 || !wants_task_clocks) return;
  const int descriptor = OpenTaskClock(look.tid, state.options.sample_interval_ns);
  if (descriptor < 0) {
    wants_task_clocks = descriptor == -ESRCH || descriptor == -EMFILE;
    return;
  }
  watch.task_clock = descriptor;
  // The watcher needs a few descriptors for its other work.
  constexpr uint64_t kSpareDescriptors = 8;
  if (descriptor + kSpareDescriptors > SoftLimit(RLIMIT_NOFILE)) CloseTaskClock(watch);
}

// Takes the whole intervals out of what is due.
uint64_t TakeDue(Watch& watch, format::SampleState activity) {
  const uint64_t count = watch.due_ns[activity] / state.options.sample_interval_ns;
  watch.due_ns[activity] %= state.options.sample_interval_ns;
  return count;
}

// The kernel counts this time exactly, but not where it was spent.
void SamplePreemption(SampledThread& thread, const Look& look) {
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
    AddSamples(thread.running_frame, format::kPreempted, count, thread.last_logged);
  }
}

// Returns false if the thread has moved on.
bool FindBlockedFrame(SampledThread& thread, const Look& look, const BlockedAt& place) {
  if (SamplesStacks())
    walk.WalkBlocked(place.pc, place.sp, place.pc != 0 ? StackWalk::kMaxFrames : 0);
  const MutexLock lock(live.mutex);
  if (thread.serial != look.serial) return false;
  const ThreadVariables* other = thread.counted != nullptr ? thread.counted->variables : nullptr;
  Node* cursor = other != nullptr ? LoadShared(other->cursor) : &no_node;
  if (ReadClockNs(ThreadCpuClock(look.tid)) != look.cpu_ns) return false;
  thread.watch.blocked_frame = SamplesStacks() ? StackFrameOf(thread.root, walk)
                                               : NodeFrame(thread.root, FileNodeOf(cursor));
  return true;
}

// A look that finds the thread blocked stands for all the time since the last one. That is fair to
// short waits, which few looks find.
void SampleWaiting(SampledThread& thread, const Look& look, uint64_t period_ns) {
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
    AddSamples(watch.blocked_frame, format::kBlocked, count, thread.last_logged);
  }
}

// Starts the watch afresh if it is of an earlier thread, or from before a pause.
Look BeginLook(SampledThread& thread) {
  Watch& watch = thread.watch;
  Look look = {};
  Watch fresh = {};
  {
    const MutexLock lock(live.mutex);
    look = {thread.tid, thread.serial, thread.signalled_cpu_ns, 0, 0};
    fresh.wall_ns = thread.start_wall_ns;
    fresh.cpu_ns = thread.start_cpu_ns;
  }
  if (watch.serial != look.serial) {
    CloseTaskClock(watch);
    fresh.serial = look.serial;
    if (look.serial != 0 && SamplesWaits()) fresh.preempted_total_ns = ReadPreemptedNs(look.tid);
    watch = fresh;
  }
  if (look.tid != 0) look.cpu_ns = ReadClockNs(ThreadCpuClock(look.tid));
  look.wall_ns = MonotonicNs();
  return look;
}

}  // namespace

void PrepareToWatch() {
  walk.memory().CopyFrom(SamplesWaits() ? OpenFile("/proc/thread-self/mem", O_RDONLY) : -1,
                         copied_pages);
  wants_task_clocks = state.options.sample_interval_ns < KernelTickNs();
}

void LookAt(SampledThread& thread, uint64_t period_ns) {
  const Look look = BeginLook(thread);
  if (look.tid != 0 && look.cpu_ns == 0 && ThreadIsGone(state.pid, look.tid)) {
    const MutexLock lock(live.mutex);
    if (thread.tid == look.tid) RemoveSampledThread(thread);
    return;
  }
  Watch& watch = thread.watch;
  if (look.serial == 0 || look.cpu_ns < watch.cpu_ns) return;
  if (SamplesWaits()) SampleWaiting(thread, look, period_ns);
  const bool ran = look.cpu_ns != watch.cpu_ns;
  watch.wall_ns = look.wall_ns;
  watch.cpu_ns = look.cpu_ns;
  if (ran) UpdateTaskClock(watch, look);
  if (look.cpu_ns != watch.described_cpu_ns && look.wall_ns >= watch.describe_ns) {
    watch.described_cpu_ns = look.cpu_ns;
    watch.describe_ns = look.wall_ns + kDescribePeriodNs;
    const MutexLock lock(live.mutex);
    DescribeThread(thread);
  }
}

}  // namespace callspan::runtime
