// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/image_writer.h"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {

ImageWriter::~ImageWriter() { CloseAll(); }

ImageWriter::Pages ImageWriter::PagesAround(uintptr_t address) const {
  const uintptr_t page = getauxval(AT_PAGESZ);
  if (const Elf64_Phdr* relro = FindSegment(image_, PT_GNU_RELRO)) {
    // The loader rounds both ends down.
    const uintptr_t start = (image_.bias + relro->p_vaddr) / page * page;
    const uintptr_t end = (image_.bias + relro->p_vaddr + relro->p_memsz) / page * page;
    if (address >= start && address < end) return {start, end - start, PROT_READ};
  }
  for (size_t i = 0; i < image_.header_count; ++i) {
    const Elf64_Phdr& segment = image_.headers[i];
    const uintptr_t start = image_.bias + segment.p_vaddr;
    if (segment.p_type != PT_LOAD || address - start >= segment.p_memsz) continue;
    const int protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                           ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    return {start / page * page, RoundUp(start % page + segment.p_memsz, page), protection};
  }
  return {};
}

bool ImageWriter::Open(uintptr_t address) {
  for (size_t i = 0; i < open_count_; ++i) {
    if (address - open_[i].start < open_[i].size) return true;
  }
  const Pages pages = PagesAround(address);
  if (pages.size == 0) return false;
  if ((pages.protection & PROT_WRITE) != 0) return true;
  if (open_count_ == kMostOpen) CloseAll();
  const long result = Syscall(SYS_mprotect, pages.start, pages.size, pages.protection | PROT_WRITE);
  if (Failed(result)) {
    error_ = result;
    return false;
  }
  open_[open_count_++] = pages;
  return true;
}

void ImageWriter::CloseAll() {
  for (; open_count_ != 0; --open_count_) {
    const Pages& pages = open_[open_count_ - 1];
    Syscall(SYS_mprotect, pages.start, pages.size, pages.protection);
  }
}

}  // namespace callspan::runtime
