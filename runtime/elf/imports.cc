// SPDX-License-Identifier: Apache-2.0
#include "runtime/elf/imports.h"

namespace callspan::runtime {

Import FindImport(const LoadedImage& image, uintptr_t function) {
  const Elf64_Phdr* segment = FindSegment(image, PT_DYNAMIC);
  if (segment == nullptr) return {};
  uintptr_t values[DT_NUM] = {};
  for (auto* entry = reinterpret_cast<const Elf64_Dyn*>(image.bias + segment->p_vaddr);
       entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) values[entry->d_tag] = entry->d_un.d_val;
  }
  // glibc adds the bias to these in place; other loaders do not.
  const auto address = [&](int tag) {
    return values[tag] + (values[tag] < image.bias ? image.bias : 0);
  };
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(address(DT_SYMTAB));
  constexpr int kTables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
  for (const auto& [table, size] : kTables) {
    const auto* relocations = reinterpret_cast<const Elf64_Rela*>(address(table));
    for (size_t i = 0; i < values[size] / sizeof(Elf64_Rela); ++i) {
      const Elf64_Rela& relocation = relocations[i];
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_name == 0 || ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT) continue;
      uintptr_t target = 0;
      __builtin_memcpy(&target, reinterpret_cast<const void*>(image.bias + relocation.r_offset),
                       sizeof(target));
      if (target == function || image.bias + symbol.st_value == function) {
        return {relocation.r_offset,
                reinterpret_cast<const char*>(address(DT_STRTAB)) + symbol.st_name};
      }
    }
  }
  return {};
}

}  // namespace callspan::runtime
