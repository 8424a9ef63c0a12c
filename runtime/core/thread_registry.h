// SPDX-License-Identifier: Apache-2.0
// The threads of one recording.
#ifndef CALLSPAN_RUNTIME_CORE_THREAD_REGISTRY_H_
#define CALLSPAN_RUNTIME_CORE_THREAD_REGISTRY_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/file/record_log.h"

namespace callspan::runtime {

// Later threads share the records of those that have ended.
inline constexpr size_t kMaxSeparateThreads = 1024;

class ThreadRegistry {
 public:
  ThreadRegistry(RecordingFile& file, RecordLog& records, Forest& forest)
      : file_(file), records_(records), forest_(forest) {}

  // A Thread with a tree and a record, for the calling thread; null if there is no room.
  Thread* Adopt() CALLSPAN_LOCKED;

  void MarkEnding(Thread& thread) CALLSPAN_LOCKED;

  const ArenaVector<Thread*>& all() const CALLSPAN_LOCKED { return all_; }

  // A record for a thread that has no tree.
  format::ThreadRecord* AddRecord(int tid) CALLSPAN_LOCKED;

 private:
  bool RetireIfGone(Thread& thread) CALLSPAN_LOCKED;
  void RetireEndedThreads() CALLSPAN_LOCKED;
  Thread* NewThread(int tid) CALLSPAN_LOCKED;
  Thread* ReuseThread() CALLSPAN_LOCKED;

  RecordingFile& file_;
  RecordLog& records_;
  Forest& forest_;
  ArenaVector<Thread*> all_ CALLSPAN_GUARDED;
  ArenaVector<Thread*> ending_ CALLSPAN_GUARDED;
  Thread* unfinished_ CALLSPAN_GUARDED = nullptr;
  Thread* idle_ CALLSPAN_GUARDED = nullptr;
  uint32_t last_tree_ CALLSPAN_GUARDED = 0;
  size_t adoptions_since_sweep_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_THREAD_REGISTRY_H_
