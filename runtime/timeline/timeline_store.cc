// SPDX-License-Identifier: Apache-2.0
#include "runtime/timeline/timeline_store.h"

namespace callspan::runtime {
namespace {

constexpr size_t kSmallestBuffer = 2 << 10;
// Past the limit: the longest event of a fast path, and the one that ends the timeline.
constexpr size_t kTailBytes = 48;

}  // namespace

TimelineStore::TimelineStore(RecordingFile& file, KeptSessions& kept) : file_(file), kept_(kept) {
  const options::Options& options = state.options;
  const bool is_ring = options.keep == format::Keep::kLast;
  const uint64_t share = Min(options.max_size / 32, is_ring ? options.keep_amount / 4 : UINT64_MAX);
  buffer_bytes_ = Min(Max(share, kSmallestBuffer), kLargestBuffer) / 64 * 64;
  // One more than the size asks for, since the newest is never full.
  ring_size_ = is_ring ? (options.keep_amount + buffer_bytes_ - 1) / buffer_bytes_ + 1 : 0;
}

uint32_t TimelineStore::event_limit() const {
  return static_cast<uint32_t>(buffer_bytes_ - kTailBytes);
}

void TimelineStore::Drop() {
  Publish(drops_, drops_ + 1);
  file_.FreeTimelineChunks();
}

format::ChunkHeader* TimelineStore::TakeBuffer() {
  if (spare_buffers_.size() == 0) {
    return file_.AllocateChunk(format::ChunkKind::kTimeline,
                               sizeof(format::TimelineHeader) + buffer_bytes_, Need::kTimeline);
  }
  format::ChunkHeader* buffer = spare_buffers_.end()[-1];
  spare_buffers_.Truncate(spare_buffers_.size() - 1);
  return buffer;
}

void TimelineStore::GiveBack(format::ChunkHeader* buffer) {
  Publish(buffer->kind, format::ChunkKind::kFree);
  spare_buffers_.Append(state.arena, buffer);
}

}  // namespace callspan::runtime
