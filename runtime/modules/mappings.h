// SPDX-License-Identifier: Apache-2.0
// Finds the module that holds an address. The loader's lock is never taken, so any thread may ask,
// in a signal handler too, if it has all signals blocked.
#ifndef CALLSPAN_RUNTIME_MODULES_MAPPINGS_H_
#define CALLSPAN_RUNTIME_MODULES_MAPPINGS_H_

#include <stdint.h>

#include "runtime/modules/module_list.h"
#include "runtime/os/memory_reader.h"

namespace callspan::runtime {

// One module at one address. It is kept after the module has been unloaded.
struct Mapping {
  // Whether the module is known to be loaded here without asking the loader.
  bool IsPinned() const {
    return is_permanent ||
           (LoadShared(module->attachment) != nullptr && module->image.bias == bias);
  }

  Module* module;
  uintptr_t start;
  uintptr_t end;
  uintptr_t bias;
  uintptr_t unwind_table;       // Zero if there is none.
  AddressRange unwind_segment;  // The loaded segment that holds that table.
  uintptr_t dynamic;            // Its dynamic section.
  const char* loaded_name;
  uintptr_t build_id_address;
  uint32_t serial;    // From 1.
  bool is_permanent;  // Loaded with the program, and so never unloaded.
  bool is_pinnable;
  Mapping* next;
};

// Null for an address in no module, such as generated code.
Mapping* FindMapping(MemoryReader& memory, uintptr_t address);

// The same for a module that is known without asking the loader. Signals need not be blocked.
Mapping* FindPinnedMapping(uintptr_t address);

// Meets the loaded modules, while names relative to the current directory still hold.
void MeetMappings();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_MODULES_MAPPINGS_H_
