// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_handler.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "runtime/callers/careful_walk.h"
#include "runtime/core/budget_keeping.h"
#include "runtime/core/locate.h"
#include "runtime/functions/tallies.h"
#include "runtime/os/clocks.h"
#include "runtime/os/own_code.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_signal.h"
#include "runtime/sampler/sampler_thread.h"

namespace callspan::runtime {
namespace {

// Following more frames takes long enough to be left out of the program's time. Samples come due
// by that time alone, so the program always makes progress.
constexpr uint32_t kManyFrames = 64;

// The kernel takes about as long to deliver a signal and return from it, with cold caches.
constexpr uint64_t kSyscallsInSignal = 40;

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

void StoreStack(SampledThread& thread, uint64_t serial, uint64_t count, uint64_t cpu_ns,
                const void* context) {
  StackWalk& walk = thread.workspace->walk;
  walk.WalkInterrupted(context, StackWalk::kMaxFrames);
  const MutexLock lock(live.mutex);
  if (thread.serial != serial) return;
  AddRunningSamples(thread, StackFrameOf(thread.root, walk), count);
  if (walk.size() < kManyFrames) return;
  const uint64_t spent_ns = Excess(ReadClockNs(CLOCK_THREAD_CPUTIME_ID), cpu_ns);
  thread.ledger.Waive(spent_ns);
  WaiveProcessTime(spent_ns);
}

// The sample goes to the node that is being charged, or to the tallied calls under that.
void StoreCounted(SampledThread& thread, uint64_t serial, uint64_t count, uint64_t cpu_ns,
                  const void* context) {
  Thread* counted = CurrentThread();
  if (counted == nullptr) return;
  Node* pool = Owns(counted->tree, local.cursor) ? PoolOf(local.cursor) : counted->tree.root;
  const bool in_runtime = IsRuntimeCode(CarefulWalk(context).pc());
  counted->found_calls.Truncate(0);
  if (!in_runtime && TallyCount() != 0 && (pool->flags & (kNodeIdle | kNodeBarrier)) == 0) {
    FindTalliedCalls(*counted, pool, context);
  }
  const MutexLock lock(live.mutex);
  if (thread.serial != serial) return;
  SampleFrame* frame = NodeFrame(thread.root, FileNodeOf(pool));
  AddRunningSamples(
      thread, in_runtime ? ProbeFrame(frame) : TalliedFrame(frame, counted->found_calls), count);
  const uint64_t spent_ns = Excess(ReadClockNs(CLOCK_THREAD_CPUTIME_ID), cpu_ns);
  thread.ledger.Waive(spent_ns);
  counted->overhead->sampling_ps +=
      (spent_ns + kSyscallsInSignal * TicksToNs(state.syscall_ticks)) * 1000;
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
  (SamplesStacks() ? StoreStack : StoreCounted)(*thread, serial, count, cpu_ns, context);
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
