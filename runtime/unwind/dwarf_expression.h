// SPDX-License-Identifier: Apache-2.0
// The DWARF expressions that unwind tables use, for the PLT and for realigned stacks.
#ifndef CALLSPAN_RUNTIME_UNWIND_DWARF_EXPRESSION_H_
#define CALLSPAN_RUNTIME_UNWIND_DWARF_EXPRESSION_H_

#include <stdint.h>

#include "runtime/os/memory_reader.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {

// `expression` is the address of its length. The stack starts with `cfa` on it.
bool EvaluateExpression(MemoryReader& memory, uintptr_t expression, const Registers& registers,
                        uintptr_t cfa, uintptr_t* result);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_UNWIND_DWARF_EXPRESSION_H_
