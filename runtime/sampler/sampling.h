// SPDX-License-Identifier: Apache-2.0
// All that the sampler keeps for one recording.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLING_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLING_H_

#include <stdint.h>

#include "runtime/sampler/sample_store.h"
#include "runtime/sampler/sampled_threads.h"
#include "runtime/sampler/thread_search.h"

namespace callspan::runtime {

class Watcher;

struct Sampling {
  SampleStore store;
  SampledThreads threads{store};
  ThreadSearch search{threads};
  Watcher* watcher = nullptr;           // Only for the wall clock.
  uint32_t drops CALLSPAN_GUARDED = 0;  // How many of the recording's drops `store` has seen.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLING_H_
