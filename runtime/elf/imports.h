// SPDX-License-Identifier: Apache-2.0
// The address that a hook passes may be in another module: that of an inlined copy of a function
// from there, or of one that the other module's definition overrides.
#ifndef CALLSPAN_RUNTIME_ELF_IMPORTS_H_
#define CALLSPAN_RUNTIME_ELF_IMPORTS_H_

#include <stdint.h>

#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

struct Import {
  uint64_t pointer = 0;  // Where the loader put the address, as in the module's file. Zero if none.
  const char* symbol = "";
};

Import FindImport(const LoadedImage& image, uintptr_t function);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ELF_IMPORTS_H_
