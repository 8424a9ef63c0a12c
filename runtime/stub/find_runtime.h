// SPDX-License-Identifier: Apache-2.0
// Finding the process's one runtime: the program's own, or else the first shared one.
#ifndef CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_
#define CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_

#include <link.h>

#include "runtime/abi/attachment.h"
#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

inline const abi::Runtime* FindRuntime() {
  struct Search {
    bool in_program;
    const abi::Runtime* found;
  } search = {true, nullptr};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* argument) {
        auto& [in_program, found] = *static_cast<Search*>(argument);
        const Note note =
            FindNote({info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum}, abi::kNoteOwner,
                     in_program ? abi::kNoteLinkedRuntime : abi::kNoteSharedRuntime);
        in_program = false;
        if (note.data == nullptr) return 0;
        found = reinterpret_cast<const abi::Runtime*>(note.data +
                                                      *reinterpret_cast<const int32_t*>(note.data));
        return 1;
      },
      &search);
  return search.found;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_
