// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/call_probes.h"

#include <string_view>
#include <vector>

#include "clang-plugin/coroutines.h"
#include "clang-plugin/function_filter.h"
#include "clang-plugin/function_records.h"
#include "clang-plugin/line_probes.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/personalities.h"
#include "clang-plugin/probe_emitter.h"
#include "clang-plugin/tail_calls.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "plugin-policy/resuming_calls.h"

namespace callspan::plugin {
namespace {

std::optional<Hook> HookAfter(const llvm::CallBase& call) {
  if (call.isMustTailCall() || call.isInlineAsm()) return std::nullopt;
  return policy::HookAfterCall(call.getCalledOperand()->stripPointerCasts()->getName(),
                               call.hasFnAttr(llvm::Attribute::ReturnsTwice) ||
                                   call.getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp);
}

// Where a function's probes go, found before any block is split.
struct Sites {
  std::vector<llvm::Instruction*> exits;  // Returns, and the musttail calls before returns.
  std::vector<llvm::CallInst*> calls;
  std::vector<llvm::CallBase*> resuming_calls;
};

Sites FindSites(llvm::Function& function) {
  Sites sites;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::ReturnInst>(instruction)) {
      llvm::CallInst* jump = instruction.getParent()->getTerminatingMustTailCall();
      sites.exits.push_back(jump != nullptr ? jump : &instruction);
    }
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr) continue;
    if (HookAfter(*call)) sites.resuming_calls.push_back(call);
    if (llvm::isa<llvm::CallInst>(call) && !llvm::isa<llvm::IntrinsicInst>(call) &&
        !call->isInlineAsm() && !call->isMustTailCall() && !IsLineMark(*call) &&
        !IsCoroutineMark(*call)) {
      sites.calls.push_back(llvm::cast<llvm::CallInst>(call));
    }
  }
  return sites;
}

// Moves the static allocas to the top, for they would be dynamic outside the entry block. Returns
// the first instruction after them.
llvm::Instruction* GatherStaticAllocas(llvm::BasicBlock& entry) {
  llvm::Instruction* body = nullptr;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(entry)) {
    const auto* alloca = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (alloca == nullptr || !alloca->isStaticAlloca()) {
      if (body == nullptr) body = &instruction;
    } else if (body != nullptr) {
      instruction.moveBefore(entry, body->getIterator());
    }
  }
  return body;
}

llvm::Instruction* PointAfter(llvm::CallBase& call) {
  auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) return call.getNextNode();
  llvm::SplitCriticalEdge(invoke, 0);
  return &*invoke->getNormalDest()->getFirstInsertionPt();
}

void DropUntrueAttributes(llvm::Function& function) {
  const auto drop = [](auto& target) {
    ForgetMemoryEffects(target);
    target.removeFnAttr(llvm::Attribute::Speculatable);
    target.removeFnAttr(llvm::Attribute::NoSync);
  };
  drop(function);
  for (llvm::User* user : function.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call != nullptr && call->getCalledOperand() == &function) drop(*call);
  }
}

void Instrument(llvm::Function& function, RecordEmitter& records) {
  const std::optional<MarkedValues> values = ReadValueMark(function);
  llvm::GlobalVariable* value_record =
      values ? records.ForValues(function, values->signature) : nullptr;
  llvm::Value* record = records.ForFunction(function, value_record);
  const Sites sites = FindSites(function);
  EmitProbe(GatherStaticAllocas(function.getEntryBlock()), Hook::kEnter, record,
            values ? ArgumentsProbe(*values, value_record) : ValueProbe());
  for (llvm::CallInst* call : sites.calls) PreserveTailCall(*call, record);
  for (llvm::Instruction* exit : sites.exits) {
    EmitProbe(exit, Hook::kExit, record,
              values ? ResultProbe(*values, value_record, *exit) : ValueProbe());
  }
  for (llvm::CallBase* call : sites.resuming_calls) {
    EmitProbe(PointAfter(*call), *HookAfter(*call), AnyFunctionRecord(*function.getParent()));
  }
}

}  // namespace

void AddCallProbes(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions) {
  RecordEmitter records(module);
  const bool links_unwinder =
      IsCxx(module) || llvm::any_of(module, [](const llvm::Function& function) {
        return function.hasPersonalityFn();
      });
  for (llvm::Function* function : functions) {
    UnmarkCoroutineRuns(*function);
    Instrument(*function, records);
    MarkProbedCoroutineRuns(*function);
    ReplacePersonality(*function, links_unwinder);
    RequireUnwindTable(*function);
    DropUntrueAttributes(*function);
  }
}

}  // namespace callspan::plugin
