// SPDX-License-Identifier: Apache-2.0
// Emits the code of runtime/abi/probes.h. All that depends on the processor is here.
#ifndef CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_
#define CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_

#include <cstddef>
#include <cstdint>

#include "runtime/abi/probes.h"

namespace llvm {
class BasicBlock;
class Instruction;
class Module;
class Value;
}  // namespace llvm

namespace callspan::plugin {

// Offsets in abi::Hooks.
enum class Hook : uint8_t {
  kEnter = offsetof(abi::Hooks, enter),
  kExit = offsetof(abi::Hooks, exit),
  kThrown = offsetof(abi::Hooks, thrown),
  kCaught = offsetof(abi::Hooks, caught),
  kResume = offsetof(abi::Hooks, resume),
  kLine = offsetof(abi::Hooks, line),
};

struct Token {
  llvm::Value* value;
  // The cursor to go back to, if the token has no tag. Loading it from the node at the exit would
  // make each call's loads wait for those of the call before.
  llvm::Value* parent;
  bool may_be_zero;
  bool may_be_place = false;  // See abi::kTokenTagPlace.
};

bool CanEmitProbesFor(const llvm::Module& module);

// Each of these splits the block at `before`, and puts a probe there whose straight line is the
// case of a recording that is off.

// A call that is not recorded goes on at `plain`, unless that is null.
Token EmitEntry(llvm::Instruction* before, llvm::Value* record, uint16_t slot,
                llvm::BasicBlock* plain);
void EmitExit(llvm::Instruction* before, Token token);
// Calls the hook unless the token is zero.
void EmitHook(llvm::Instruction* before, Hook hook, Token token);
void EmitLine(llvm::Instruction* before, llvm::Value* record);
// Exits and goes to `jump` if abi::kTailCallDepth wants the call at `before` made as a jump.
void EmitTailCallChoice(llvm::Instruction* before, Token token, llvm::BasicBlock* jump);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_PROBE_EMITTER_H_
