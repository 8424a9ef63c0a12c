// SPDX-License-Identifier: Apache-2.0
// The functions that one recording's file names. A function reaches the file at its first call.
#ifndef CALLSPAN_RUNTIME_FUNCTIONS_CALLED_FUNCTIONS_H_
#define CALLSPAN_RUNTIME_FUNCTIONS_CALLED_FUNCTIONS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/functions/function_table.h"
#include "runtime/modules/module_records.h"

namespace callspan::runtime {

struct CalledFunction : Function {
  const format::FunctionRecord* record;
  format::SessionTimesRecord* session_times;
};

class CalledFunctions {
 public:
  CalledFunctions(RecordLog& records, ModuleRecords& modules)
      : records_(records), modules_(modules) {}

  // Writes the function's record if the file lacks it. Zero if there is no room.
  uint32_t FileIdOf(Function function) CALLSPAN_LOCKED;

  // Reading needs no lock. Ids in the file run from 1 to size().
  CalledFunction& operator[](uint32_t file_id) const { return called_[file_id - 1]; }
  uint32_t size() const { return static_cast<uint32_t>(called_.size()); }
  CalledFunction* begin() const { return called_.begin(); }
  CalledFunction* end() const { return called_.end(); }

 private:
  bool IsWritten(Function function) const;
  uint32_t Write(Function function) CALLSPAN_LOCKED;
  void WriteStatementsAround(Function statement) CALLSPAN_LOCKED;

  RecordLog& records_;
  ModuleRecords& modules_;
  ArenaVector<CalledFunction> called_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FUNCTIONS_CALLED_FUNCTIONS_H_
