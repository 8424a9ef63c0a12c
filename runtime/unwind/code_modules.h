// SPDX-License-Identifier: Apache-2.0
// Which executable or library holds an address. The loader's lock is never taken, so any thread may
// ask, in a signal handler too, if it has all signals blocked.
#ifndef CALLSPAN_RUNTIME_UNWIND_CODE_MODULES_H_
#define CALLSPAN_RUNTIME_UNWIND_CODE_MODULES_H_

#include <stdint.h>

#include "runtime/unwind/memory_reader.h"

namespace callspan::runtime {

// One module at one address. It outlives the module itself.
struct CodeModule {
  static constexpr uint32_t kMaxBuildIdSize = 32;

  uintptr_t start;
  uintptr_t end;
  uintptr_t bias;
  uintptr_t unwind_table;  // Zero if there is none.
  const char* loaded_name;
  const char* path;
  uintptr_t build_id_address;
  uint32_t build_id_size;
  uint8_t build_id[kMaxBuildIdSize];
  uint32_t serial;  // From 1.
  CodeModule* next;

  // For the sample store: the module's id in the recording with that number.
  uint32_t record_id;
  uint32_t recording;
};

// Null for an address in no module, such as generated code.
CodeModule* FindCodeModule(MemoryReader& memory, uintptr_t address);

// Meets all loaded modules, while names relative to the current directory still hold.
void MeetCodeModules(MemoryReader& memory);

void ResetCodeModulesAfterFork();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_CODE_MODULES_H_
