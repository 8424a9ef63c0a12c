// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampler.h"

#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_handler.h"
#include "runtime/sampler/sample_signal.h"
#include "runtime/sampler/sampled_threads.h"
#include "runtime/sampler/sampler_thread.h"

namespace callspan::runtime {
namespace {

// What the sampler has last followed.
struct Followed {
  bool sampling;
  const Recording* recording;
  uint32_t drops;
  int fork_timer;
  int fork_timer_pid;
};
constinit Followed followed = {};

bool IsCurrent() { return live.owns_state && followed.recording == live.recording; }

// Returns true in a forked child that has been waiting for its first tick.
bool FollowNewFile() {
  const bool waited = followed.fork_timer_pid == state.pid;
  if (waited) StopCpuTimer(followed.fork_timer);
  followed = {false, live.recording, recording().timelines.drops(), 0, 0};
  ForgetWatcher();
  ForgetSampledThreads();
  ForgetSamples();
  return waited;
}

// Usually the watcher's work.
void RemoveEndedThreads() {
  for (SampledThread* thread : SampledThreads()) {
    if (thread->tid != 0 && ThreadIsGone(state.pid, thread->tid)) RemoveSampledThread(*thread);
  }
}

void AddCallingThread(bool from_birth) {
  const int tid = ThreadId();
  SampledThread* thread = FindSampledThread(tid);
  if (thread == nullptr) {
    if (!WatcherRuns()) RemoveEndedThreads();
    thread = AddSampledThread(tid, SamplesStacks() ? nullptr : local.thread, from_birth);
  }
  stack_t stack = {};
  Syscall(SYS_sigaltstack, nullptr, &stack);
  if (thread == nullptr || stack.ss_size != 0) return;
  stack = SignalStackOf(*thread);
  Syscall(SYS_sigaltstack, &stack, nullptr);
}

// AddressSanitizer unmaps whichever alternate stack a thread has at its end.
void TakeBackSignalStack(const SampledThread& thread) {
  stack_t stack = {};
  Syscall(SYS_sigaltstack, nullptr, &stack);
  if (thread.workspace == nullptr || stack.ss_sp != thread.workspace->signal_stack) return;
  stack = {nullptr, SS_DISABLE, 0};
  Syscall(SYS_sigaltstack, &stack, nullptr);
}

// Samples share out a node's time, so the time that it had before the first must have some too.
void CoverEarlierTime() {
  SampledThread* thread = FindSampledThread(ThreadId());
  if (thread == nullptr || thread->root == nullptr || thread->root->samples[format::kRunning] != 0)
    return;
  const uint64_t interval_ns = state.options.sample_interval_ns;
  ForEachNode(local.thread->tree, [&](const Node& node) {
    const uint64_t count =
        (Excess(TicksToNs(node.self_ticks), node.wait_ns) + interval_ns / 2) / interval_ns;
    if (count != 0)
      AddSamples(NodeFrame(thread->root, &node), format::kRunning, count, thread->last_logged);
  });
}

void Start(bool from_birth) {
  followed.sampling = true;
  if (SamplesStacks()) InstallSampleHandler();
  OpenProcessAccount(from_birth);
  for (SampledThread* thread : SampledThreads()) {
    if (thread->tid != 0 && !thread->ended) ArmThread(*thread, false);
  }
  if (SamplesStacks() && !IsWatcher()) AddCallingThread(from_birth);
}

void Stop() {
  SettleSamples();
  followed.sampling = false;
  for (SampledThread* thread : SampledThreads()) {
    if (thread->tid != 0) DisarmThread(*thread, ReadClockNs(ThreadCpuClock(thread->tid)));
  }
}

}  // namespace

bool NeedsSampler() { return SamplesStacks() || HasBudget(); }

void SyncSampler() {
  if (!NeedsSampler() || live.recording == nullptr) return;
  const bool from_birth = followed.recording != live.recording && FollowNewFile();
  const bool dropped = followed.drops != recording().timelines.drops();
  if (followed.sampling && (dropped || !IsRecording())) Stop();
  if (dropped) DropSamples();
  followed.drops = recording().timelines.drops();
  if (IsRecording() && !followed.sampling) Start(from_birth);
  // While paused, nothing else would notice that it is time to go on.
  if (SamplesStacks()) StartWatcher();
}

void SettleSamples() {
  if (!IsCurrent() || !followed.sampling) return;
  for (SampledThread* thread : SampledThreads()) DescribeThread(*thread);
  SettleProcessAccount();
}

void BeginSamplingThread() {
  if (!NeedsSampler()) return;
  if (!live.owns_state && followed.sampling) state.callbacks.poll();
  const MutexLock lock(live.mutex);
  if (!IsCurrent() || !followed.sampling) return;
  InstallSampleHandler();
  SampledThread* namesake = FindSampledThread(ThreadId());
  if (namesake != nullptr && namesake->ended) RemoveSampledThread(*namesake);
  AddCallingThread(SamplesStacks());
  if (!SamplesStacks()) CoverEarlierTime();
}

void EndSamplingThread() {
  const MutexLock lock(live.mutex);
  SampledThread* thread = IsCurrent() ? FindSampledThread(ThreadId()) : nullptr;
  if (thread == nullptr) return;
  DisarmThread(*thread, ReadClockNs(CLOCK_THREAD_CPUTIME_ID));
  DescribeThread(*thread);
  if (SamplesStacks() && thread->record != nullptr) thread->record->flags |= format::kThreadEnded;
  thread->ended = true;
  TakeBackSignalStack(*thread);
}

void ResumeSamplingAfterFork() {
  if (!SamplesStacks() || state.phase == Phase::kFailed) return;
  if (state.options.sample_clock == format::SampleClock::kWall) return state.callbacks.poll();
  InstallSampleHandler();
  constexpr uint64_t kMomentNs = 2 * kNsPerMs;
  followed.fork_timer = StartCpuTimer(ThreadId(), kMomentNs, 0);
  followed.fork_timer_pid = ProcessId();
}

}  // namespace callspan::runtime
