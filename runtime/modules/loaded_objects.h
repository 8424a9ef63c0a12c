// SPDX-License-Identifier: Apache-2.0
// Asks the loader which of its modules holds an address, without its lock. Before glibc 2.35 that
// means reading its list, which leaves out what dlmopen has loaded.
#ifndef CALLSPAN_RUNTIME_MODULES_LOADED_OBJECTS_H_
#define CALLSPAN_RUNTIME_MODULES_LOADED_OBJECTS_H_

#include <stdint.h>

#include "runtime/os/memory_reader.h"
#include "runtime/os/optional_libc.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Bounds a walk of the loader's list, which another thread may be changing.
inline constexpr uint32_t kMaxLoadedModules = 65536;

bool FindLoadedObject(MemoryReader& memory, uintptr_t address,
                      glibc::FoundObject* object) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_MODULES_LOADED_OBJECTS_H_
