// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/thread_search.h"

#include "runtime/os/clocks.h"
#include "runtime/os/proc_files.h"
#include "runtime/sampler/sample_signal.h"

namespace callspan::runtime {

bool ThreadSearch::AddListed(ThreadList& list, int watcher, bool from_birth) {
  bool found = false;
  list.Rewind();
  while (const int tid = list.Next()) {
    // /proc may be that of another pid namespace.
    if (tid == watcher || threads_.Find(tid) != nullptr || ThreadIsGone(state.pid, tid)) continue;
    found |= threads_.Add(tid, nullptr, from_birth) != nullptr;
  }
  return found;
}

void ThreadSearch::Begin(int watcher) {
  uncovered_ns_ = 0;
  if (!HasHadOneThread()) AddListed(list_, watcher, false);
}

void ThreadSearch::RepeatIfNeeded(int watcher) {
  constexpr uint64_t kSuspectNs = 2 * kNsPerMs;
  // Summing the threads' CPU time and listing the threads both take longer with more threads, so
  // the rest between two searches grows with their cost.
  constexpr uint64_t kLeastRest = 100;
  constexpr uint64_t kLongestRestNs = 100 * kNsPerMs;
  const uint64_t start_ns = MonotonicNs();
  if (HasHadOneThread() || start_ns < next_ns_) return;
  const uint64_t uncovered_ns = threads_.UncoveredNs();
  if (uncovered_ns > uncovered_ns_ + kSuspectNs) {
    // A thread that is found will cover its own time, so the next look must begin afresh.
    uncovered_ns_ = AddListed(list_, watcher, true) ? 0 : uncovered_ns;
  }
  next_ns_ = start_ns + Min(kLeastRest * (MonotonicNs() - start_ns), kLongestRestNs);
}

}  // namespace callspan::runtime
