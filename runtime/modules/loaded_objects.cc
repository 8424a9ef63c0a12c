// SPDX-License-Identifier: Apache-2.0
#include "runtime/modules/loaded_objects.h"

#include <string.h>
#include <sys/auxv.h>

#include "runtime/modules/module_list.h"
#include "runtime/os/elf_notes.h"
#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

using glibc::FoundObject;

// Returns whether the module holds the address.
bool DescribeSegments(MemoryReader& memory, uintptr_t segments, size_t count, uintptr_t bias,
                      uintptr_t address, FoundObject* object) {
  object->start = UINTPTR_MAX;
  object->end = object->unwind_table = 0;
  Elf64_Phdr segment;
  for (size_t i = 0; i < count && memory.Read(segments + i * sizeof(segment), &segment); ++i) {
    if (segment.p_type == PT_GNU_EH_FRAME) object->unwind_table = bias + segment.p_vaddr;
    if (segment.p_type != PT_LOAD) continue;
    object->start = Min(object->start, bias + segment.p_vaddr);
    object->end = Max(object->end, bias + segment.p_vaddr + segment.p_memsz);
  }
  return address >= object->start && address < object->end;
}

// The loader's entry for the program, which heads its list. A static program has no such list, and
// gets one with the vDSO.
const link_map* FindProgram() {
  LoadedImage image = ProgramHeaders();
  const Elf64_Phdr* own = FindSegment(image, PT_PHDR);
  // Without that entry, the segments' table follows the ELF header.
  image.bias =
      getauxval(AT_PHDR) -
      (own != nullptr ? own->p_vaddr : FindSegment(image, PT_LOAD)->p_vaddr + sizeof(Elf64_Ehdr));
  const Elf64_Phdr* dynamic = FindSegment(image, PT_DYNAMIC);
  if (dynamic != nullptr && FindSegment(image, PT_INTERP) != nullptr) {
    for (const auto* entry = reinterpret_cast<const Elf64_Dyn*>(image.bias + dynamic->p_vaddr);
         entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_DEBUG && entry->d_un.d_ptr != 0)
        return reinterpret_cast<const r_debug*>(entry->d_un.d_ptr)->r_map;
    }
  }
  static char no_name[] = "";
  static char vdso_name[] = "linux-vdso.so.1";
  static link_map vdso;
  static link_map program;
  vdso = {getauxval(AT_SYSINFO_EHDR), vdso_name, nullptr, nullptr, &program};
  program = {image.bias, no_name, nullptr, &vdso, nullptr};
  return &program;
}

bool SearchLoadersList(MemoryReader& memory, uintptr_t address, FoundObject* object) {
  static const link_map* program = nullptr;
  if (program == nullptr) program = FindProgram();
  object->link = program;
  if (DescribeSegments(memory, getauxval(AT_PHDR), getauxval(AT_PHNUM), program->l_addr, address,
                       object)) {
    return true;
  }
  // A library has its ELF header at its bias, so only the nearest one below the address can hold
  // it.
  uintptr_t nearest = 0;
  link_map link = {};
  const link_map* next = LoadShared(program->l_next);
  for (uint32_t i = 0;
       i < kMaxLoadedModules && memory.Read(reinterpret_cast<uintptr_t>(next), &link);
       ++i, next = link.l_next) {
    if (link.l_addr > address || link.l_addr <= nearest) continue;
    nearest = link.l_addr;
    object->link = next;
  }
  Elf64_Ehdr header;
  return memory.Read(nearest, &header) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         DescribeSegments(memory, nearest + header.e_phoff, header.e_phnum, nearest, address,
                          object);
}

}  // namespace

bool FindLoadedObject(MemoryReader& memory, uintptr_t address, FoundObject* object) {
  const VectorKeeper keeper(live.vector_keepers);
  if (glibc::FindObject == nullptr) return SearchLoadersList(memory, address, object);
  return glibc::FindObject(reinterpret_cast<const void*>(address), object) == 0;
}

}  // namespace callspan::runtime
