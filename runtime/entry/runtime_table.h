// SPDX-License-Identifier: Apache-2.0
// The runtime as the stubs see it.
#ifndef CALLSPAN_RUNTIME_ENTRY_RUNTIME_TABLE_H_
#define CALLSPAN_RUNTIME_ENTRY_RUNTIME_TABLE_H_

#include "runtime/abi/attachment.h"

namespace callspan::runtime {

[[gnu::visibility("hidden")]] extern const abi::Runtime kRuntimeTable asm("callspan_runtime_table");

void InitializeRuntime(char** environment);

}  // namespace callspan::runtime

// Emits a note that leads to `symbol`. `type` must be a literal.
#define CALLSPAN_NOTE(type, symbol)                 \
  asm(".pushsection .note.callspan, \"a\", %note\n" \
      ".p2align 2\n"                                \
      ".long 9, 4, " #type                          \
      "\n"                                          \
      ".asciz \"callspan\"\n"                       \
      ".p2align 2\n"                                \
      ".long " #symbol                              \
      " - .\n"                                      \
      ".popsection")

#endif  // CALLSPAN_RUNTIME_ENTRY_RUNTIME_TABLE_H_
