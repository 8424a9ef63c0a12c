// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/call_probes.h"

#include <string_view>
#include <vector>

#include "clang-plugin/function_records.h"
#include "clang-plugin/line_probes.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/plain_copy.h"
#include "clang-plugin/probe_emitter.h"
#include "clang-plugin/slots.h"
#include "clang-plugin/tail_calls.h"
#include "clang-plugin/unwind_probes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace callspan::plugin {
namespace {

// The first are marked returns_twice as well, but not under -fno-builtin.
constexpr std::string_view kResumingFunctions[] = {"setjmp",
                                                   "_setjmp",
                                                   "sigsetjmp",
                                                   "__sigsetjmp",
                                                   "vfork",
                                                   "getcontext",
                                                   "swapcontext",
                                                   "acosw",
                                                   "co_switch",
                                                   "coctx_swap",
                                                   "_mco_switch",
                                                   "coro_transfer",
                                                   "libucontext_swapcontext"};
// Boost.Context, which many libraries carry under a prefix or in a namespace.
constexpr std::string_view kResumingNameParts[] = {"jump_fcontext", "ontop_fcontext"};

// Whether the call may return twice, or after another stack has run on this thread.
bool MayResume(const llvm::CallBase& call) {
  if (call.isMustTailCall() || call.isInlineAsm()) return false;
  if (call.hasFnAttr(llvm::Attribute::ReturnsTwice) ||
      call.getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp) {
    return true;
  }
  const llvm::StringRef name = call.getCalledOperand()->stripPointerCasts()->getName();
  return llvm::is_contained(kResumingFunctions, std::string_view(name)) ||
         llvm::any_of(kResumingNameParts,
                      [&](std::string_view part) { return name.contains(part); });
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
    if (MayResume(*call)) sites.resuming_calls.push_back(call);
    if (llvm::isa<llvm::CallInst>(call) && !llvm::isa<llvm::IntrinsicInst>(call) &&
        !call->isInlineAsm() && !call->isMustTailCall() && !IsLineMark(*call)) {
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

void Instrument(llvm::Function& function, uint16_t slot, RecordEmitter& records,
                UnwindProbes& unwind_probes) {
  const Sites sites = FindSites(function);
  const uint16_t flags = sites.resuming_calls.empty() ? 0 : abi::kFunctionResumes;
  llvm::Instruction* body = GatherStaticAllocas(function.getEntryBlock());
  const PlainCopy plain(*body);
  Token token = EmitEntry(body, records.ForFunction(function, flags, slot), slot, plain.entry());
  token.may_be_place = !sites.resuming_calls.empty();
  for (llvm::CallInst* call : sites.calls) PreserveTailCall(*call, token);
  for (llvm::Instruction* exit : sites.exits) EmitExit(exit, token);
  for (llvm::CallBase* call : sites.resuming_calls) {
    EmitHook(PointAfter(*call), Hook::kResume, token);
  }
  unwind_probes.Add(function, sites.calls, token);
}

}  // namespace

void AddCallProbes(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions) {
  const std::vector<uint16_t> slots = AssignSlots(functions);
  RecordEmitter records(module);
  UnwindProbes unwind_probes(module);
  for (size_t i = 0; i < functions.size(); ++i) {
    Instrument(*functions[i], slots[i], records, unwind_probes);
    DropUntrueAttributes(*functions[i]);
  }
}

}  // namespace callspan::plugin
