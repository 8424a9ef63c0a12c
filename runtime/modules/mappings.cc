// SPDX-License-Identifier: Apache-2.0
#include "runtime/modules/mappings.h"

#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "runtime/modules/loaded_objects.h"
#include "runtime/os/elf_notes.h"
#include "runtime/os/vector_keeper.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kBuckets = 256;

struct MappingTable {
  Mapping* buckets[kBuckets];
  ArenaVector<Mapping*> pinnable;  // Those that have been pinned. Searched without the lock.
  uint32_t count CALLSPAN_GUARDED;
  char name[PATH_MAX] CALLSPAN_GUARDED;
  alignas(8) uint8_t notes[1024] CALLSPAN_GUARDED;
};

constinit MappingTable table = {};

Mapping*& BucketOf(uintptr_t start) { return table.buckets[(start >> 12) % (kBuckets - 5)]; }

bool MemoryHolds(MemoryReader& memory, uintptr_t address, const uint8_t* bytes, size_t size) {
  uint8_t byte = 0;
  for (size_t i = 0; i < size; ++i) {
    if (!memory.Read(address + i, &byte) || byte != bytes[i]) return false;
  }
  return true;
}

uintptr_t NameAddress(MemoryReader& memory, const glibc::FoundObject& object) {
  uintptr_t name = 0;
  memory.Read(reinterpret_cast<uintptr_t>(&object.link->l_name), &name);
  return name;
}

// Another library of the same size may have been loaded where this one was.
bool IsStillLoaded(MemoryReader& memory, const Mapping& mapping, const glibc::FoundObject& object) {
  if (mapping.start != object.start || mapping.unwind_table != object.unwind_table) {
    return false;
  }
  if (mapping.loaded_name[0] == '\0') return true;
  const Module& module = *mapping.module;
  if (module.build_id_size != 0) {
    return MemoryHolds(memory, mapping.build_id_address, module.build_id, module.build_id_size);
  }
  const size_t size = strlen(mapping.loaded_name) + 1;
  return MemoryHolds(memory, NameAddress(memory, object),
                     reinterpret_cast<const uint8_t*>(mapping.loaded_name), size);
}

Mapping* FindKnown(MemoryReader& memory, const glibc::FoundObject& object) {
  Mapping* mapping = LoadShared(BucketOf(object.start));
  while (mapping != nullptr && !IsStillLoaded(memory, *mapping, object)) mapping = mapping->next;
  return mapping;
}

// Calls `visit` with each program header, until it returns true.
template <typename Visit>
void SearchSegments(MemoryReader& memory, const Mapping& mapping, Visit visit) {
  // A library starts with its ELF header; the executable's mapping may be reported in parts.
  Elf64_Ehdr header = {};
  const bool is_executable = mapping.loaded_name[0] == '\0';
  if (!is_executable && !memory.Read(mapping.start, &header)) return;
  const uintptr_t segments = is_executable ? getauxval(AT_PHDR) : mapping.start + header.e_phoff;
  const size_t count = is_executable ? getauxval(AT_PHNUM) : header.e_phnum;
  Elf64_Phdr segment;
  for (size_t i = 0; i < count && memory.Read(segments + i * sizeof(segment), &segment); ++i) {
    if (visit(segment)) return;
  }
}

// The result points into the table.
Note ReadBuildId(MemoryReader& memory, Mapping& mapping) CALLSPAN_LOCKED {
  Note id = {};
  SearchSegments(memory, mapping, [&](Elf64_Phdr& segment) {
    AssumeLocked();
    const uintptr_t address = mapping.bias + segment.p_vaddr;
    segment.p_memsz = Min(segment.p_memsz, sizeof(table.notes));
    if (segment.p_type != PT_NOTE || !memory.Read(address, table.notes, segment.p_memsz))
      return false;
    id = FindBuildId({reinterpret_cast<uintptr_t>(table.notes) - segment.p_vaddr, &segment, 1});
    if (id.data != nullptr) mapping.build_id_address = address + (id.data - table.notes);
    return id.data != nullptr;
  });
  return id;
}

void FindUnwindSegment(MemoryReader& memory, Mapping& mapping) {
  SearchSegments(memory, mapping, [&](const Elf64_Phdr& segment) {
    const AddressRange range = {mapping.bias + segment.p_vaddr, segment.p_filesz};
    const bool found = segment.p_type == PT_LOAD && (segment.p_flags & PF_R) != 0 &&
                       range.Contains(mapping.unwind_table);
    if (found) mapping.unwind_segment = range;
    return found;
  });
}

Mapping* AddMapping(MemoryReader& memory, const glibc::FoundObject& object) CALLSPAN_LOCKED {
  uintptr_t bias = 0;
  if (!memory.Read(reinterpret_cast<uintptr_t>(&object.link->l_addr), &bias) ||
      !memory.ReadText(NameAddress(memory, object), table.name, PATH_MAX)) {
    return nullptr;
  }
  const char* name = state.arena.Copy(table.name);
  auto* mapping = state.arena.New<Mapping>();
  if (name[0] != table.name[0] || mapping == nullptr) return nullptr;
  mapping->start = object.start;
  mapping->end = object.end;
  mapping->bias = bias;
  mapping->unwind_table = object.unwind_table;
  memory.Read(reinterpret_cast<uintptr_t>(&object.link->l_ld), &mapping->dynamic);
  mapping->loaded_name = name;
  FindUnwindSegment(memory, *mapping);
  mapping->module = InternModule(name, ReadBuildId(memory, *mapping));
  if (mapping->module == nullptr) return nullptr;
  mapping->serial = ++table.count;
  mapping->next = BucketOf(mapping->start);
  Publish(BucketOf(mapping->start), mapping);
  return mapping;
}

[[gnu::noinline]] Mapping* AskLoader(MemoryReader& memory, uintptr_t address,
                                     bool is_permanent) CALLSPAN_LOCKED {
  const VectorKeeper keeper(live.vector_keepers);
  glibc::FoundObject object;
  if (!FindLoadedObject(memory, address, &object)) return nullptr;
  Mapping* mapping = FindKnown(memory, object);
  if (mapping == nullptr && (mapping = AddMapping(memory, object)) == nullptr) return nullptr;
  mapping->is_permanent |= is_permanent;
  if (!mapping->is_pinnable && mapping->IsPinned())
    mapping->is_pinnable = table.pinnable.Append(state.arena, mapping);
  return mapping;
}

}  // namespace

Mapping* FindPinnedMapping(uintptr_t address) {
  for (size_t i = 0, count = table.pinnable.size(); i < count; ++i) {
    Mapping* mapping = table.pinnable[i];
    if (address - mapping->start < mapping->end - mapping->start && mapping->IsPinned())
      return mapping;
  }
  return nullptr;
}

Mapping* FindMapping(MemoryReader& memory, uintptr_t address) {
  if (Mapping* mapping = FindPinnedMapping(address)) return mapping;
  const MutexLock lock(live.mutex);
  return AskLoader(memory, address, false);
}

void MeetMappings() {
  const MutexLock lock(live.mutex);
  MemoryReader memory;
  glibc::FoundObject executable;
  if (!FindLoadedObject(memory, getauxval(AT_ENTRY), &executable)) return;
  AskLoader(memory, getauxval(AT_ENTRY), true);
  // The loader is in its own list, and whatever dlopen has added comes after it.
  const uintptr_t loader = getauxval(AT_BASE);
  bool is_permanent = loader != 0;
  link_map link = {};
  link.l_next = const_cast<link_map*>(executable.link);
  for (uint32_t i = 0;
       i < kMaxLoadedModules && memory.Read(reinterpret_cast<uintptr_t>(link.l_next), &link); ++i) {
    char first = '/';
    memory.Read(reinterpret_cast<uintptr_t>(link.l_name), &first);
    if (is_permanent || first != '/')
      AskLoader(memory, reinterpret_cast<uintptr_t>(link.l_ld), is_permanent);
    if (link.l_addr == loader) is_permanent = false;
  }
}

}  // namespace callspan::runtime
