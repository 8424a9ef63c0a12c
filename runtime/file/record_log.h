// SPDX-License-Identifier: Apache-2.0
// Appends to the file's records.
#ifndef CALLSPAN_RUNTIME_FILE_RECORD_LOG_H_
#define CALLSPAN_RUNTIME_FILE_RECORD_LOG_H_

#include <stddef.h>

#include <initializer_list>

#include "runtime/file/recording_file.h"
#include "runtime/format/records.h"

namespace callspan::runtime {

class RecordLog {
 public:
  explicit RecordLog(RecordingFile& file) : file_(file) {}

  // Returns the copy in the file, which may be updated in place; or null if there is no room.
  template <typename Record>
  Record* Append(const Record& record,
                 std::initializer_list<const char*> strings = {}) CALLSPAN_LOCKED {
    return static_cast<Record*>(
        AppendBytes(Record::kKind, &record, sizeof(record), sizeof(record), strings));
  }

  // Copies `given_size` bytes of a struct of `size`, whose rest is zero.
  void* AppendBytes(format::RecordKind kind, const void* record, size_t given_size, size_t size,
                    std::initializer_list<const char*> strings) CALLSPAN_LOCKED;

  // Stores a warning for the views. Null if there is no room.
  format::WarningRecord* StoreWarning(const char* code, const char* message) CALLSPAN_LOCKED {
    return Append(format::WarningRecord{.header = {}, .count = 1}, {code, message});
  }

  // Stores a warning, and says it on stderr.
  void Warn(const char* code, const char* message) CALLSPAN_LOCKED;

 private:
  RecordingFile& file_;
  format::ChunkHeader* chunk_ CALLSPAN_GUARDED = nullptr;
  size_t total_size_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_RECORD_LOG_H_
