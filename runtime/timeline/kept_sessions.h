// SPDX-License-Identifier: Apache-2.0
// The sessions that CALLSPAN_KEEP keeps. They are stored in small blocks of one size, so the space
// of one that is displaced fits any other.
#ifndef CALLSPAN_RUNTIME_TIMELINE_KEPT_SESSIONS_H_
#define CALLSPAN_RUNTIME_TIMELINE_KEPT_SESSIONS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/file/recording_file.h"
#include "runtime/format/timeline.h"

namespace callspan::runtime {

struct SessionBlock {
  format::ChunkHeader* chunk;
  SessionBlock* next;
};

// Returns the list `first` with `rest` at its end.
SessionBlock* JoinBlocks(SessionBlock* first, SessionBlock* rest);

// Every block that the file has had. They outlast a drop.
using SessionBlocks = ArenaVector<SessionBlock*>;

class KeptSessions {
 public:
  static constexpr size_t kBlockPayload = 2048 - sizeof(format::ChunkHeader);
  static constexpr size_t kBlockUnits =
      (kBlockPayload - sizeof(format::TimelineHeader)) / sizeof(format::Unit);

  // All of `blocks` must be free in the file.
  KeptSessions(RecordingFile& file, SessionBlocks& blocks) : file_(&file), all_blocks_(&blocks) {}

  // May answer yes in error.
  bool MayKeep(uint64_t wall_ns) const;

  // Whether to keep a session. If so, and the set is full, frees the quickest kept one.
  bool MakeRoom(uint64_t wall_ns) CALLSPAN_LOCKED;

  void Keep(uint64_t wall_ns, SessionBlock* blocks, uint64_t task = 0) CALLSPAN_LOCKED;
  // Adds a part that outlasted its task, or frees it if that task has been displaced.
  void Extend(uint64_t task, SessionBlock* blocks) CALLSPAN_LOCKED;
  void Free(SessionBlock* blocks) CALLSPAN_LOCKED;

  // Adds blocks to the list, and leaves in `header` what the next chunk needs.
  bool StorePart(uint32_t tree, format::TimelineHeader* header, const format::Unit* units,
                 size_t count, SessionBlock** blocks) CALLSPAN_LOCKED;

 private:
  struct Session {
    uint64_t wall_ns;
    SessionBlock* blocks;
    uint64_t task;  // Zero for a session in one part.
  };

  void RemoveQuickest() CALLSPAN_LOCKED;
  SessionBlock* TakeBlock() CALLSPAN_LOCKED;

  RecordingFile* file_;
  SessionBlocks* all_blocks_;
  size_t blocks_taken_ CALLSPAN_GUARDED = 0;
  SessionBlock* free_blocks_ CALLSPAN_GUARDED = nullptr;
  ArenaVector<Session> heap_ CALLSPAN_GUARDED;  // The quickest first.
  uint64_t bar_ns_ = 0;  // A session must be slower than this to enter a full heap.
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_KEPT_SESSIONS_H_
