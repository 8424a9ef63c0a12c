// SPDX-License-Identifier: Apache-2.0
#include "runtime/imports/linked_modules.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

#include "runtime/abi/attachment.h"
#include "runtime/imports/machine_code.h"
#include "runtime/os/side_stack.h"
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

// The loader tells _dl_find_object of a module once it has relocated it.
bool IsLinked(const LinkedModule& module) {
  dl_find_object object;
  return module.dynamic.terminator() != nullptr &&
         _dl_find_object(module.dynamic.terminator(), &object) == 0 &&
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
  dl_iterate_phdr(with_list_held, static_cast<void*>(&work));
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
