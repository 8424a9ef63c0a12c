// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/plain_copy.h"

#include "clang-plugin/function_records.h"
#include "clang-plugin/line_probes.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace callspan::plugin {
namespace {

// A larger function seldom returns so soon that a few jumps matter.
constexpr size_t kMaxInstructions = 400;

bool MayBeCopied(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return !instruction.getParent()->hasAddressTaken();
  // Assembly may define a label, relying on its function not being inlined.
  const auto* assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
  return (assembly == nullptr || assembly->getAsmString().empty()) && !call->cannotDuplicate() &&
         !llvm::isa<llvm::CallBrInst>(call) && !call->hasFnAttr(llvm::Attribute::ReturnsTwice) &&
         !IsLineMark(*call);
}

// Under LTO a second body would count against inlining.
bool WantsCopy(const llvm::Function& function) {
  if (function.hasOptNone() || function.hasOptSize() || IsBuiltForLto(*function.getParent())) {
    return false;
  }
  size_t size = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.isDebugOrPseudoInst()) continue;
    if (++size > kMaxInstructions || !MayBeCopied(instruction)) return false;
  }
  return true;
}

}  // namespace

PlainCopy::PlainCopy(llvm::Instruction& body) : function_(*body.getFunction()) {
  if (!WantsCopy(function_)) return;
  function_.getEntryBlock().splitBasicBlock(&body);
  llvm::SmallVector<llvm::BasicBlock*> originals;
  for (llvm::BasicBlock& block : llvm::drop_begin(function_)) originals.push_back(&block);
  llvm::ValueToValueMapTy copies;
  for (llvm::BasicBlock* block : originals) {
    blocks_.push_back(llvm::CloneBasicBlock(block, copies, ".plain", &function_));
    copies[block] = blocks_.back();
  }
  llvm::remapInstructionsInBlocks(blocks_, copies);
  for (llvm::BasicBlock* block : blocks_) block->removeFromParent();
}

PlainCopy::~PlainCopy() {
  for (llvm::BasicBlock* block : blocks_) block->insertInto(&function_);
}

}  // namespace callspan::plugin
