// SPDX-License-Identifier: Apache-2.0
// The threads that are being sampled. Unless a comment says otherwise, all of it needs the
// process's lock.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_

#include <stdint.h>

#include "runtime/core/recording.h"
#include "runtime/process/process_state.h"
#include "runtime/sampler/cpu_ledger.h"
#include "runtime/sampler/sample_store.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

// For the thread's own signal handler, without the lock. The kernel alone takes some KiB of stack
// for a signal, which a fiber or a nearly full thread cannot spare. The program's handlers with
// SA_ONSTACK land here too, so the stack is roomy; only the pages that are touched take memory.
struct Workspace {
  char guard[kMaxPageSize];
  alignas(16) char signal_stack[1 << 20];
  StackWalk walk;
};

// What the watcher knew at its last look. For it alone, without the lock.
struct Watch {
  uint64_t serial;
  int task_clock;  // A descriptor, or zero.
  uint64_t wall_ns;
  uint64_t cpu_ns;
  uint64_t describe_ns;
  uint64_t described_cpu_ns;
  uint64_t preempted_total_ns;
  int64_t unexplained_ns;  // Time off the CPU that no sample covers yet.
  uint64_t due_ns[format::kSampleStateCount];
  SampleFrame* blocked_frame;
};

// Never freed. Once its thread is gone, it is given to a new one.
struct SampledThread {
  int tid;          // Zero while unused.
  uint64_t serial;  // New each time that sampling of a thread begins or goes on.
  bool ended;       // It is exiting, and is sampled no more.
  int timer;        // Negative if there is none.
  CpuLedger ledger;
  uint64_t start_wall_ns;
  uint64_t start_cpu_ns;
  uint64_t signalled_cpu_ns;  // Its CPU clock at the latest signal.
  uint64_t ticked_system_ns;
  Thread* counted;  // Its call tree; null in sample mode.
  format::ThreadRecord* record;
  format::ResourceUse earlier_resources;  // Of those that had the record before.
  SampleFrame* root;
  SampleFrame* running_frame;  // Of its latest sample.
  format::TimedSample* last_logged;
  Workspace* workspace;
  SampledThread* next;  // With the same hash, or among the unused.
  Watch watch;
};

inline bool SamplesStacks() { return state.options.mode == format::Mode::kSample; }

// Includes the unused ones. It only grows, and may be read without the lock.
const ArenaVector<SampledThread*>& SampledThreads();
SampledThread* FindSampledThread(int tid);

// These start the thread's timer. With `from_birth`, its first sample covers all its time so far.
// `counted` is null in sample mode.
SampledThread* AddSampledThread(int tid, Thread* counted, bool from_birth);
void ArmThread(SampledThread& thread, bool from_birth);

// Stops the timer. `cpu_ns` is the thread's clock, as last read.
void DisarmThread(SampledThread& thread, uint64_t cpu_ns);
// For a thread that is gone.
void RemoveSampledThread(SampledThread& thread);

void AddRunningSamples(SampledThread& thread, SampleFrame* frame, uint64_t count);
// In sample mode, stores the thread's name and resource use.
void DescribeThread(SampledThread& thread);

// Keeps the samples equal to the CPU time of the process, by adding what none has seen. Time that
// is waived is not the program's.
void OpenProcessAccount(bool from_birth);
void WaiveProcessTime(uint64_t ns);
void SettleProcessAccount();

// For a new file.
void ForgetSampledThreads();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLED_THREADS_H_
