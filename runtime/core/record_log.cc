// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/record_log.h"

#include <string.h>

#include "runtime/core/process_state.h"
#include "runtime/core/recording_file.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

constexpr size_t kSmallestChunk = 2 << 10;
constexpr size_t kLargestChunk = 256 << 10;

format::ChunkHeader* chunk = nullptr;
size_t total_size = 0;

}  // namespace

void ForgetRecords() {
  chunk = nullptr;
  total_size = 0;
}

void* AppendRecordBytes(format::RecordKind kind, const void* record, size_t given_size, size_t size,
                        std::initializer_list<const char*> strings) {
  if (state.header == nullptr) return nullptr;
  size_t whole_size = size;
  for (const char* text : strings) whole_size += strlen(text) + 1;
  whole_size = RoundUp(whole_size, 8);
  if (chunk == nullptr || RoomIn(chunk) < whole_size) {
    const size_t usual = Min(Max(total_size / 4, kSmallestChunk), kLargestChunk);
    format::ChunkHeader* next =
        AllocateChunk(format::ChunkKind::kRecords, Max(whole_size, usual), Need::kTotals);
    if (next == nullptr) return nullptr;
    chunk = next;
  }
  char* start = PayloadOf(chunk) + chunk->used;
  memcpy(start, record, given_size);
  *reinterpret_cast<format::RecordHeader*>(start) = {kind, static_cast<uint32_t>(whole_size)};
  char* out = start + size;
  for (const char* text : strings) {
    const size_t bytes = strlen(text) + 1;
    out = static_cast<char*>(memcpy(out, text, bytes)) + bytes;
  }
  total_size += whole_size;
  Publish(chunk->used, chunk->used + whole_size);
  return start;
}

void Warn(const char* code, const char* message) {
  AppendRecord(format::WarningRecord{.header = {}, .count = 1}, {code, message});
  Say({message});
}

}  // namespace callspan::runtime
