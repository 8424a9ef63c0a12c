// SPDX-License-Identifier: Apache-2.0
// What the timelines of all the threads of one recording share.
#ifndef CALLSPAN_RUNTIME_TIMELINE_TIMELINE_STORE_H_
#define CALLSPAN_RUNTIME_TIMELINE_TIMELINE_STORE_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/file/recording_file.h"
#include "runtime/timeline/kept_sessions.h"

namespace callspan::runtime {

// For KEEP=slowest and over: a buffer holds one session, which is then kept or forgotten.
inline bool KeepsSessions() {
  return state.options.keep == format::Keep::kSlowest || state.options.keep == format::Keep::kOver;
}

class TimelineStore {
 public:
  static constexpr size_t kLargestBuffer = 64 << 10;

  // Sizes the buffers by the options.
  TimelineStore(RecordingFile& file, KeptSessions& kept);

  RecordingFile& file() const { return file_; }
  KeptSessions& kept() const { return kept_; }

  size_t buffer_bytes() const { return buffer_bytes_; }
  // For LiveState::timeline_limit.
  uint32_t event_limit() const;
  // The buffers in each thread's ring; zero unless KEEP=last.
  size_t ring_size() const { return ring_size_; }

  // Counts the drops, after each of which a timeline must be opened anew.
  uint32_t drops() const { return LoadShared(drops_); }
  void Drop() CALLSPAN_LOCKED;

  // A clear buffer; null if there is no room.
  format::ChunkHeader* TakeBuffer() CALLSPAN_LOCKED;
  // Frees the buffer in the file. The caller clears it before it lets go of the lock.
  void GiveBack(format::ChunkHeader* buffer) CALLSPAN_LOCKED;

 private:
  RecordingFile& file_;
  KeptSessions& kept_;
  size_t buffer_bytes_;
  size_t ring_size_;
  uint32_t drops_ = 0;
  ArenaVector<format::ChunkHeader*> spare_buffers_ CALLSPAN_GUARDED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_TIMELINE_TIMELINE_STORE_H_
