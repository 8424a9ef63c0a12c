// SPDX-License-Identifier: Apache-2.0
#include "runtime/modules/exports.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

constexpr uint32_t kFewSymbols = 1024;
constexpr uint32_t kMostSymbols = 1 << 20;

struct DynamicTables {
  uintptr_t symbols = 0;
  uintptr_t strings = 0;
  uintptr_t hash = 0;
  uintptr_t gnu_hash = 0;
};

DynamicTables FindTables(MemoryReader& memory, const Mapping& mapping) {
  DynamicTables tables;
  Elf64_Dyn entry;
  for (uintptr_t at = mapping.dynamic; memory.Read(at, &entry) && entry.d_tag != DT_NULL;
       at += sizeof(entry)) {
    // glibc adds the bias in place, unless the section is read-only.
    const uintptr_t address =
        entry.d_un.d_ptr + (entry.d_un.d_ptr < mapping.bias ? mapping.bias : 0);
    if (entry.d_tag == DT_SYMTAB) tables.symbols = address;
    if (entry.d_tag == DT_STRTAB) tables.strings = address;
    if (entry.d_tag == DT_HASH) tables.hash = address;
    if (entry.d_tag == DT_GNU_HASH) tables.gnu_hash = address;
  }
  return tables;
}

// Only the hash tables give the number of dynamic symbols. In GNU's table, the last symbol ends the
// chain that starts latest.
uint32_t CountSymbols(MemoryReader& memory, const DynamicTables& tables) {
  if (tables.hash != 0) return ByteStream(memory, tables.hash + sizeof(uint32_t)).Take<uint32_t>();
  ByteStream table(memory, tables.gnu_hash);
  const auto buckets = table.Take<uint32_t>();
  const auto first_hashed = table.Take<uint32_t>();
  const int64_t filter_words = table.Take<uint32_t>();
  table.Skip(4 + 8 * filter_words);
  uint32_t last = 0;
  for (uint32_t i = 0; i < buckets && !table.failed(); ++i)
    last = Max(last, table.Take<uint32_t>());
  if (last < first_hashed) return 0;
  table.Skip(4 * int64_t{last - first_hashed});
  while ((table.Take<uint32_t>() & 1) == 0 && !table.failed()) ++last;
  return last + 1;
}

bool FileExists(const char* path) {
  struct stat status;
  return Syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0) == 0;
}

}  // namespace

void StoreExports(const Mapping& mapping, uint32_t file_id, RecordLog& records) {
  static MemoryReader memory;
  static char name[4096];
  memory.Forget();
  const DynamicTables tables = FindTables(memory, mapping);
  const uint32_t count = Min(CountSymbols(memory, tables), kMostSymbols);
  if (count > kFewSymbols && FileExists(mapping.module->path)) return;
  Elf64_Sym symbol;
  for (uint32_t i = 1; i < count && memory.Read(tables.symbols + i * sizeof(symbol), &symbol);
       ++i) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
        !memory.ReadText(tables.strings + symbol.st_name, name, sizeof(name))) {
      continue;
    }
    const format::ExportRecord record = {.header = {},
                                         .module = file_id,
                                         .size = static_cast<uint32_t>(symbol.st_size),
                                         .address = symbol.st_value};
    if (records.Append(record, {name}) == nullptr) break;
  }
}

}  // namespace callspan::runtime
