// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sampler.h"

#include "runtime/core/recording.h"
#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_clocks.h"
#include "runtime/sampler/sample_handler.h"
#include "runtime/sampler/sampling.h"
#include "runtime/sampler/watcher.h"

namespace callspan::runtime {
namespace {

// The timer that a forked child has before it has a recording.
struct ForkTimer {
  int pid;
  int timer;
};
constinit ForkTimer fork_timer CALLSPAN_GUARDED = {};

// Null unless this process has a recording with a sampler.
Sampling* CurrentSampling() CALLSPAN_LOCKED {
  return live.recording != nullptr ? recording().sampling : nullptr;
}

int WatcherId(const Sampling& sampling) {
  return sampling.watcher != nullptr ? sampling.watcher->tid() : 0;
}

void StartWatcher(Sampling& sampling) CALLSPAN_LOCKED {
  if (sampling.watcher != nullptr)
    sampling.watcher->Start([] { recording().sampling->watcher->Run(); });
}

Sampling* NewSampling() CALLSPAN_LOCKED {
  auto* sampling = state.arena.Make<Sampling>();
  if (sampling == nullptr) return nullptr;
  sampling->drops = recording().timelines.drops();
  if (SamplesWaits())
    sampling->watcher =
        state.arena.Make<Watcher>(sampling->threads, sampling->store, sampling->search);
  return sampling;
}

// Returns true in a forked child that has been waiting for its first tick.
bool StopForkTimer() CALLSPAN_LOCKED {
  if (fork_timer.pid != state.pid) return false;
  StopCpuTimer(fork_timer.timer);
  fork_timer = {};
  return true;
}

SampledThread* AddCallingThread(Sampling& sampling, bool from_birth) CALLSPAN_LOCKED {
  const int tid = ThreadId();
  if (tid == WatcherId(sampling)) return nullptr;
  FollowSampleSignal(sampling.threads);
  SampledThread* thread = sampling.threads.Find(tid);
  if (thread == nullptr)
    thread = sampling.threads.Add(tid, SamplesStacks() ? nullptr : local.thread, from_birth);
  if (thread != nullptr && !thread->ended) thread->signal_stack.InstallUnlessThereIsOne();
  return thread;
}

// Samples share out a node's time, so the time that it had before the first must have some too.
void CoverEarlierTime(SampleStore& store, SampledThread& thread) CALLSPAN_LOCKED {
  if (thread.root == nullptr || thread.root->samples[format::kRunning] != 0) return;
  const uint64_t interval_ns = state.options.sample_interval_ns;
  ForEachNode(local.thread->tree, [&](const Node& node) {
    AssumeLocked();
    const uint64_t count =
        (Excess(TicksToNs(node.self_ticks), node.wait_ns) + interval_ns / 2) / interval_ns;
    if (count == 0) return;
    store.AddSamples(store.NodeFrame(thread.root, &node), format::kRunning, count,
                     thread.last_logged);
  });
}

// A mode that the user has not asked to sample must never cut a sleep short.
bool MustNotSample(Sampling& sampling) CALLSPAN_LOCKED {
  if (state.options.mode != format::Mode::kAuto || sampling.threads.signal() != 0 ||
      !CpuTimersInterruptSleeps()) {
    return false;
  }
  recording().file.NoteAnomaly(format::Anomaly::kKernelTooOld);
  return true;
}

}  // namespace

bool NeedsSampler() { return SamplesStacks() || HasBudget(); }

void SyncSampler() {
  if (!NeedsSampler() || live.recording == nullptr) return;
  const bool is_new = recording().sampling == nullptr;
  if (is_new && (recording().sampling = NewSampling()) == nullptr) return;
  Sampling& sampling = *recording().sampling;
  const bool from_birth = StopForkTimer();
  const bool dropped = sampling.drops != recording().timelines.drops();
  if (sampling.threads.are_sampled() && (dropped || !IsRecording())) {
    SettleSamples();
    sampling.threads.Stop();
  }
  if (dropped) sampling.store.Drop();
  sampling.drops = recording().timelines.drops();
  const bool starts = IsRecording() && !sampling.threads.are_sampled();
  if (starts) sampling.threads.Start(from_birth);
  if (!SamplesStacks() || !(starts || is_new)) return;
  AddCallingThread(sampling, from_birth);
  sampling.search.Begin(WatcherId(sampling));
  StartWatcher(sampling);
}

void TendSampler() {
  Sampling* sampling = CurrentSampling();
  if (sampling == nullptr || sampling->threads.signal() == 0) return;
  FollowSampleSignal(sampling->threads);
  if (!SamplesStacks()) return;
  StartWatcher(*sampling);
  if (WatcherId(*sampling) == 0) sampling->search.RepeatIfNeeded(0);
}

void SettleSamples() {
  Sampling* sampling = CurrentSampling();
  if (sampling == nullptr || !sampling->threads.are_sampled()) return;
  if (sampling->watcher != nullptr) sampling->watcher->AddUnwatchedTime();
  sampling->threads.Settle();
}

void BeginSamplingThread() {
  if (!NeedsSampler()) return;
  if (!live.owns_state) state.callbacks.poll();
  const MutexLock lock(live.mutex);
  Sampling* sampling = CurrentSampling();
  if (sampling == nullptr || ProcessId() != state.pid || MustNotSample(*sampling)) return;
  SampledThread* namesake = sampling->threads.Find(ThreadId());
  // An earlier thread may have had the same id.
  if (namesake != nullptr && (namesake->ended || !SamplesStacks()))
    sampling->threads.Remove(*namesake);
  SampledThread* thread = AddCallingThread(*sampling, SamplesStacks());
  if (thread != nullptr && !SamplesStacks()) CoverEarlierTime(sampling->store, *thread);
}

void EndSamplingThread() {
  const MutexLock lock(live.mutex);
  Sampling* sampling = CurrentSampling();
  SampledThread* thread = sampling != nullptr ? sampling->threads.Find(ThreadId()) : nullptr;
  if (thread != nullptr && !thread->ended) sampling->threads.End(*thread);
}

uint32_t TreeOfSampledThread() {
  Sampling* sampling = CurrentSampling();
  if (sampling == nullptr || ProcessId() != state.pid) return 0;
  const SampledThread* thread = sampling->threads.Find(ThreadId());
  if (thread == nullptr) thread = AddCallingThread(*sampling, false);
  return thread != nullptr && thread->root != nullptr ? thread->record->tree : 0;
}

void ResumeSamplingAfterFork() {
  if (!SamplesStacks() || state.phase == Phase::kFailed) return;
  if (SamplesWaits()) return state.callbacks.poll();
  constexpr uint64_t kMomentNs = 2 * kNsPerMs;
  fork_timer = {ProcessId(), StartCpuTimer(ThreadId(), InstallSampleHandler(), kMomentNs, 0)};
}

void CloseSampler(Recording& inherited) {
  if (inherited.sampling != nullptr) inherited.sampling->search.Close();
}

}  // namespace callspan::runtime
