// SPDX-License-Identifier: Apache-2.0
// Finding the process's one runtime: the program's own, or else the first shared one.
#ifndef CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_
#define CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_

#include <link.h>

#include "runtime/abi/attachment.h"
#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

inline const abi::Runtime* RuntimeIn(const LoadedImage& image, bool is_program) {
  const Note note = FindNote(image, abi::kNoteOwner,
                             is_program ? abi::kNoteLinkedRuntime : abi::kNoteSharedRuntime);
  if (note.data == nullptr) return nullptr;
  return reinterpret_cast<const abi::Runtime*>(note.data +
                                               *reinterpret_cast<const int32_t*>(note.data));
}

// Among the modules in the caller's namespace.
inline const abi::Runtime* FindRuntime() {
  struct Search {
    bool in_program;
    const abi::Runtime* found;
  } search = {true, nullptr};
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* argument) {
        auto& [in_program, found] = *static_cast<Search*>(argument);
        found = RuntimeIn({info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum}, in_program);
        in_program = false;
        return found != nullptr ? 1 : 0;
      },
      &search);
  return search.found;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_STUB_FIND_RUNTIME_H_
