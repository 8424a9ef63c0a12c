// SPDX-License-Identifier: Apache-2.0
// The notes of a loaded ELF image.
#ifndef CALLSPAN_RUNTIME_OS_ELF_NOTES_H_
#define CALLSPAN_RUNTIME_OS_ELF_NOTES_H_

#include <elf.h>
#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

struct LoadedImage {
  uintptr_t bias;  // Added to the addresses in the file.
  const Elf64_Phdr* headers;
  size_t header_count;
};

// The first of that type, or null.
inline const Elf64_Phdr* FindSegment(const LoadedImage& image, uint32_t type) {
  for (size_t i = 0; i < image.header_count; ++i) {
    if (image.headers[i].p_type == type) return &image.headers[i];
  }
  return nullptr;
}

struct Note {
  const uint8_t* data;  // Null if there is no such note.
  uint32_t size;
};

// Inline and free of libc calls, since the stub in every module uses it too.
template <size_t kOwnerSize>
Note FindNote(const LoadedImage& image, const char (&owner)[kOwnerSize], uint32_t type) {
  // Not the segment's alignment: mold puts notes aligned to 4 in a segment aligned to 8. The notes
  // that do want 8 (GNU properties) have sizes that need no padding.
  constexpr uintptr_t kMask = 3;
  for (size_t i = 0; i < image.header_count; ++i) {
    const Elf64_Phdr& segment = image.headers[i];
    if (segment.p_type != PT_NOTE) continue;
    const uintptr_t end = image.bias + segment.p_vaddr + segment.p_memsz;
    for (uintptr_t at = image.bias + segment.p_vaddr; at + sizeof(Elf64_Nhdr) <= end;) {
      const auto* note = reinterpret_cast<const Elf64_Nhdr*>(at);
      const auto* name = reinterpret_cast<const char*>(note + 1);
      const uintptr_t data = (at + sizeof(Elf64_Nhdr) + note->n_namesz + kMask) & ~kMask;
      if (data + note->n_descsz > end) break;
      bool wanted = note->n_type == type && note->n_namesz == kOwnerSize;
      for (size_t c = 0; wanted && c < kOwnerSize; ++c) wanted = name[c] == owner[c];
      if (wanted) return {reinterpret_cast<const uint8_t*>(data), note->n_descsz};
      at = (data + note->n_descsz + kMask) & ~kMask;
    }
  }
  return {};
}

inline Note FindBuildId(const LoadedImage& image) {
  return FindNote(image, "GNU", NT_GNU_BUILD_ID);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_ELF_NOTES_H_
