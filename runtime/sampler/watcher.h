// SPDX-License-Identifier: Apache-2.0
// The thread that samples by the wall clock. No other kind of recording has one.
//
// glibc does not know of it, so a program keeps the fast paths of a single thread. It has its own
// table of descriptors, so the program can neither see nor close them. The kernel keeps privileges
// for each thread, so it ends once no thread of the program has those that it was born with. That
// includes the end of the program's last thread. One of the program's threads then starts another.
#ifndef CALLSPAN_RUNTIME_SAMPLER_WATCHER_H_
#define CALLSPAN_RUNTIME_SAMPLER_WATCHER_H_

#include <stdint.h>

#include "runtime/sampler/thread_search.h"
#include "runtime/sampler/wait_samples.h"

namespace callspan::runtime {

class Watcher {
 public:
  Watcher(SampledThreads& threads, SampleStore& store, ThreadSearch& search)
      : threads_(threads), search_(search), waits_(threads, store) {}

  // Starts the thread from the calling one, unless it runs. `run` must call Run.
  void Start(void (*run)()) CALLSPAN_LOCKED;
  void Run();

  // Zero unless it runs.
  int tid() const { return static_cast<int>(LoadShared(tid_)); }

  // Stores the waits that have passed while it did not run.
  void AddUnwatchedTime() CALLSPAN_LOCKED;

 private:
  bool Clone(void (*run)()) CALLSPAN_LOCKED;
  void WarnOfNoWatcher() CALLSPAN_LOCKED;
  bool LeaveDescriptorTable();
  bool ProgramHasItsPrivileges();
  void FindNewThreads();
  uint64_t NextPeriodNs();
  void SleepAbout(uint64_t period_ns);

  SampledThreads& threads_;
  ThreadSearch& search_;
  WaitSampler waits_;
  uint32_t tid_ = 0;  // The kernel clears it when the thread ends.
  char* memory_ CALLSPAN_GUARDED = nullptr;
  uint64_t next_start_ns_ CALLSPAN_GUARDED = 0;
  bool has_warned_ CALLSPAN_GUARDED = false;

  // The rest is the thread's own, while it runs.
  uint64_t privileges_ = 0;
  int peer_ = 0;  // The thread of the program that was last seen to have them.
  ThreadList list_;
  uint64_t cpu_ns_ = 0;
  uint64_t round_cost_ns_ = 0;
  uint64_t random_ = 0;
  char status_[16 << 10] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_WATCHER_H_
