// SPDX-License-Identifier: Apache-2.0
// Keeps the stack of a loop of tail calls bounded, although an exit probe follows each call.
#ifndef CALLSPAN_CLANG_PLUGIN_TAIL_CALLS_H_
#define CALLSPAN_CLANG_PLUGIN_TAIL_CALLS_H_

#include "clang-plugin/probe_emitter.h"

namespace llvm {
class CallInst;
}  // namespace llvm

namespace callspan::plugin {

// If the code generator could make `call` a jump, adds a copy that it still can, with a return of
// its own, and the choice between the two. The returns that follow must not have probes yet.
void PreserveTailCall(llvm::CallInst& call, llvm::Value* record);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_TAIL_CALLS_H_
