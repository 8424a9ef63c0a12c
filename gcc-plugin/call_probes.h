// SPDX-License-Identifier: Apache-2.0
// Puts the probes into a function, once inlining and the optimisation of GIMPLE are over.
#ifndef CALLSPAN_GCC_PLUGIN_CALL_PROBES_H_
#define CALLSPAN_GCC_PLUGIN_CALL_PROBES_H_

#include "gcc-plugin/function_filter.h"

namespace callspan::gcc {

// For the current function. Its virtual operands must be renamed afterwards.
void AddProbes(const SourceFunction& function);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_CALL_PROBES_H_
