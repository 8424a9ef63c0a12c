// SPDX-License-Identifier: Apache-2.0
// Source lines and inlined calls from DWARF. A unit is indexed when an address first falls in it.
#ifndef CALLSPAN_TOOLS_SYMBOLS_DEBUG_INFO_H_
#define CALLSPAN_TOOLS_SYMBOLS_DEBUG_INFO_H_

#include <cstdint>
#include <memory>
#include <string>

#include "tools/symbols/code_location.h"
#include "tools/symbols/elf_file.h"

namespace callspan {

class DebugInfo {
 public:
  // The file must outlive this, and need not have any debug information.
  // `module_path` names the program or library that it describes.
  DebugInfo(const ElfFile& file, const std::string& module_path);
  ~DebugInfo();

  // Whatever is unknown is left empty, the symbol included.
  CodeLocation Lookup(uint64_t address);
  // Whether a look-up has needed a .dwo file that is missing.
  bool LacksSplitUnits() const;

 private:
  class Index;
  std::unique_ptr<Index> index_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_SYMBOLS_DEBUG_INFO_H_
