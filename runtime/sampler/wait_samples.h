// SPDX-License-Identifier: Apache-2.0
// Samples of the time that threads spend off the CPU, which the watcher takes without waking them.
#ifndef CALLSPAN_RUNTIME_SAMPLER_WAIT_SAMPLES_H_
#define CALLSPAN_RUNTIME_SAMPLER_WAIT_SAMPLES_H_

#include <stdint.h>

#include "runtime/sampler/sampled_threads.h"
#include "runtime/sampler/task_files.h"

namespace callspan::runtime {

class WaitSampler {
 public:
  WaitSampler(SampledThreads& threads, SampleStore& store) : threads_(threads), store_(store) {}

  // These are for the watcher, without the lock. `period_ns` is the usual time between looks.
  void OpenMemory();
  void LookAt(SampledThread& thread, uint64_t period_ns);

  // While no watcher runs: stores the waits since its last look, as unsampled.
  void AddUnwatchedTime(SampledThread& thread) CALLSPAN_LOCKED;

 private:
  // A thread as it was when the look began.
  struct Look {
    int tid;
    uint64_t serial;
    uint64_t wall_ns;
    uint64_t cpu_ns;
  };

  static Look BeginLook(SampledThread& thread);
  void SamplePreemption(SampledThread& thread, const Look& look);
  bool FindBlockedFrame(SampledThread& thread, const Look& look, const BlockedAt& place);
  void SampleWaiting(SampledThread& thread, const Look& look, uint64_t period_ns);

  SampledThreads& threads_;
  SampleStore& store_;
  StackWalk walk_;
  uint8_t copied_pages_[MemoryReader::kPages * MemoryReader::kPageSize] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_WAIT_SAMPLES_H_
