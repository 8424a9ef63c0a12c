// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/linked_modules.h"

#include <link.h>
#include <linux/futex.h>
#include <sys/auxv.h>

#include "runtime/abi/attachment.h"
#include "runtime/imports/machine_code.h"
#include "runtime/os/optional_libc.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {
namespace {

LinkedModule Describe(const dl_phdr_info& info) {
  const LoadedImage image = {info.dlpi_addr, info.dlpi_phdr, info.dlpi_phnum};
  LinkedModule module = {info.dlpi_name, image, DynamicSection(image), UINTPTR_MAX, 0};
  for (size_t i = 0; i < image.header_count; ++i) {
    const Elf64_Phdr& segment = image.headers[i];
    if (segment.p_type != PT_LOAD) continue;
    module.start = Min(module.start, image.bias + segment.p_vaddr);
    module.end = Max(module.end, image.bias + segment.p_vaddr + segment.p_memsz);
  }
  return module;
}

// The loader tells _dl_find_object of a module once it has relocated it. An older one shows that
// only by making the module's RELRO segment read-only.
bool IsRelocated(const LinkedModule& module) {
  glibc::FoundObject object;
  if (glibc::FindObject != nullptr)
    return glibc::FindObject(module.dynamic.terminator(), &object) == 0;
  const Elf64_Phdr* relro = FindSegment(module.image, PT_GNU_RELRO);
  if (relro == nullptr) return true;
  const uintptr_t page_size = getauxval(AT_PAGESZ);
  const uintptr_t start = module.image.bias + relro->p_vaddr;
  const uintptr_t first_page = start - start % page_size;
  if (start + relro->p_memsz < first_page + page_size) return true;
  // The kernel adds zero to the word, atomically, unless it may not write it.
  uint32_t unwaited = 0;
  return Syscall(SYS_futex, &unwaited, FUTEX_WAKE_OP_PRIVATE, 0, 0, first_page,
                 FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0)) == -EFAULT;
}

bool IsLinked(const LinkedModule& module) {
  return module.dynamic.terminator() != nullptr && IsRelocated(module) &&
         !module.Contains(getauxval(AT_SYSINFO_EHDR)) &&
         FindNote(module.image, abi::kNoteOwner, abi::kNoteSharedRuntime).data == nullptr;
}

}  // namespace

uintptr_t Definition::Address() const {
  const uintptr_t address = module->image.bias + symbol->st_value;
  return ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC ? ResolveIfunc(address) : address;
}

void LinkedModules::With(void (*work)(const LinkedModules& modules)) {
  // The loader keeps its list still while it is in this callback.
  const auto with_list_held = [](dl_phdr_info* /*info*/, size_t /*size*/, void* argument) {
    static constinit LinkedModules modules;
    const Exclusive exclusive;
    RunOnSideStack(select::kStackBytes, [&] {
      AssumeLocked();
      modules.Collect();
      (*static_cast<decltype(work)*>(argument))(modules);
    });
    return 1;
  };
  // getauxval sets it for what the kernel does not provide, such as a vDSO.
  const int error = errno;
  dl_iterate_phdr(with_list_held, static_cast<void*>(&work));
  errno = error;
}

void LinkedModules::Collect() {
  modules_.Truncate(0);
  const auto add = [](dl_phdr_info* info, size_t /*size*/, void* argument) {
    AssumeLocked();
    const LinkedModule module = Describe(*info);
    if (IsLinked(module))
      static_cast<LinkedModules*>(argument)->modules_.Append(state.arena, module);
    return 0;
  };
  dl_iterate_phdr(add, this);
}

Definition LinkedModules::Find(const SymbolName& name, const LinkedModule* after) const {
  for (const LinkedModule* module = after != nullptr ? after + 1 : begin(); module != end();
       ++module) {
    if (const Elf64_Sym* symbol = module->dynamic.FindDefinition(name)) return {module, symbol};
  }
  return {};
}

}  // namespace callspan::runtime
