// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/unwind_probes.h"

#include "clang-plugin/function_filter.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/probe_emitter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

namespace callspan::plugin {
namespace {

bool CatchesAll(const llvm::LandingPadInst& pad) {
  for (unsigned i = 0; i < pad.getNumClauses(); ++i) {
    if (pad.isCatch(i) && pad.getClause(i)->isNullValue()) return true;
  }
  return false;
}

void ProbeExistingPads(llvm::Function& function, Token token) {
  llvm::SmallVector<llvm::LandingPadInst*> pads;
  llvm::SmallVector<llvm::ResumeInst*> resumes;
  for (llvm::BasicBlock& block : function) {
    if (block.isLandingPad()) pads.push_back(block.getLandingPadInst());
    if (auto* resume = llvm::dyn_cast<llvm::ResumeInst>(block.getTerminator())) {
      resumes.push_back(resume);
    }
  }
  for (llvm::LandingPadInst* pad : pads) {
    // Else the unwinder skips the frame when no clause matches. The pad's code already resumes
    // such exceptions, since inlining may add clauses too.
    if (!CatchesAll(*pad)) pad->setCleanup(true);
    EmitHook(pad->getNextNode(), Hook::kCaught, token);
  }
  for (llvm::ResumeInst* resume : resumes) EmitHook(resume, Hook::kThrown, token);
}

}  // namespace

UnwindProbes::UnwindProbes(llvm::Module& module)
    : module_(module),
      links_unwinder_(IsCxx(module) || llvm::any_of(module, [](const llvm::Function& function) {
                        return function.hasPersonalityFn();
                      })) {}

void UnwindProbes::Add(llvm::Function& function, llvm::ArrayRef<llvm::CallInst*> calls,
                       Token token) {
  ProbeExistingPads(function, token);
  if (links_unwinder_ && !function.doesNotThrow()) AddCleanupPad(function, calls, token);
}

void UnwindProbes::AddCleanupPad(llvm::Function& function, llvm::ArrayRef<llvm::CallInst*> calls,
                                 Token token) {
  const auto may_throw = [](const llvm::CallInst* call) { return !call->doesNotThrow(); };
  if (llvm::none_of(calls, may_throw)) return;
  if (!function.hasPersonalityFn()) function.setPersonalityFn(PersonalityForCleanup());

  auto* block = llvm::BasicBlock::Create(function.getContext(), "callspan.thrown", &function);
  llvm::IRBuilder<> builder(block);
  llvm::LandingPadInst* pad = builder.CreateLandingPad(
      llvm::StructType::get(PointerTo(builder.getInt8Ty()), builder.getInt32Ty()), 0);
  pad->setCleanup(true);
  EmitHook(builder.CreateResume(pad), Hook::kThrown, token);
  // Backwards, so that no split moves more than the instructions between two calls.
  for (llvm::CallInst* call : llvm::reverse(calls)) {
    if (may_throw(call)) llvm::changeToInvokeAndSplitBasicBlock(call, block);
  }
}

// C's personality lets a cancelled thread unwind from any instruction, as the function did without
// one; that of C++ would terminate.
llvm::Constant* UnwindProbes::PersonalityForCleanup() {
  auto* type = llvm::FunctionType::get(llvm::Type::getInt32Ty(module_.getContext()), true);
  return llvm::cast<llvm::Constant>(
      module_.getOrInsertFunction("__gcc_personality_v0", type).getCallee());
}

}  // namespace callspan::plugin
