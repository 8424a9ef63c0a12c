// SPDX-License-Identifier: Apache-2.0
// The threads that have a CPU timer, and the account of the CPU time that their samples cover.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_

#include <stdint.h>

#include "runtime/process/process_state.h"
#include "runtime/sampler/cpu_ledger.h"
#include "runtime/sampler/sample_clocks.h"
#include "runtime/sampler/sample_store.h"
#include "runtime/sampler/signal_stack.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

// What the watcher knew at its last look at a thread. While it runs, for it alone.
struct Watch {
  uint64_t serial;
  uint64_t wall_ns;
  uint64_t cpu_ns;
  uint64_t preempted_total_ns;
  int64_t unexplained_ns;  // Time off the CPU that no sample covers yet.
  uint64_t due_ns[format::kSampleStateCount];
  SampleFrame* blocked_frame;
};

// Never freed. Once its thread is gone, it is given to a new one.
struct SampledThread {
  int tid;  // Zero while unused.
  // Zero unless samples are being stored, and new each time that they begin again. So whoever has
  // let go of the lock can tell whether a sample is still wanted.
  uint64_t serial;
  bool ended;  // It is exiting, and is sampled no more.
  int timer;   // Negative if there is none.
  TaskClock task_clock;
  bool wants_task_clock;
  SignalStack signal_stack;
  StackWalk* walk;  // For its own signal handler, which makes it.
  CpuLedger ledger;
  uint64_t start_wall_ns;
  uint64_t start_cpu_ns;
  uint64_t signalled_cpu_ns;  // Its CPU clock at the latest signal.
  uint64_t next_description_ns;
  uint64_t ticked_system_ns;
  Thread* counted;  // Its call tree; null in sample mode.
  format::ThreadRecord* record;
  format::ResourceUse earlier_resources;  // Used by ended threads that had this record.
  SampleFrame* root;                      // Null until its samples first begin.
  SampleFrame* running_frame;             // Of its latest sample.
  format::TimedSample* last_logged;
  SampledThread* next;  // In its hash bucket, or in the list of unused entries.
  Watch watch;
};

inline bool SamplesStacks() { return state.options.mode == format::Mode::kSample; }

inline bool SamplesWaits() {
  return SamplesStacks() && state.options.sample_clock == format::SampleClock::kWall;
}

// In sample mode, stores the thread's name and resource use.
void DescribeThread(SampledThread& thread) CALLSPAN_LOCKED;
// The same a few times a second, so that a killed process has them too.
void DescribeThreadIfDue(SampledThread& thread) CALLSPAN_LOCKED;

class SampledThreads {
 public:
  explicit SampledThreads(SampleStore& store) : store_(store) {}

  // Includes the unused ones. It only grows, and may be read without the lock.
  const ArenaVector<SampledThread*>& all() const { return all_; }
  SampledThread* Find(int tid) CALLSPAN_LOCKED;

  // With `from_birth`, the thread's first sample covers all its time so far. `counted` is null in
  // sample mode. Null if there is no memory.
  SampledThread* Add(int tid, Thread* counted, bool from_birth) CALLSPAN_LOCKED;
  // For the calling thread, as it exits.
  void End(SampledThread& thread) CALLSPAN_LOCKED;
  // For a thread that is gone.
  void Remove(SampledThread& thread) CALLSPAN_LOCKED;

  // The signal that the timers send; zero until one is set.
  int signal() const CALLSPAN_LOCKED { return signal_; }
  void SetSignal(int signal) CALLSPAN_LOCKED;

  // Whether samples are being stored. In sample mode the timers run in a pause too, since nothing
  // else would notice that it is time to go on.
  bool are_sampled() const CALLSPAN_LOCKED { return are_sampled_; }
  void Start(bool from_birth) CALLSPAN_LOCKED;
  void Stop() CALLSPAN_LOCKED;

  void AddRunningSamples(SampledThread& thread, SampleFrame* frame, uint64_t count) CALLSPAN_LOCKED;
  // Leaves out time of the process that was not the program's.
  void Waive(uint64_t ns) CALLSPAN_LOCKED { account_.covered_ns += ns; }
  // The process's CPU time that no sample covers.
  uint64_t UncoveredNs() const CALLSPAN_LOCKED;
  // In sample mode, describes the threads and adds the CPU time that no sample has seen.
  void Settle() CALLSPAN_LOCKED;

 private:
  static constexpr uint32_t kBuckets = 256;

  // Since the last start.
  struct CpuAccount {
    uint64_t covered_ns = 0;  // On the process's clock.
    // Time of ended threads that came to no sample. The next new thread takes it over, so that a
    // sample in one of many short threads also stands for the others.
    int64_t carried_ns = 0;
  };

  SampledThread*& BucketOf(int tid) CALLSPAN_LOCKED;
  SampledThread* TakeUnused() CALLSPAN_LOCKED;
  void GiveRecord(SampledThread& thread) CALLSPAN_LOCKED;
  void StartTimer(SampledThread& thread, uint64_t owed_ns) CALLSPAN_LOCKED;
  void BeginSamples(SampledThread& thread, bool from_birth) CALLSPAN_LOCKED;
  void EndSamples(SampledThread& thread, uint64_t cpu_ns) CALLSPAN_LOCKED;
  void AddUnsampled(SampledThread& thread, uint64_t ns) CALLSPAN_LOCKED;

  SampleStore& store_;
  ArenaVector<SampledThread*> all_;
  SampledThread* buckets_[kBuckets] CALLSPAN_GUARDED = {};
  SampledThread* unused_ CALLSPAN_GUARDED = nullptr;
  size_t sweep_position_ CALLSPAN_GUARDED = 0;
  size_t record_count_ CALLSPAN_GUARDED = 0;
  uint64_t last_serial_ CALLSPAN_GUARDED = 0;
  int signal_ CALLSPAN_GUARDED = 0;
  bool are_sampled_ CALLSPAN_GUARDED = false;
  CpuAccount account_ CALLSPAN_GUARDED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_
