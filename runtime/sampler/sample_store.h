// SPDX-License-Identifier: Apache-2.0
// The tree of sampled stacks and the log of sample times, in the file.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/format/samples.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

using format::SampleFrame;

class SampleStore {
 public:
  // These find or add frames, and give null if there is no room, or if they are given null.

  SampleFrame* ThreadFrame(uint32_t tree) CALLSPAN_LOCKED;
  SampleFrame* UnsampledFrame(SampleFrame* thread) CALLSPAN_LOCKED;
  // Once the tree is full, a new stack keeps only its innermost frame.
  SampleFrame* StackFrameOf(SampleFrame* thread, const StackWalk& walk) CALLSPAN_LOCKED;
  SampleFrame* NodeFrame(SampleFrame* thread, const void* node) CALLSPAN_LOCKED;
  SampleFrame* ProbeFrame(SampleFrame* node) CALLSPAN_LOCKED;
  // `calls` are innermost first. Once the tree is full, only that one is kept.
  SampleFrame* TalliedFrame(SampleFrame* node, const ArenaVector<FoundCall>& calls) CALLSPAN_LOCKED;

  // `last` is the thread's latest entry in the log.
  void AddSamples(SampleFrame* frame, format::SampleState activity, uint64_t count,
                  format::TimedSample*& last) CALLSPAN_LOCKED;

  // Empties the file of samples, but keeps the frames and the log's space.
  void Drop() CALLSPAN_LOCKED;

  // By id, less one.
  const ArenaVector<SampleFrame*>& frames() const CALLSPAN_LOCKED { return frames_; }

 private:
  // How far the log has been filled since the last drop.
  struct LogEnd {
    size_t chunk = 0;
    bool is_full = false;
  };

  bool GrowTable() CALLSPAN_LOCKED;
  bool MakeRoom(Need need) CALLSPAN_LOCKED;
  SampleFrame* Intern(const SampleFrame& key, Need need) CALLSPAN_LOCKED;
  SampleFrame* Child(const SampleFrame* parent, format::SampleFrameKind kind, Need need,
                     uint32_t owner = 0, uint64_t address = 0) CALLSPAN_LOCKED;
  SampleFrame* CodeChild(const SampleFrame* parent, const StackFrame& code,
                         Need need) CALLSPAN_LOCKED;
  SampleFrame* TalliedChild(const SampleFrame* parent, const FoundCall& call,
                            Need need) CALLSPAN_LOCKED;
  format::TimedSample* Log(const format::TimedSample& sample) CALLSPAN_LOCKED;

  ArenaVector<SampleFrame*> frames_ CALLSPAN_GUARDED;
  SampleFrame** table_ CALLSPAN_GUARDED = nullptr;  // Open addressing, at most half full.
  size_t table_size_ CALLSPAN_GUARDED = 0;
  format::ChunkHeader* frame_chunk_ CALLSPAN_GUARDED = nullptr;
  bool tree_full_ CALLSPAN_GUARDED = false;
  ArenaVector<format::ChunkHeader*> log_ CALLSPAN_GUARDED;
  LogEnd log_end_ CALLSPAN_GUARDED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_
