// SPDX-License-Identifier: Apache-2.0
// Names the addresses of one module. Only local files are read, never a debuginfod server.
#ifndef CALLSPAN_TOOLS_SYMBOLS_SYMBOLIZER_H_
#define CALLSPAN_TOOLS_SYMBOLS_SYMBOLIZER_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/symbols/code_location.h"
#include "tools/symbols/debug_info.h"
#include "tools/symbols/elf_file.h"

namespace callspan {

class Symbolizer {
 public:
  // Fails unless the file is the one that ran: it must have the build id (raw bytes) or, if that is
  // empty, be no newer than `ran_realtime_ns`.
  static absl::StatusOr<Symbolizer> Open(const std::string& path, const std::string& build_id,
                                         uint64_t ran_realtime_ns);

  // `address` is as in the module's symbol table. One in a variable has a single frame, whose
  // symbol ends in the offset, as in "cache+0x28", unless that is zero.
  CodeLocation Lookup(uint64_t address);

  // Whether the lines come from a distribution's debug package, which comes without the sources.
  bool uses_system_debug_file() const { return uses_system_debug_file_; }
  bool LacksSplitUnits() const { return debug_info_ != nullptr && debug_info_->LacksSplitUnits(); }

 private:
  Symbolizer() = default;

  void IndexSymbols();
  std::string SourceOfTwin(const ElfFile::Symbol& symbol);
  std::string VariableAt(uint64_t address);
  std::string MakeUpName(uint64_t address) const;

  std::string path_;
  std::unique_ptr<ElfFile> file_;
  std::unique_ptr<ElfFile> debug_file_;
  std::unique_ptr<DebugInfo> debug_info_;
  bool uses_system_debug_file_ = false;
  std::vector<ElfFile::Symbol> symbols_;  // One for each address, in ascending order.
  // By OriginalSymbol. Filled when a static function without debug information is first met.
  std::multimap<std::string, const ElfFile::Symbol*> namesakes_;
  std::vector<ElfFile::Section> sections_;
  std::vector<uint64_t> function_starts_;
  std::vector<ElfFile::Section> writable_sections_;
  std::vector<ElfFile::Symbol> variables_;  // As `symbols_`. Filled when the first is looked up.
};

// "app+0x1a2b", for an address that has no name.
std::string NameByAddress(const std::string& module_path, uint64_t address);

// Drops a symbol's version, and the suffixes that mark a compiler's copy or part of a function.
std::string OriginalSymbol(std::string symbol);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_SYMBOLIZER_H_
