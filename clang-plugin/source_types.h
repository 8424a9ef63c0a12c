// SPDX-License-Identifier: Apache-2.0
// What the debug information says of the type of an argument or a result.
#ifndef CALLSPAN_CLANG_PLUGIN_SOURCE_TYPES_H_
#define CALLSPAN_CLANG_PLUGIN_SOURCE_TYPES_H_

#include "plugin-policy/signature.h"

namespace llvm {
class DIType;
}  // namespace llvm

namespace callspan::plugin {

// Null is void.
policy::SourceValue ValueOfType(const llvm::DIType* type);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_SOURCE_TYPES_H_
