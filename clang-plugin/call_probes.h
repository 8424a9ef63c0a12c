// SPDX-License-Identifier: Apache-2.0
// Places the probes of calls, in the functions that are left after inlining.
#ifndef CALLSPAN_CLANG_PLUGIN_CALL_PROBES_H_
#define CALLSPAN_CLANG_PLUGIN_CALL_PROBES_H_

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace callspan::plugin {

void AddCallProbes(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_CALL_PROBES_H_
