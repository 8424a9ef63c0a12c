// SPDX-License-Identifier: Apache-2.0
// The tree of sampled stacks and the log of sample times, in the file. All of it needs the
// process's lock.
#ifndef CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_
#define CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_

#include <stdint.h>

#include "runtime/core/thread.h"
#include "runtime/format/samples.h"
#include "runtime/unwind/stack_walk.h"

namespace callspan::runtime {

using format::SampleFrame;

// These find or add frames, and give null if there is no room, or if they are given null.

SampleFrame* ThreadFrame(uint32_t tree);
SampleFrame* UnsampledFrame(SampleFrame* thread);
// Once the tree is full, a new stack keeps only its innermost frame.
SampleFrame* StackFrameOf(SampleFrame* thread, const StackWalk& walk);
SampleFrame* NodeFrame(SampleFrame* thread, const void* node);
SampleFrame* ProbeFrame(SampleFrame* node);
// `calls` are innermost first. Once the tree is full, only that one is kept.
SampleFrame* TalliedFrame(SampleFrame* node, const ArenaVector<FoundCall>& calls);

// `last` is the thread's latest entry in the log.
void AddSamples(SampleFrame* frame, format::SampleState activity, uint64_t count,
                format::TimedSample*& last);

// Keeps the frames, without their samples.
void DropSamples();
// For a new file.
void ForgetSamples();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_SAMPLE_STORE_H_
