// SPDX-License-Identifier: Apache-2.0
// The process's file, as chunks. Space is written before it is mapped, so that a full disk is an
// error here rather than a SIGBUS in the program. Nothing is ever unmapped. All of it needs the
// process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_RECORDING_FILE_H_
#define CALLSPAN_RUNTIME_CORE_RECORDING_FILE_H_

#include <stddef.h>
#include <stdint.h>

#include <initializer_list>

#include "runtime/format/file.h"
#include "runtime/format/process.h"
#include "runtime/format/timeline.h"

namespace callspan::runtime {

// What space is wanted for. The end of the file is kept for totals, so they outlast the timeline.
enum class Need : uint8_t { kTimeline, kPaths, kTotals };

// Creates the file and sets state.header. In a forked child it first lets go of the parent's.
bool OpenRecordingFile(const format::Process& process);

// Gives the calling thread a descriptor table of its own, with only this file in it.
bool UseOwnDescriptorTable();

// Zero for the program's table, and one for that.
inline constexpr size_t kDescriptorTables = 2;
size_t DescriptorTableIndex();

// A mapped chunk with at least this many zero bytes of payload, none of them in use; or null,
// after noting why.
format::ChunkHeader* AllocateChunk(format::ChunkKind kind, size_t payload_size, Need need,
                                   uint32_t tree = 0);

template <typename T = char>
T* PayloadOf(format::ChunkHeader* chunk) {
  return reinterpret_cast<T*>(chunk + 1);
}

inline size_t RoomIn(const format::ChunkHeader* chunk) {
  return chunk->size - sizeof(*chunk) - chunk->used;
}

// Appends a timeline chunk without mapping it. Returns false, after noting why, if it cannot.
bool WriteTimelineChunk(uint32_t tree, const format::TimelineHeader& header,
                        const format::Unit* units, size_t count);

// Frees every timeline chunk, mapped or not.
void FreeTimelineChunks();

// Returns zero or minus the error number.
long CopyRecordingFile(const char* path);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RECORDING_FILE_H_
