// SPDX-License-Identifier: Apache-2.0
// Emits the code of runtime/abi/probe_code.h as inline assembly.
#ifndef CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_
#define CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_

#include "clang-plugin/value_words.h"
#include "llvm/IR/Instruction.h"
#include "plugin-policy/hook.h"

namespace callspan::plugin {

using policy::Hook;

bool CanEmitProbesFor(const llvm::Module& module);

// The record for the probes that belong to no one function.
llvm::Value* AnyFunctionRecord(llvm::Module& module);

// Each of these splits the block at `before`, and puts a probe there whose straight line calls no
// hook.
void EmitProbe(llvm::Instruction* before, Hook hook, llvm::Value* record,
               const ValueProbe& values = {});
// Goes to `jump` unless the hook wants the call at `before` made as a call.
void EmitTailCallChoice(llvm::Instruction* before, llvm::Value* record, llvm::BasicBlock* jump);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_
