// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_handler.h"

#include <ucontext.h>

#include "runtime/core/budget_keeping.h"
#include "runtime/core/locate.h"
#include "runtime/core/recording.h"
#include "runtime/core/slow_path.h"
#include "runtime/core/time_keeping.h"
#include "runtime/functions/tallies.h"
#include "runtime/os/clocks.h"
#include "runtime/os/own_code.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_signal.h"
#include "runtime/sampler/sampling.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

// Enough for a sample, and for the periodic work that it may do.
constexpr size_t kHandlerStackBytes = 32 << 10;

// Following more frames takes long enough to be left out of the program's time. Samples come due
// by that time alone, so the program always makes progress.
constexpr uint32_t kManyFrames = 64;

// The kernel takes about as long to deliver a signal and return from it, with cold caches.
constexpr uint64_t kSyscallsInSignal = 40;

// A signal, and the samples that it stands for.
struct Interruption {
  SampledThread* thread;
  uint64_t serial;
  uint64_t count;
  uint64_t cpu_ns;
  uint64_t ticks;  // When `cpu_ns` was read.
  const void* context;
};

bool TickWasInKernel(SampledThread& thread) {
  const uint64_t before_ns = thread.ticked_system_ns;
  thread.ticked_system_ns = TickedSystemNs(thread.tid);
  return thread.ticked_system_ns != before_ns;
}

// The number of intervals that the signal stands for.
uint64_t CountOf(SampledThread& thread, SignalSource source, uint64_t cpu_ns) {
  thread.signalled_cpu_ns = cpu_ns;
  if (source != SignalSource::kCpuTimer) return thread.ledger.OnTaskClock(cpu_ns);
  return thread.ledger.OnTick(cpu_ns, thread.ledger.paced() && TickWasInKernel(thread));
}

// The CPU clock takes a system call, and is needed only if the thread may have been preempted.
uint64_t SpentNs(const Interruption& sample) {
  constexpr uint64_t kShortestSuspectNs = 50 * kNsPerUs;
  const uint64_t ns = TicksToNs(ReadTicks() - sample.ticks);
  return ns < kShortestSuspectNs ? ns : Excess(ReadClockNs(CLOCK_THREAD_CPUTIME_ID), sample.cpu_ns);
}

void StoreStack(Sampling& sampling, const Interruption& sample) {
  SampledThread& thread = *sample.thread;
  StackWalk& walk = *thread.walk;
  walk.WalkInterrupted(sample.context, StackWalk::kMaxFrames);
  const MutexLock lock(live.mutex);
  if (thread.serial != sample.serial) return;
  sampling.threads.AddRunningSamples(thread, sampling.store.StackFrameOf(thread.root, walk),
                                     sample.count);
  DescribeThreadIfDue(thread);
  if (walk.size() < kManyFrames) return;
  const uint64_t spent_ns = SpentNs(sample);
  thread.ledger.Waive(spent_ns);
  sampling.threads.Waive(spent_ns);
}

// The sample goes to the node that is being charged, or to the tallied calls under that.
void StoreCounted(Sampling& sampling, const Interruption& sample) {
  SampledThread& thread = *sample.thread;
  Thread* counted = CurrentThread();
  if (counted == nullptr) return;
  Node* pool = Owns(counted->tree, local.cursor) ? PoolOf(local.cursor) : counted->tree.root;
  const bool in_runtime = IsRuntimeCode(InterruptedPc(sample.context));
  counted->found_calls.Truncate(0);
  if (!in_runtime) {
    // A thread that makes only tallied calls takes no slow path, which would do this.
    counted->overhead->skipped_ps += local.skipped_ps;
    local.skipped_ps = 0;
  }
  if (!in_runtime && TallyCount() != 0 && ShowsCallees(pool)) {
    FindTalliedCalls(*counted, pool, sample.context);
    if (Owns(counted->tree, local.cursor)) MarkLostCallsClosed();
  }
  const MutexLock lock(live.mutex);
  if (thread.serial != sample.serial) return;
  SampleStore& store = sampling.store;
  SampleFrame* frame = store.NodeFrame(thread.root, FileNodeOf(pool));
  frame = in_runtime ? store.ProbeFrame(frame) : store.TalliedFrame(frame, counted->found_calls);
  sampling.threads.AddRunningSamples(thread, frame, sample.count);
  const uint64_t spent_ns = SpentNs(sample);
  thread.ledger.Waive(spent_ns);
  counted->overhead->sampling_ps +=
      (spent_ns + kSyscallsInSignal * TicksToNs(state.syscall_ticks)) * 1000;
}

// A thread opens its task clock only once it has proved busy.
void RenewTaskClock(SampledThread& thread, SignalSource source, int signal) CALLSPAN_LOCKED {
  if (source == SignalSource::kSpentTaskClock) thread.task_clock.Close();
  if (!thread.wants_task_clock || thread.task_clock.is_open()) return;
  thread.wants_task_clock =
      thread.task_clock.Open(thread.tid, signal, state.options.sample_interval_ns);
}

void TakeSample(SignalSource source, void* context) {
  TryPoll();
  const OwnWork work;
  const int tid = ThreadId();
  Interruption sample = {nullptr, 0, 0, ReadClockNs(CLOCK_THREAD_CPUTIME_ID), ReadTicks(), context};
  Sampling* sampling = nullptr;
  {
    const MutexLock lock(live.mutex);
    sampling = live.recording != nullptr ? recording().sampling : nullptr;
    SampledThread* thread = sampling != nullptr ? sampling->threads.Find(tid) : nullptr;
    if (thread == nullptr || thread->ended) return;
    FollowSampleSignal(sampling->threads);
    thread->signal_stack.InstallUnlessThereIsOne(static_cast<ucontext_t*>(context)->uc_stack);
    if (thread->serial == 0) return;
    RenewTaskClock(*thread, source, sampling->threads.signal());
    if (SamplesStacks() && thread->walk == nullptr) {
      thread->walk = state.arena.New<StackWalk>();
      if (thread->walk == nullptr) return;
    }
    sample.thread = thread;
    sample.serial = thread->serial;
    sample.count = CountOf(*thread, source, sample.cpu_ns);
  }
  if (sample.count != 0) (SamplesStacks() ? StoreStack : StoreCounted)(*sampling, sample);
}

// The signal may have landed on a small alternate stack of the program's, or on a stack whose room
// is unknown.
void OnSample(SignalSource source, void* context) {
  const stack_t& stack = static_cast<const ucontext_t*>(context)->uc_stack;
  const uintptr_t room =
      reinterpret_cast<uintptr_t>(context) - reinterpret_cast<uintptr_t>(stack.ss_sp);
  if (room < stack.ss_size && room >= kHandlerStackBytes) return TakeSample(source, context);
  RunOnSideStack(kHandlerStackBytes, [&] { TakeSample(source, context); });
}

}  // namespace

int InstallSampleHandler() { return ClaimSampleSignal(OnSample); }

void FollowSampleSignal(SampledThreads& threads) {
  if (threads.signal() != SampleSignal()) threads.SetSignal(InstallSampleHandler());
}

}  // namespace callspan::runtime
