// SPDX-License-Identifier: Apache-2.0
// The tables by which the loader links a module, read in place. The module must stay loaded.
#ifndef CALLSPAN_RUNTIME_ELF_DYNAMIC_SECTION_H_
#define CALLSPAN_RUNTIME_ELF_DYNAMIC_SECTION_H_

#include <stdint.h>

#include "runtime/os/elf_notes.h"

namespace callspan::runtime {

// A symbol as a module asks for it.
struct SymbolName {
  const char* name;
  const char* version;  // Empty if it asks for none. Null stands for what a new link would get.
};

class DynamicSection {
 public:
  explicit DynamicSection(const LoadedImage& image);

  // The entry that ends the section; null if there is no section.
  Elf64_Dyn* terminator() const { return terminator_; }

  template <typename Visit>
  void ForEachRelocation(Visit visit) const {
    for (const Relocations& table : relocations_) {
      for (size_t i = 0; i < table.count; ++i) visit(table.first[i]);
    }
  }

  const Elf64_Sym& SymbolOf(const Elf64_Rela& relocation) const {
    return symbols_[ELF64_R_SYM(relocation.r_info)];
  }
  uint32_t IndexInPlt(const Elf64_Rela& relocation) const {
    return static_cast<uint32_t>(&relocation - relocations_[1].first);
  }
  SymbolName NameOf(const Elf64_Sym& symbol) const;

  // The module's definition that the loader would take for the name; null if it has none.
  const Elf64_Sym* FindDefinition(const SymbolName& wanted) const;

 private:
  struct Relocations {
    const Elf64_Rela* first;
    size_t count;
  };

  const char* VersionName(uint32_t version) const;
  template <typename Visit>
  void ForEachInBucket(const char* name, Visit visit) const;

  Elf64_Dyn* terminator_ = nullptr;
  const Elf64_Sym* symbols_ = nullptr;
  const char* strings_ = nullptr;
  const uint32_t* hash_ = nullptr;
  const uint32_t* gnu_hash_ = nullptr;
  const Elf64_Half* versions_ = nullptr;
  const Elf64_Verdef* defined_versions_ = nullptr;
  const Elf64_Verneed* needed_versions_ = nullptr;
  Relocations relocations_[2] = {};
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ELF_DYNAMIC_SECTION_H_
