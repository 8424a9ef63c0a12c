// SPDX-License-Identifier: Apache-2.0
// A thread's timeline. Events go to a mapped buffer in the file, which survives any death. When it
// is full it is sealed: copied to the end of the file, or left as part of a ring. Unless it says
// otherwise, all of it is for the owning thread, with signals blocked.
#ifndef CALLSPAN_RUNTIME_CORE_TIMELINE_H_
#define CALLSPAN_RUNTIME_CORE_TIMELINE_H_

#include <stddef.h>
#include <stdint.h>

#include <initializer_list>

#include "runtime/format/file.h"
#include "runtime/format/timeline.h"
#include "runtime/os/memory.h"

namespace callspan::runtime {

struct Thread;
struct SessionBlock;

struct ThreadTimeline {
  // Null once the timeline has ended; events then go to `discard`.
  format::ChunkHeader* buffer;
  char* discard;
  char* filtered;  // Room to leave out short calls.
  uint64_t next_sequence;
  ArenaVector<format::ChunkHeader*> ring;
  size_t ring_index;
  SessionBlock* session_blocks;  // What the open session has sealed so far.
};

// Needs the process's lock. Also forgets the buffers of an earlier file.
void ConfigureTimeline();

// Begins a chunk that does not continue the one before, at the cursor and the thread's time.
void OpenTimeline(Thread& thread);

// For a thread that is gone. Needs the process's lock.
void ReleaseTimelineBuffer(Thread& thread);

// Append before changing the cursor or the thread's time, from which a new chunk starts.
void AppendEvent(Thread& thread, format::EventKind kind, std::initializer_list<uint64_t> operands);
void AppendEnter(Thread& thread, uint32_t function);
void AppendExit(Thread& thread);
void AppendAdvance(Thread& thread, uint64_t ticks, uint64_t wait_ns, uint64_t preempted_ns);
void AppendText(Thread& thread, format::EventKind kind, const char* text);

// For KEEP=slowest and over: the buffer holds one session, which is then kept or forgotten.
bool KeepsSessions();
void EndSessionTimeline(Thread& thread, uint64_t wall_ns);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_TIMELINE_H_
