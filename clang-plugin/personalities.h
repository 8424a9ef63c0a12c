// SPDX-License-Identifier: Apache-2.0
// Lets the runtime hear of exceptions, by giving a function one of its personality routines.
#ifndef CALLSPAN_CLANG_PLUGIN_PERSONALITIES_H_
#define CALLSPAN_CLANG_PLUGIN_PERSONALITIES_H_

#include "llvm/IR/Function.h"

namespace callspan::plugin {

// `links_unwinder` is false for a C file without cleanups, which must not come to need libgcc_s.
void ReplacePersonality(llvm::Function& function, bool links_unwinder);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_PERSONALITIES_H_
