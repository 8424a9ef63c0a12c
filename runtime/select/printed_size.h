// SPDX-License-Identifier: Apache-2.0
// LLVM's printer cannot be stopped, and a short symbol can print gigabytes or nest without end,
// since its parts may refer to each other. So a tree is measured before it is printed.
#ifndef CALLSPAN_RUNTIME_SELECT_PRINTED_SIZE_H_
#define CALLSPAN_RUNTIME_SELECT_PRINTED_SIZE_H_

#include "runtime/select/itanium.h"

namespace callspan::select::itanium {

// Whether printing surely takes little stack, at most `limit` bytes of text, and at most as many
// from malloc. Takes time in proportion to `limit` at worst.
bool PrintsWithin(NodeArray nodes, size_t limit);

}  // namespace callspan::select::itanium

#endif  // CALLSPAN_RUNTIME_SELECT_PRINTED_SIZE_H_
