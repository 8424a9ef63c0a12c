// SPDX-License-Identifier: Apache-2.0
#include "runtime/elf/imports.h"

#include "runtime/elf/dynamic_section.h"

namespace callspan::runtime {

Import FindImport(const LoadedImage& image, uintptr_t function) {
  const DynamicSection dynamic(image);
  Import found;
  dynamic.ForEachRelocation([&](const Elf64_Rela& relocation) {
    const Elf64_Sym& symbol = dynamic.SymbolOf(relocation);
    if (found.pointer != 0 || symbol.st_name == 0 || ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT)
      return;
    uintptr_t target = 0;
    __builtin_memcpy(&target, reinterpret_cast<const void*>(image.bias + relocation.r_offset),
                     sizeof(target));
    if (target == function || image.bias + symbol.st_value == function)
      found = {relocation.r_offset, dynamic.NameOf(symbol).name};
  });
  return found;
}

}  // namespace callspan::runtime
