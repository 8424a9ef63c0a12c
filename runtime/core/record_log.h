// SPDX-License-Identifier: Apache-2.0
// Appending to the file's records. All of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_RECORD_LOG_H_
#define CALLSPAN_RUNTIME_CORE_RECORD_LOG_H_

#include <stddef.h>

#include <initializer_list>

#include "runtime/format/records.h"

namespace callspan::runtime {

// For a new file.
void ForgetRecords();

// Copies `given_size` bytes of a struct of `size`, whose rest is zero.
void* AppendRecordBytes(format::RecordKind kind, const void* record, size_t given_size, size_t size,
                        std::initializer_list<const char*> strings);

// Returns the copy in the file, which may be updated in place; or null if there is no room.
template <typename Record>
Record* AppendRecord(const Record& record, std::initializer_list<const char*> strings = {}) {
  return static_cast<Record*>(
      AppendRecordBytes(Record::kKind, &record, sizeof(record), sizeof(record), strings));
}

// Says the message on stderr, and stores it for the views.
void Warn(const char* code, const char* message);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_RECORD_LOG_H_
