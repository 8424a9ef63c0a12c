// SPDX-License-Identifier: Apache-2.0
// The process's file, as chunks. Space is written before it is mapped, so that a full disk is an
// error here rather than a SIGBUS in the program. Nothing is ever unmapped.
#ifndef CALLSPAN_RUNTIME_FILE_RECORDING_FILE_H_
#define CALLSPAN_RUNTIME_FILE_RECORDING_FILE_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/file/file_descriptor.h"
#include "runtime/file/mapped_pages.h"
#include "runtime/format/file.h"
#include "runtime/format/process.h"
#include "runtime/format/timeline.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// What space is wanted for. The end of the file is kept for totals, so they outlast the timeline.
enum class Need : uint8_t { kTimeline, kPaths, kTotals };

class RecordingFile {
 public:
  // Creates the file, with `process` as its first chunk. Says why, if it cannot.
  bool Create(const format::Process& process) CALLSPAN_LOCKED;

  // The mapped copy of what Create was given.
  format::Process& process() const { return *process_; }

  const format::FileHeader& header() const CALLSPAN_LOCKED { return *header_; }
  FileDescriptor& descriptor() { return descriptor_; }

  // A mapped chunk with at least this many zero bytes of payload, none of them in use; or null,
  // after noting why.
  format::ChunkHeader* AllocateChunk(format::ChunkKind kind, size_t payload_size, Need need,
                                     uint32_t tree = 0, Refill refill = {}) CALLSPAN_LOCKED;

  // Appends a timeline chunk without mapping it. Returns false, after noting why, if it cannot.
  bool WriteTimelineChunk(uint32_t tree, const format::TimelineHeader& header,
                          const format::Unit* units, size_t count) CALLSPAN_LOCKED;

  // Frees every timeline chunk, mapped or not.
  void FreeTimelineChunks() CALLSPAN_LOCKED;

  // Counts a loss or repair in the file. The first loss of a kind is said on stderr.
  void NoteAnomaly(format::Anomaly anomaly, uint64_t count = 1);

  // Says the losses that were noted by the sampler's thread, which has no stderr.
  void SayAnomalies();

  // The file of this process, or of one that it was forked from, that is mapped there; or null.
  static RecordingFile* MappedAt(uintptr_t address);

  // Puts private memory in place of the file's pages, asks for a pause, and refuses all further
  // space. False if there is no memory for that.
  bool LetGo() CALLSPAN_LOCKED;
  // The same for a file whose pages are gone, which it says.
  bool Abandon() CALLSPAN_LOCKED;

 private:
  struct Space {
    uintptr_t address = 0;
    uint64_t size = 0;
  };

  // Adjacent chunks that were never mapped.
  struct Hole {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint64_t newly_free = 0;
  };

  uint64_t RoomFor(Need need, format::Anomaly* reason) const CALLSPAN_LOCKED;
  void NoteRefusal(Need need, format::Anomaly reason) CALLSPAN_LOCKED;
  bool IsIntact() CALLSPAN_LOCKED;
  void CutBack(int descriptor) CALLSPAN_LOCKED;
  bool Commit(uint64_t size) CALLSPAN_LOCKED;
  long MapAtEnd(uint64_t size) CALLSPAN_LOCKED;
  bool AddExtent(uint64_t size, Need need) CALLSPAN_LOCKED;
  void PunchHole(int descriptor, const Hole& hole) CALLSPAN_LOCKED;

  FileDescriptor descriptor_;
  MappedPages pages_;
  RecordingFile* older_ = nullptr;
  bool abandoned_ = false;
  format::Process* process_ = nullptr;
  uint32_t unsaid_anomalies_ = 0;  // A bit for each.
  format::FileHeader* header_ CALLSPAN_GUARDED = nullptr;
  uint64_t length_ CALLSPAN_GUARDED = 0;
  uint64_t freed_ CALLSPAN_GUARDED = 0;
  uint64_t mapped_ CALLSPAN_GUARDED = 0;
  Space spare_ CALLSPAN_GUARDED;  // The free chunk that ends the latest extent.
  // The disk is not asked for as much as it last refused, until the time has come.
  uint64_t refused_size_ CALLSPAN_GUARDED = 0;
  uint64_t retry_ns_ CALLSPAN_GUARDED = 0;
  bool timeline_ended_ CALLSPAN_GUARDED = false;
};

template <typename T = char>
T* PayloadOf(format::ChunkHeader* chunk) {
  return reinterpret_cast<T*>(chunk + 1);
}

inline size_t RoomIn(const format::ChunkHeader* chunk) {
  return chunk->size - sizeof(*chunk) - chunk->used;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_RECORDING_FILE_H_
