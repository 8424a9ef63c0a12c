// SPDX-License-Identifier: Apache-2.0
// What kSampleFrames and kSamples chunks hold. Samples are counted in intervals: one that came late
// counts for all the intervals since the last, so a count times Process::sample_interval_ns is a
// time.
#ifndef CALLSPAN_RUNTIME_FORMAT_SAMPLES_H_
#define CALLSPAN_RUNTIME_FORMAT_SAMPLES_H_

#include <stdint.h>

namespace callspan::format {

enum SampleState : uint32_t {
  kRunning = 0,
  kBlocked = 1,
  kPreempted = 2,
};
inline constexpr uint32_t kSampleStateCount = 3;

enum class SampleFrameKind : uint32_t {
  // The root of a thread's stacks. `owner` is its ThreadRecord::tree. It has no samples of its own:
  // `samples[kRunning]` counts the times that the thread was really interrupted.
  kThread = 1,
  // `address` is in an instruction of the module `owner`, as its symbol table has it. For code in
  // no module both are zero.
  kCode = 2,
  // Where calls are counted, it stands for the stack down to the Node at `address`. Its children
  // say what was running under that.
  kNode = 3,
  kTruncated = 4,  // Stands for outer frames that could not be followed.
  kUnsampled = 5,  // Holds time that no sample saw.
  kProbe = 6,      // Under a kNode: the runtime or a probe. Only version 1 gives it an address.
  // Under a kNode or another of these: a call of the tallied function `owner`. Where files of
  // version 1 have kCode frames, later ones have these.
  kFunction = 7,
};

// A kSampleFrames chunk is an array of these: a tree of stacks, updated in place.
struct SampleFrame {
  uint32_t id;      // From 1, dense in a process.
  uint32_t parent;  // A lower id; zero in a kThread.
  SampleFrameKind kind;
  uint32_t owner;
  uint64_t address;
  uint64_t samples[kSampleStateCount];  // Those in which this was the innermost frame.

  constexpr bool has_code() const {
    return kind == SampleFrameKind::kCode || kind == SampleFrameKind::kProbe;
  }
};
static_assert(sizeof(SampleFrame) == 48);

// A kSamples chunk is an array of these, written in sample mode only. One that is still the last of
// its thread may be extended in place.
struct TimedSample {
  static constexpr uint32_t kStateBits = 2;
  static constexpr uint32_t kMaxCount = ~uint32_t{0} >> kStateBits;

  uint64_t ticks;  // When its last interval ended.
  uint32_t frame;
  uint32_t count_and_state;

  constexpr uint32_t count() const { return count_and_state >> kStateBits; }
  constexpr uint32_t state() const { return count_and_state & ((1U << kStateBits) - 1); }
};
static_assert(sizeof(TimedSample) == 16);

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_SAMPLES_H_
