// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/tail_calls.h"

#include <optional>

#include "clang-plugin/line_probes.h"
#include "clang-plugin/probe_emitter.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace callspan::plugin {
namespace {

using llvm::Instruction;
using llvm::Value;

// What runs from a call to the return, the call included.
struct Tail {
  llvm::SmallVector<Instruction*, 4> instructions;
  llvm::SmallVector<Instruction*, 2> line_marks;
  llvm::SmallDenseMap<Value*, Value*> phi_values;

  Value* Resolve(Value* value) const {
    Value* incoming = phi_values.lookup(value);
    return incoming != nullptr ? incoming : value;
  }
};

bool EmitsNoCode(const Instruction& instruction) {
  return instruction.isDebugOrPseudoInst() || instruction.isLifetimeStartOrEnd() ||
         llvm::isa<llvm::AssumeInst, llvm::NoAliasScopeDeclInst>(instruction);
}

// Nothing if there is work to do after the call.
std::optional<Tail> FollowToReturn(llvm::CallInst& call) {
  Tail tail;
  tail.instructions.push_back(&call);
  llvm::SmallPtrSet<llvm::BasicBlock*, 4> visited = {call.getParent()};
  const llvm::BasicBlock* previous = nullptr;
  for (Instruction* next = call.getNextNode();;) {
    Instruction* instruction = next;
    next = instruction->getNextNode();
    if (llvm::isa<llvm::ReturnInst>(instruction)) {
      tail.instructions.push_back(instruction);
      return tail;
    }
    if (instruction->isTerminator()) {
      previous = instruction->getParent();
      llvm::BasicBlock* successor = instruction->getParent()->getSingleSuccessor();
      if (!llvm::isa<llvm::BranchInst>(instruction) || successor == nullptr ||
          !visited.insert(successor).second) {
        return std::nullopt;
      }
      next = &successor->front();
    } else if (auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction)) {
      Value* incoming = tail.Resolve(phi->getIncomingValueForBlock(previous));
      tail.phi_values[phi] = incoming;
    } else if (IsLineMark(*instruction)) {
      tail.line_marks.push_back(instruction);
    } else if (!EmitsNoCode(*instruction)) {
      if (instruction->mayReadOrWriteMemory() || !llvm::isSafeToSpeculativelyExecute(instruction)) {
        return std::nullopt;
      }
      tail.instructions.push_back(instruction);
    }
  }
}

// Whether `value` is the call's result, at most repacked. Leans to yes: a copy that does not become
// a jump costs only its size.
bool IsResultOf(const llvm::CallInst& call, const Tail& tail, Value* value) {
  for (;;) {
    value = tail.Resolve(value);
    if (value == &call || llvm::isa<llvm::UndefValue>(value)) return true;
    // A callee may be known to return its argument, as strcpy does.
    if (call.arg_size() != 0 && value == call.getArgOperand(0)) return true;
    if (value == call.getReturnedArgOperand()) return true;
    if (llvm::isa<llvm::CastInst, llvm::ExtractValueInst>(value)) {
      value = llvm::cast<Instruction>(value)->getOperand(0);
    } else if (auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(value)) {
      value = insert->getInsertedValueOperand();
    } else {
      return false;
    }
  }
}

llvm::BasicBlock* CopyTail(const Tail& tail, llvm::Function& function) {
  auto* block = llvm::BasicBlock::Create(function.getContext(), "callspan.jump", &function);
  llvm::IRBuilder<> builder(block);
  llvm::SmallDenseMap<Value*, Value*> copies;
  // The lines after the call are counted before it.
  for (Instruction* original :
       llvm::concat<Instruction* const>(tail.line_marks, tail.instructions)) {
    Instruction* copy = builder.Insert(original->clone());
    for (llvm::Use& operand : copy->operands()) {
      Value* value = tail.Resolve(operand);
      Value* copied = copies.lookup(value);
      operand = copied != nullptr ? copied : value;
    }
    copies[original] = copy;
  }
  return block;
}

}  // namespace

void PreserveTailCall(llvm::CallInst& call, Value* record) {
  llvm::Function& function = *call.getFunction();
  if (!call.isTailCall() || call.isMustTailCall() || call.cannotDuplicate() ||
      function.getFnAttribute("disable-tail-calls").getValueAsBool()) {
    return;
  }
  const std::optional<Tail> tail = FollowToReturn(call);
  if (!tail) return;
  Value* result = llvm::cast<llvm::ReturnInst>(tail->instructions.back())->getReturnValue();
  if (result != nullptr && !IsResultOf(call, *tail, result)) return;
  EmitTailCallChoice(&call, record, CopyTail(*tail, function));
}

}  // namespace callspan::plugin
