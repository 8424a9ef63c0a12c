// SPDX-License-Identifier: Apache-2.0
// Reads DWARF line tables of versions 2 to 5, which is all that `file:` selectors need.
#ifndef CALLSPAN_RUNTIME_ELF_LINE_TABLES_H_
#define CALLSPAN_RUNTIME_ELF_LINE_TABLES_H_

#include <stdint.h>

#include "runtime/elf/module_file.h"
#include "runtime/select/host.h"
#include "runtime/select/text.h"

namespace callspan::runtime {

struct RowVisitor {
  void* context;
  bool (*wants)(void* context, uint64_t address);
  // For each row that is wanted. Before version 5, the path may be relative.
  void (*visit)(void* context, uint64_t address, select::Text path);
};

void VisitLineRows(const ModuleFile& file, const select::Host& host, const RowVisitor& visitor);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ELF_LINE_TABLES_H_
