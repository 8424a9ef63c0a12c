// SPDX-License-Identifier: Apache-2.0
// Finds, in sample mode, the threads that have not announced themselves.
#ifndef CALLSPAN_RUNTIME_SAMPLER_THREAD_SEARCH_H_
#define CALLSPAN_RUNTIME_SAMPLER_THREAD_SEARCH_H_

#include <stdint.h>

#include "runtime/sampler/sampled_threads.h"
#include "runtime/sampler/task_files.h"

namespace callspan::runtime {

class ThreadSearch {
 public:
  explicit ThreadSearch(SampledThreads& threads) : threads_(threads) {}

  // Adds every thread in the list but `watcher`. Returns true if any was new.
  bool AddListed(ThreadList& list, int watcher, bool from_birth) CALLSPAN_LOCKED;

  // For a start: adds the threads that there are.
  void Begin(int watcher) CALLSPAN_LOCKED;
  // Searches again if the process has used CPU time that no sample explains.
  void RepeatIfNeeded(int watcher) CALLSPAN_LOCKED;

  // For a forked child, since the list is its parent's.
  void Close() CALLSPAN_LOCKED { list_.Close(); }

 private:
  SampledThreads& threads_;
  ThreadList list_ CALLSPAN_GUARDED;
  uint64_t uncovered_ns_ CALLSPAN_GUARDED = 0;  // At the last search.
  uint64_t next_ns_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_THREAD_SEARCH_H_
