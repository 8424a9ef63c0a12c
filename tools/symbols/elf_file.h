// SPDX-License-Identifier: Apache-2.0
// An executable, shared library or separate debug file.
#ifndef CALLSPAN_TOOLS_SYMBOLS_ELF_FILE_H_
#define CALLSPAN_TOOLS_SYMBOLS_ELF_FILE_H_

#include <libelf.h>

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace callspan {

class ElfFile {
 public:
  struct Symbol {
    uint64_t address;
    uint64_t size;
    const char* name;  // Lives as long as the file.
    bool global;
    // For a local symbol, the source file's name without its directory, if the table has it. Each
    // object file has its own `source_number`.
    const char* source;
    uint32_t source_number;
  };

  struct Section {
    std::string name;
    uint64_t address;
    uint64_t size;
  };

  static absl::StatusOr<std::unique_ptr<ElfFile>> Open(const std::string& path);

  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  // Its sections that were compressed with zstd, which libelf knows only from 0.189, are plain.
  Elf* elf() const { return elf_; }
  bool had_zstd_sections() const { return !decompressed_.empty(); }
  const std::string& path() const { return path_; }

  std::string BuildId() const;  // Raw bytes; empty if there is none.
  bool HasSection(const std::string& name) const;
  // The data that libdw reads, decompressed. Null if there is none.
  const Elf_Data* DebugSection(const std::string& name) const;
  // Makes libdw read these bytes in the section's place. They must outlive that use.
  void ReplaceDebugSection(const std::string& name, void* bytes, size_t size) const;
  std::vector<Section> CodeSections() const;
  std::vector<Section> WritableSections() const;
  std::vector<Symbol> FunctionSymbols() const;
  std::vector<Symbol> VariableSymbols() const;
  // From the index of the unwind tables, which stripping leaves; in ascending order.
  std::vector<uint64_t> FunctionStarts() const;

  // The file with the debug information that was split from this one; null if there is none.
  std::unique_ptr<ElfFile> FindLinkedDebugFile() const;
  // A separate debug file from the distribution's debug packages.
  static std::unique_ptr<ElfFile> FindSystemDebugFile(const std::string& build_id);

 private:
  ElfFile(std::string path, int descriptor, Elf* elf)
      : path_(std::move(path)), descriptor_(descriptor), elf_(elf) {}

  void DecompressZstdSections();
  Elf_Scn* PlainDebugSection(const std::string& name) const;
  std::vector<Section> SectionsWith(uint64_t flag) const;
  std::vector<Symbol> SymbolsOf(std::initializer_list<int> types) const;

  std::string path_;
  int descriptor_;  // libdw finds split DWARF relative to it.
  Elf* elf_;
  std::vector<std::unique_ptr<char[]>> decompressed_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_ELF_FILE_H_
