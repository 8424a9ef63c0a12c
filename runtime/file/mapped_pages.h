// SPDX-License-Identifier: Apache-2.0
// The mapped parts of a file, and enough about them to put private memory in their place. The
// kernel takes the pages away if the file is emptied, or if a copy-on-write disk fills up, while
// threads may be anywhere in the code that uses them.
#ifndef CALLSPAN_RUNTIME_FILE_MAPPED_PAGES_H_
#define CALLSPAN_RUNTIME_FILE_MAPPED_PAGES_H_

#include <stddef.h>
#include <stdint.h>

#include "runtime/format/file.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Writes what a chunk's users cannot do without, such as pointers, into `chunk`, which is otherwise
// empty. It must not read the file.
struct Refill {
  void (*write)(const void* source, format::ChunkHeader* chunk) = nullptr;
  const void* source = nullptr;
};

class MappedPages {
 public:
  // Makes sure that the next AddExtent and AddChunk have memory.
  bool Reserve() CALLSPAN_LOCKED;
  void AddExtent(uintptr_t start, size_t size) CALLSPAN_LOCKED;
  // It lies in the latest extent.
  void AddChunk(const format::ChunkHeader* chunk, size_t size, Refill refill) CALLSPAN_LOCKED;

  bool Contains(uintptr_t address) const;

  // Each extent changes in one step, so no thread sees it half made. False if there is no memory.
  bool Replace() CALLSPAN_LOCKED;

 private:
  struct Chunk {
    uintptr_t start;
    size_t size;
    Refill refill;
  };

  struct Extent {
    uintptr_t start;
    size_t size;
    size_t first_chunk;
  };

  ArenaVector<Extent> extents_;
  ArenaVector<Chunk> chunks_ CALLSPAN_GUARDED;
  size_t replaced_extents_ CALLSPAN_GUARDED = 0;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_MAPPED_PAGES_H_
