// SPDX-License-Identifier: Apache-2.0
// The file of a loaded module, for what the loader does not map: symbols and line tables.
#ifndef CALLSPAN_RUNTIME_ELF_MODULE_FILE_H_
#define CALLSPAN_RUNTIME_ELF_MODULE_FILE_H_

#include <elf.h>

#include "runtime/os/elf_notes.h"
#include "runtime/select/text.h"

namespace callspan::runtime {

class ModuleFile {
 public:
  ModuleFile() = default;
  ~ModuleFile() { Close(); }
  ModuleFile(const ModuleFile&) = delete;
  ModuleFile& operator=(const ModuleFile&) = delete;

  // Fails unless the file has the build id, if one is given, so a rebuilt file gives no names.
  bool Open(const char* path, Note build_id);
  // Opens the debug file that was split from `binary`, which is at `path`.
  bool OpenDebugFile(const ModuleFile& binary, const char* path, Note build_id);

  // Empty if the section is absent or compressed.
  select::Text Section(select::Text name) const;

 private:
  void Close();
  select::Text Contents(const Elf64_Shdr& section) const;
  bool ReadHeaders();

  select::Text bytes_;
  const Elf64_Shdr* sections_ = nullptr;
  size_t section_count_ = 0;
  select::Text section_names_;
};

// The NUL-terminated string at `offset`; empty if there is none.
select::Text StringAt(select::Text table, uint64_t offset);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ELF_MODULE_FILE_H_
