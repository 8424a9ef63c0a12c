// SPDX-License-Identifier: Apache-2.0
// Lets the runtime hear of exceptions, with no code in the function.
#ifndef CALLSPAN_GCC_PLUGIN_PERSONALITIES_H_
#define CALLSPAN_GCC_PLUGIN_PERSONALITIES_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

// For the current function. One in C does not come to need the unwinder.
void ReplacePersonality(bool is_cxx);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_PERSONALITIES_H_
