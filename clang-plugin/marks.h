// SPDX-License-Identifier: Apache-2.0
// What the marks of lines, values and coroutines share. A mark is a call of an undefined function,
// which moves with the code while it is optimised, and is then replaced.
#ifndef CALLSPAN_CLANG_PLUGIN_MARKS_H_
#define CALLSPAN_CLANG_PLUGIN_MARKS_H_

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"

namespace callspan::plugin {

inline bool IsMark(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

// Where the mark of a function's entry goes.
inline llvm::Instruction* FirstAfterAllocas(llvm::Function& function) {
  llvm::Instruction* first = &function.getEntryBlock().front();
  while (llvm::isa<llvm::AllocaInst>(first)) first = first->getNextNode();
  return first;
}

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_MARKS_H_
