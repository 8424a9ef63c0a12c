// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/mapped_pages.h"

#include <sys/mman.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {

bool MappedPages::Reserve() {
  return extents_.Reserve(state.arena) && chunks_.Reserve(state.arena);
}

void MappedPages::AddExtent(uintptr_t start, size_t size) {
  extents_.AppendReserved({start, size, chunks_.size()});
}

void MappedPages::AddChunk(const format::ChunkHeader* chunk, size_t size, Refill refill) {
  chunks_.AppendReserved({reinterpret_cast<uintptr_t>(chunk), size, refill});
}

bool MappedPages::Contains(uintptr_t address) const {
  for (size_t i = extents_.size(); i-- > 0;) {
    if (address - extents_[i].start < extents_[i].size) return true;
  }
  return false;
}

bool MappedPages::Replace() {
  for (; replaced_extents_ < extents_.size(); ++replaced_extents_) {
    const Extent& extent = extents_[replaced_extents_];
    auto* pages = static_cast<char*>(MapPages(extent.size));
    if (pages == nullptr) return false;
    const size_t next = replaced_extents_ + 1;
    const size_t end = next < extents_.size() ? extents_[next].first_chunk : chunks_.size();
    for (size_t i = extent.first_chunk; i < end; ++i) {
      const Chunk& chunk = chunks_[i];
      auto* header = reinterpret_cast<format::ChunkHeader*>(pages + (chunk.start - extent.start));
      header->size = chunk.size;
      if (chunk.refill.write != nullptr) chunk.refill.write(chunk.refill.source, header);
    }
    if (Failed(Syscall(SYS_mremap, pages, extent.size, extent.size, MREMAP_MAYMOVE | MREMAP_FIXED,
                       extent.start))) {
      return false;
    }
  }
  return true;
}

}  // namespace callspan::runtime
