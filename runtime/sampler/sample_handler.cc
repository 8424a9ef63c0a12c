// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_handler.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "runtime/os/clocks.h"
#include "runtime/os/syscalls.h"
#include "runtime/overhead/budget.h"
#include "runtime/sampler/inline_probes.h"
#include "runtime/sampler/sample_signal.h"
#include "runtime/sampler/sampler_thread.h"

namespace callspan::runtime {
namespace {

// Following more frames takes long enough to be left out of the program's time. Samples come due
// by that time alone, so the program always makes progress.
constexpr uint32_t kManyFrames = 64;

bool TickWasInKernel(SampledThread& thread) {
  const uint64_t before_ns = thread.ticked_system_ns;
  thread.ticked_system_ns = TickedSystemNs(thread.tid);
  return thread.ticked_system_ns != before_ns;
}

// The number of intervals that the signal stands for.
uint64_t CountOf(SampledThread& thread, SignalSource source, uint64_t cpu_ns) {
  thread.signalled_cpu_ns = cpu_ns;
  if (source == SignalSource::kTaskClock) return thread.ledger.OnTaskClock(cpu_ns);
  return thread.ledger.OnTick(cpu_ns, thread.ledger.paced() && TickWasInKernel(thread));
}

SampleFrame* CountedFrame(SampledThread& thread, bool in_probe) {
  const StackWalk& walk = thread.workspace->walk;
  SampleFrame* node = NodeFrame(thread.root, FileNodeOf(local.cursor));
  return walk.size() != 0 ? RunningFrame(node, walk.frames()[0], in_probe) : node;
}

void Store(SampledThread& thread, uint64_t count, uint64_t cpu_ns, bool in_probe) {
  const StackWalk& walk = thread.workspace->walk;
  SampleFrame* frame =
      SamplesStacks() ? StackFrameOf(thread.root, walk) : CountedFrame(thread, in_probe);
  if (in_probe) {
    ++recording().period.budget.probe_hits;
    recording().period.budget.probe_samples += count;
  }
  AddRunningSamples(thread, frame, count);
  if (walk.size() < kManyFrames) return;
  const uint64_t spent_ns = Excess(ReadClockNs(CLOCK_THREAD_CPUTIME_ID), cpu_ns);
  thread.ledger.Waive(spent_ns);
  WaiveProcessTime(spent_ns);
}

void OnSample(SignalSource source, void* context) {
  if (!live.owns_state || (!WatcherRuns() && PollIsDue(ReadTicks()))) {
    state.callbacks.poll();
  }
  const int tid = ThreadId();
  const uint64_t cpu_ns = ReadClockNs(CLOCK_THREAD_CPUTIME_ID);
  SampledThread* thread = nullptr;
  uint64_t serial = 0;
  uint64_t count = 0;
  {
    const MutexLock lock(live.mutex);
    thread = IsRecording() ? FindSampledThread(tid) : nullptr;
    if (thread == nullptr || thread->serial == 0) return;
    // The kernel restores this setting when the handler returns.
    stack_t& stack = static_cast<ucontext_t*>(context)->uc_stack;
    const stack_t ours = SignalStackOf(*thread);
    if (thread->workspace == nullptr) return;
    if (stack.ss_size == 0) stack = ours;
    serial = thread->serial;
    count = CountOf(*thread, source, cpu_ns);
  }
  if (count == 0) return;
  StackWalk& walk = thread->workspace->walk;
  walk.WalkInterrupted(context, SamplesStacks() ? StackWalk::kMaxFrames : 1);
  const bool in_probe = !SamplesStacks() && walk.size() != 0 &&
                        IsInInlineProbe(walk.memory(), walk.frames()[0].address);
  const MutexLock lock(live.mutex);
  if (thread->serial == serial) Store(*thread, count, cpu_ns, in_probe);
}

}  // namespace

void InstallSampleHandler() { ClaimSampleSignal(OnSample); }

stack_t SignalStackOf(SampledThread& thread) {
  if (thread.workspace == nullptr) {
    thread.workspace = static_cast<Workspace*>(MapPages(sizeof(Workspace)));
    if (thread.workspace == nullptr) return {nullptr, SS_DISABLE, 0};
    Syscall(SYS_mprotect, thread.workspace->guard, sizeof(Workspace::guard), PROT_NONE);
  }
  return {thread.workspace->signal_stack, 0, sizeof(Workspace::signal_stack)};
}

}  // namespace callspan::runtime
