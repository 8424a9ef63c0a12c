// SPDX-License-Identifier: Apache-2.0
// The modules that one recording's file names.
#ifndef CALLSPAN_RUNTIME_MODULES_MODULE_RECORDS_H_
#define CALLSPAN_RUNTIME_MODULES_MODULE_RECORDS_H_

#include <stdint.h>

#include "runtime/file/record_log.h"
#include "runtime/modules/mappings.h"
#include "runtime/modules/module_list.h"

namespace callspan::runtime {

// Says and stores the module's path, followed by `problem`.
void WarnOfModule(RecordLog& records, const char* code, const Module& module,
                  const char* problem) CALLSPAN_LOCKED;

class ModuleRecords {
 public:
  explicit ModuleRecords(RecordLog& records) : records_(records) {}

  // Writes the module's record if the file lacks it. Zero if there is no room.
  uint32_t FileIdOf(Module& module) CALLSPAN_LOCKED;
  // The same for one whose code a sample has found, and which readers must name by address.
  uint32_t FileIdOfSampled(const Mapping& mapping) CALLSPAN_LOCKED;

 private:
  RecordLog& records_;
  // By id, less one. A Module::file_id that this does not confirm is from another recording.
  ArenaVector<const Module*> written_ CALLSPAN_GUARDED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_MODULES_MODULE_RECORDS_H_
