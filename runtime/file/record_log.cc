// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/record_log.h"

#include <string.h>

#include "runtime/file/recording_file.h"
#include "runtime/os/text.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {
namespace {

constexpr size_t kSmallestChunk = 2 << 10;
constexpr size_t kLargestChunk = 256 << 10;

}  // namespace

void* RecordLog::AppendBytes(format::RecordKind kind, const void* record, size_t given_size,
                             size_t size, std::initializer_list<const char*> strings) {
  size_t whole_size = size;
  for (const char* text : strings) whole_size += strlen(text) + 1;
  whole_size = RoundUp(whole_size, 8);
  if (chunk_ == nullptr || RoomIn(chunk_) < whole_size) {
    const size_t usual = Min(Max(total_size_ / 4, kSmallestChunk), kLargestChunk);
    format::ChunkHeader* next =
        file_.AllocateChunk(format::ChunkKind::kRecords, Max(whole_size, usual), Need::kTotals);
    if (next == nullptr) return nullptr;
    chunk_ = next;
  }
  char* start = PayloadOf(chunk_) + chunk_->used;
  memcpy(start, record, given_size);
  *reinterpret_cast<format::RecordHeader*>(start) = {kind, static_cast<uint32_t>(whole_size)};
  char* out = start + size;
  for (const char* text : strings) {
    const size_t bytes = strlen(text) + 1;
    out = static_cast<char*>(memcpy(out, text, bytes)) + bytes;
  }
  total_size_ += whole_size;
  Publish(chunk_->used, chunk_->used + whole_size);
  return start;
}

void RecordLog::Warn(const char* code, const char* message) {
  StoreWarning(code, message);
  Say({message});
}

}  // namespace callspan::runtime
