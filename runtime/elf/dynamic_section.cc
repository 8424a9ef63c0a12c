// SPDX-License-Identifier: Apache-2.0
#include "runtime/elf/dynamic_section.h"

#include <string.h>

namespace callspan::runtime {
namespace {

// Marks a version that only programs which were linked with it get.
constexpr uint32_t kVersionHidden = 0x8000;
constexpr uint32_t kOldestVersion = 2;

template <typename T>
const T* Linked(const void* from, uint32_t offset) {
  return offset == 0 ? nullptr
                     : reinterpret_cast<const T*>(static_cast<const char*>(from) + offset);
}

uint32_t GnuHash(const char* name) {
  uint32_t hash = 5381;
  for (; *name != '\0'; ++name) hash = hash * 33 + static_cast<uint8_t>(*name);
  return hash;
}

uint32_t SystemVHash(const char* name) {
  uint32_t hash = 0;
  for (; *name != '\0'; ++name) {
    hash = (hash << 4) + static_cast<uint8_t>(*name);
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

}  // namespace

DynamicSection::DynamicSection(const LoadedImage& image) {
  const Elf64_Phdr* segment = FindSegment(image, PT_DYNAMIC);
  if (segment == nullptr) return;
  auto* entry = reinterpret_cast<Elf64_Dyn*>(image.bias + segment->p_vaddr);
  for (; entry->d_tag != DT_NULL; ++entry) {
    const uintptr_t value = entry->d_un.d_val;
    const auto take = [&]<typename T>(Elf64_Sxword tag, const T*& table) {
      // glibc adds the bias to some of these in place; other loaders do not.
      if (entry->d_tag == tag)
        table = reinterpret_cast<const T*>(value + (value < image.bias ? image.bias : 0));
    };
    take(DT_SYMTAB, symbols_);
    take(DT_STRTAB, strings_);
    take(DT_HASH, hash_);
    take(DT_GNU_HASH, gnu_hash_);
    take(DT_VERSYM, versions_);
    take(DT_VERDEF, defined_versions_);
    take(DT_VERNEED, needed_versions_);
    take(DT_RELA, relocations_[0].first);
    take(DT_JMPREL, relocations_[1].first);
    if (entry->d_tag == DT_RELASZ) relocations_[0].count = value / sizeof(Elf64_Rela);
    if (entry->d_tag == DT_PLTRELSZ) relocations_[1].count = value / sizeof(Elf64_Rela);
  }
  terminator_ = entry;
  // A linker may count the second table as the end of the first.
  auto& [all, plt] = relocations_;
  if (all.count >= plt.count && all.first + all.count == plt.first + plt.count)
    all.count -= plt.count;
}

const char* DynamicSection::VersionName(uint32_t version) const {
  version &= ~kVersionHidden;
  if (version < kOldestVersion) return "";
  for (const Elf64_Verneed* file = needed_versions_; file != nullptr;
       file = Linked<Elf64_Verneed>(file, file->vn_next)) {
    for (const auto* needed = Linked<Elf64_Vernaux>(file, file->vn_aux); needed != nullptr;
         needed = Linked<Elf64_Vernaux>(needed, needed->vna_next)) {
      if ((needed->vna_other & ~kVersionHidden) == version) return strings_ + needed->vna_name;
    }
  }
  for (const Elf64_Verdef* defined = defined_versions_; defined != nullptr;
       defined = Linked<Elf64_Verdef>(defined, defined->vd_next)) {
    if (defined->vd_ndx == version)
      return strings_ + Linked<Elf64_Verdaux>(defined, defined->vd_aux)->vda_name;
  }
  return "";
}

SymbolName DynamicSection::NameOf(const Elf64_Sym& symbol) const {
  return {strings_ + symbol.st_name,
          versions_ != nullptr ? VersionName(versions_[&symbol - symbols_]) : ""};
}

template <typename Visit>
void DynamicSection::ForEachInBucket(const char* name, Visit visit) const {
  if (gnu_hash_ != nullptr && gnu_hash_[0] != 0) {
    // The header: the buckets, the first hashed symbol, and the 64-bit words of a Bloom filter.
    const uint32_t* buckets = gnu_hash_ + 4 + 2 * size_t{gnu_hash_[2]};
    const uint32_t* hashes = buckets + gnu_hash_[0] - gnu_hash_[1];
    const uint32_t hash = GnuHash(name);
    for (uint32_t index = buckets[hash % gnu_hash_[0]]; index != 0; ++index) {
      if ((hashes[index] | 1) == (hash | 1)) visit(index);
      if ((hashes[index] & 1) != 0) break;
    }
  } else if (hash_ != nullptr && hash_[0] != 0) {
    const uint32_t* chains = hash_ + 2 + hash_[0];
    for (uint32_t index = hash_[2 + SystemVHash(name) % hash_[0]]; index != 0;
         index = chains[index]) {
      visit(index);
    }
  }
}

const Elf64_Sym* DynamicSection::FindDefinition(const SymbolName& wanted) const {
  const Elf64_Sym* exact = nullptr;
  const Elf64_Sym* fallback = nullptr;
  ForEachInBucket(wanted.name, [&](uint32_t index) {
    const Elf64_Sym& symbol = symbols_[index];
    if (symbol.st_shndx == SHN_UNDEF || strcmp(strings_ + symbol.st_name, wanted.name) != 0) return;
    const uint32_t version = versions_ != nullptr ? versions_[index] : 0;
    const bool is_current = (version & kVersionHidden) == 0;
    if (wanted.version == nullptr || wanted.version[0] == '\0') {
      // A module that asks for no version was linked before there were any.
      if (wanted.version != nullptr && (version & ~kVersionHidden) <= kOldestVersion)
        exact = &symbol;
      if (is_current) fallback = &symbol;
    } else if (version < kOldestVersion) {
      fallback = &symbol;
    } else if (strcmp(VersionName(version), wanted.version) == 0) {
      exact = &symbol;
    }
  });
  return exact != nullptr ? exact : fallback;
}

}  // namespace callspan::runtime
