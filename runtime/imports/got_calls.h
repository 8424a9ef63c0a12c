// SPDX-License-Identifier: Apache-2.0
// Calls through the GOT, as -fno-plt and some linkers' PLT make them. Such a slot also gives the
// function's address, so it keeps its value, and the instructions that call are changed instead.
#ifndef CALLSPAN_RUNTIME_IMPORTS_GOT_CALLS_H_
#define CALLSPAN_RUNTIME_IMPORTS_GOT_CALLS_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/imports/binding_block.h"
#include "runtime/imports/image_writer.h"

namespace callspan::runtime {

// The bindings of a module's GOT, by slot.
struct GotBindings {
  const Binding* Find(uintptr_t slot) const {
    const uintptr_t offset = slot - first_slot;
    return offset / sizeof(slot) < count && offset % sizeof(slot) == 0
               ? by_slot[offset / sizeof(slot)]
               : nullptr;
  }

  uintptr_t first_slot;
  size_t count;
  const Binding** by_slot;
};

// Sends the calls that one segment makes through those slots to their bindings' routes. Returns
// zero or minus the error number; the writer has its own.
long DivertGotCalls(const LinkedModule& module, const Elf64_Phdr& segment,
                    const GotBindings& bindings, ImageWriter& writer) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_GOT_CALLS_H_
