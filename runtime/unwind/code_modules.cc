// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/code_modules.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sys/auxv.h>

#include "runtime/os/elf_notes.h"
#include "runtime/os/exclusion.h"
#include "runtime/os/memory.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kBuckets = 256;
constexpr uint32_t kMaxLoadedModules = 65536;

// Searched without the lock, which guards additions and the buffers.
struct ModuleTable {
  CodeModule* buckets[kBuckets];
  Mutex mutex;
  Arena arena;
  uint32_t count;
  char path[PATH_MAX];
  alignas(8) uint8_t notes[1024];
};
constinit ModuleTable table = {};

CodeModule*& BucketOf(uintptr_t start) { return table.buckets[(start >> 12) % (kBuckets - 5)]; }

bool MemoryHolds(MemoryReader& memory, uintptr_t address, const uint8_t* bytes, size_t size) {
  uint8_t byte = 0;
  for (size_t i = 0; i < size; ++i) {
    if (!memory.Read(address + i, &byte) || byte != bytes[i]) return false;
  }
  return true;
}

uintptr_t NameAddress(MemoryReader& memory, const dl_find_object& object) {
  uintptr_t name = 0;
  memory.Read(reinterpret_cast<uintptr_t>(&object.dlfo_link_map->l_name), &name);
  return name;
}

// Another library of the same size may have been loaded where this one was.
bool IsStillLoaded(MemoryReader& memory, const CodeModule& module, const dl_find_object& object) {
  if (module.start != reinterpret_cast<uintptr_t>(object.dlfo_map_start) ||
      module.unwind_table != reinterpret_cast<uintptr_t>(object.dlfo_eh_frame)) {
    return false;
  }
  if (module.loaded_name[0] == '\0') return true;
  if (module.build_id_size != 0) {
    return MemoryHolds(memory, module.build_id_address, module.build_id, module.build_id_size);
  }
  size_t size = 1;
  while (module.loaded_name[size - 1] != '\0') ++size;
  return MemoryHolds(memory, NameAddress(memory, object),
                     reinterpret_cast<const uint8_t*>(module.loaded_name), size);
}

CodeModule* FindKnown(MemoryReader& memory, const dl_find_object& object) {
  CodeModule* module = LoadShared(BucketOf(reinterpret_cast<uintptr_t>(object.dlfo_map_start)));
  while (module != nullptr && !IsStillLoaded(memory, *module, object)) module = module->next;
  return module;
}

void ReadBuildId(MemoryReader& memory, CodeModule& module) {
  // A library starts with its ELF header; the executable's mapping may be reported in parts.
  Elf64_Ehdr header = {};
  const bool is_executable = module.loaded_name[0] == '\0';
  if (!is_executable && !memory.Read(module.start, &header)) return;
  const uintptr_t segments = is_executable ? getauxval(AT_PHDR) : module.start + header.e_phoff;
  const size_t count = is_executable ? getauxval(AT_PHNUM) : header.e_phnum;
  Elf64_Phdr segment;
  for (size_t i = 0; i < count && memory.Read(segments + i * sizeof(segment), &segment); ++i) {
    const uintptr_t address = module.bias + segment.p_vaddr;
    segment.p_memsz = Min(segment.p_memsz, sizeof(table.notes));
    if (segment.p_type != PT_NOTE || !memory.Read(address, table.notes, segment.p_memsz)) continue;
    const Note id =
        FindBuildId({reinterpret_cast<uintptr_t>(table.notes) - segment.p_vaddr, &segment, 1});
    if (id.data == nullptr) continue;
    module.build_id_address = address + (id.data - table.notes);
    module.build_id_size = Min(id.size, CodeModule::kMaxBuildIdSize);
    memory.Read(module.build_id_address, module.build_id, module.build_id_size);
    return;
  }
}

const char* AbsolutePath(const char* name) {
  char* path = table.path;
  long size = 0;
  if (name[0] == '\0') {
    size = Syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX - 1);
    if (size <= 0) return reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  } else {
    // The vDSO's name has no directory.
    const char* slash = name;
    while (*slash != '\0' && *slash != '/') ++slash;
    if (slash == name || *slash == '\0') return name;
    size = Syscall(SYS_getcwd, path, PATH_MAX - 1);
    if (size <= 0) return name;
    path[size - 1] = '/';
    while (*name != '\0' && size < PATH_MAX - 1) path[size++] = *name++;
  }
  path[size] = '\0';
  return table.arena.Copy(path);
}

[[gnu::noinline]] CodeModule* AddModule(MemoryReader& memory, const dl_find_object& object) {
  const MutexLock lock(table.mutex);
  if (CodeModule* known = FindKnown(memory, object)) return known;
  uintptr_t bias = 0;
  if (!memory.Read(reinterpret_cast<uintptr_t>(&object.dlfo_link_map->l_addr), &bias) ||
      !memory.ReadText(NameAddress(memory, object), table.path, PATH_MAX)) {
    return nullptr;
  }
  const char* name = table.arena.Copy(table.path);
  auto* module = table.arena.New<CodeModule>();
  if (name == nullptr || module == nullptr) return nullptr;
  module->start = reinterpret_cast<uintptr_t>(object.dlfo_map_start);
  module->end = reinterpret_cast<uintptr_t>(object.dlfo_map_end);
  module->bias = bias;
  module->unwind_table = reinterpret_cast<uintptr_t>(object.dlfo_eh_frame);
  module->loaded_name = name;
  module->path = AbsolutePath(name);
  if (module->path == nullptr) return nullptr;
  ReadBuildId(memory, *module);
  module->serial = ++table.count;
  module->next = BucketOf(module->start);
  Publish(BucketOf(module->start), module);
  return module;
}

}  // namespace

CodeModule* FindCodeModule(MemoryReader& memory, uintptr_t address) {
  dl_find_object object;
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0) return nullptr;
  CodeModule* module = FindKnown(memory, object);
  return module != nullptr ? module : AddModule(memory, object);
}

void MeetCodeModules(MemoryReader& memory) {
  dl_find_object executable;
  if (_dl_find_object(reinterpret_cast<void*>(getauxval(AT_ENTRY)), &executable) != 0) return;
  link_map link = {};
  link.l_next = executable.dlfo_link_map;
  for (uint32_t i = 0;
       i < kMaxLoadedModules && memory.Read(reinterpret_cast<uintptr_t>(link.l_next), &link); ++i) {
    char first = '/';
    memory.Read(reinterpret_cast<uintptr_t>(link.l_name), &first);
    if (first != '/') FindCodeModule(memory, reinterpret_cast<uintptr_t>(link.l_ld));
  }
}

void ResetCodeModulesAfterFork() {
  table.mutex.Reset();
  table.arena = {};
}

}  // namespace callspan::runtime
