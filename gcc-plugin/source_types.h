// SPDX-License-Identifier: Apache-2.0
// The signature of a function, from the front end's types. Those last until optimisation begins.
#ifndef CALLSPAN_GCC_PLUGIN_SOURCE_TYPES_H_
#define CALLSPAN_GCC_PLUGIN_SOURCE_TYPES_H_

#include "gcc-plugin/gcc.h"

namespace callspan::gcc {

// The parameters that a signature describes.
std::vector<tree> RecordedParameters(tree function);

std::string SignatureOf(tree function);

}  // namespace callspan::gcc

#endif  // CALLSPAN_GCC_PLUGIN_SOURCE_TYPES_H_
