// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/coroutines.h"

#include <vector>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/marks.h"
#include "clang-plugin/probe_emitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "plugin-policy/coroutine_site.h"

namespace callspan::plugin {
namespace {

using abi::CoroutineEvent;

constexpr char kEventMark[] = "callspan.coroutine";
constexpr char kRunsAreMarked[] = "callspan-runs";

llvm::PointerType* BytePointer(llvm::LLVMContext& context) {
  return PointerTo(llvm::Type::getInt8Ty(context));
}

// It has the hook's parameters.
llvm::Function* EventMark(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  auto* mark = llvm::cast<llvm::Function>(
      module
          .getOrInsertFunction(kEventMark, llvm::Type::getVoidTy(context),
                               llvm::Type::getInt32Ty(context), BytePointer(context),
                               BytePointer(context))
          .getCallee());
  mark->setDoesNotThrow();
  mark->setWillReturn();
  // Merged marks would take their event or frame from a phi, and could not be told apart.
  mark->addFnAttr(llvm::Attribute::NoMerge);
  mark->setOnlyAccessesInaccessibleMemory();
  return mark;
}

void MarkEvent(llvm::Instruction* before, CoroutineEvent event, llvm::Value* frame,
               llvm::Value* site = nullptr) {
  llvm::IRBuilder<> builder(before);
  llvm::PointerType* pointer = BytePointer(builder.getContext());
  builder.CreateCall(
      EventMark(*before->getModule()),
      {builder.getInt32(static_cast<uint32_t>(event)), builder.CreatePointerCast(frame, pointer),
       site != nullptr ? builder.CreatePointerCast(site, pointer)
                       : llvm::ConstantPointerNull::get(pointer)});
}

llvm::Value* NewSite(llvm::Function& function) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(
      function.getContext(),
      policy::CoroutineSiteBytes(SymbolOf(function), SourceFileOf(function),
                                 subprogram != nullptr ? subprogram->getLine() : 0));
  auto* site =
      new llvm::GlobalVariable(*function.getParent(), bytes->getType(), /*isConstant=*/false,
                               llvm::GlobalValue::PrivateLinkage, bytes, "callspan.site");
  site->setAlignment(llvm::Align(alignof(abi::CoroutineSite)));
  ExemptFromSanitizers(*site);
  return site;
}

std::vector<llvm::IntrinsicInst*> IntrinsicsIn(llvm::Function& function, llvm::Intrinsic::ID id) {
  std::vector<llvm::IntrinsicInst*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
    if (call != nullptr && call->getIntrinsicID() == id) found.push_back(call);
  }
  return found;
}

// The second operand says whether a suspension is the final one, and whether an end unwinds.
bool HasFlag(const llvm::IntrinsicInst& call) {
  return llvm::cast<llvm::Constant>(call.getArgOperand(1))->isOneValue();
}

bool Resumes(const llvm::Function& function) {
  return function.hasFnAttribute(kCoroutineAttribute) && function.arg_size() == 1 &&
         SymbolOf(function).ends_with(".resume");
}

// A call in tail position may resume another coroutine, and must stay a jump.
llvm::Instruction* LastOwnInstruction(llvm::ReturnInst& exit) {
  auto* call = llvm::dyn_cast_or_null<llvm::CallInst>(exit.getPrevNode());
  const bool jumps =
      call != nullptr && (call->isMustTailCall() || (call->isTailCall() && call->isIndirectCall()));
  return jumps ? static_cast<llvm::Instruction*>(call) : &exit;
}

void MarkRuns(llvm::Function& function, CoroutineEvent resumed) {
  MarkEvent(FirstAfterAllocas(function), resumed, function.getArg(0));
  for (llvm::BasicBlock& block : function) {
    if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      MarkEvent(LastOwnInstruction(*exit), CoroutineEvent::kSuspended, function.getArg(0));
  }
  function.addFnAttr(kRunsAreMarked);
}

std::vector<llvm::CallInst*> EventMarks(llvm::Module& module) {
  std::vector<llvm::CallInst*> marks;
  if (llvm::Function* mark = module.getFunction(kEventMark)) {
    for (llvm::User* user : mark->users()) marks.push_back(llvm::cast<llvm::CallInst>(user));
  }
  return marks;
}

// Emits `if (hook) hook(event, frame, site)`.
void ExpandEventMark(llvm::CallInst& mark) {
  llvm::IRBuilder<> builder(&mark);
  llvm::PointerType* type = PointerTo(mark.getFunctionType());
  llvm::Value* place =
      builder.CreateConstGEP1_64(builder.getInt8Ty(),
                                 builder.CreatePointerCast(AnyFunctionRecord(*mark.getModule()),
                                                           BytePointer(mark.getContext())),
                                 offsetof(abi::ModuleState, coroutine_hook));
  llvm::LoadInst* hook =
      builder.CreateLoad(type, builder.CreatePointerCast(place, PointerTo(type)));
  hook->setMetadata("nosanitize", llvm::MDNode::get(mark.getContext(), {}));
  constexpr uint32_t kUsualWeight = 1000;
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(
      builder.CreateIsNotNull(hook), &mark, /*Unreachable=*/false,
      llvm::MDBuilder(mark.getContext()).createBranchWeights(1, kUsualWeight)));
  builder
      .CreateCall(mark.getFunctionType(), hook,
                  std::vector<llvm::Value*>(mark.arg_begin(), mark.arg_end()))
      ->setDoesNotThrow();
  mark.eraseFromParent();
}

}  // namespace

void MarkCoroutine(llvm::Function& function) {
  const auto begins = IntrinsicsIn(function, llvm::Intrinsic::coro_begin);
  if (begins.size() != 1) return;
  llvm::Instruction* frame = begins[0];
  function.addFnAttr(kCoroutineAttribute);
  llvm::Instruction* body = frame->getNextNode();
  MarkEvent(body, CoroutineEvent::kCreated, frame, NewSite(function));
  MarkEvent(body, CoroutineEvent::kResumedInline, frame);
  for (llvm::IntrinsicInst* suspension : IntrinsicsIn(function, llvm::Intrinsic::coro_suspend)) {
    // From its `coro.save` on, another thread may destroy the coroutine.
    auto* save = llvm::dyn_cast<llvm::Instruction>(suspension->getArgOperand(0));
    if (HasFlag(*suspension) && save != nullptr) MarkEvent(save, CoroutineEvent::kFinished, frame);
  }
  const llvm::DominatorTree dominators(function);
  for (llvm::IntrinsicInst* release : IntrinsicsIn(function, llvm::Intrinsic::coro_free)) {
    if (dominators.dominates(frame, release)) MarkEvent(release, CoroutineEvent::kFinished, frame);
  }
  // Only the ramp keeps the code that follows these.
  for (llvm::IntrinsicInst* end : IntrinsicsIn(function, llvm::Intrinsic::coro_end)) {
    if (!HasFlag(*end) && dominators.dominates(frame, end))
      MarkEvent(end->getNextNode(), CoroutineEvent::kSuspended, frame);
  }
}

bool MarkCoroutineRuns(llvm::Function& function) {
  if (!Resumes(function) || function.hasFnAttribute(kRunsAreMarked)) return false;
  MarkRuns(function, CoroutineEvent::kResumedInline);
  return true;
}

void UnmarkCoroutineRuns(llvm::Function& function) {
  if (!Resumes(function)) return;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* mark = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (mark == nullptr || !IsCoroutineMark(*mark) ||
        mark->getArgOperand(1)->stripPointerCasts() != function.getArg(0)) {
      continue;
    }
    const auto* event = llvm::dyn_cast<llvm::ConstantInt>(mark->getArgOperand(0));
    if (event != nullptr && !event->equalsInt(static_cast<uint32_t>(CoroutineEvent::kFinished)))
      mark->eraseFromParent();
  }
}

void MarkProbedCoroutineRuns(llvm::Function& function) {
  if (Resumes(function)) MarkRuns(function, CoroutineEvent::kResumed);
}

bool IsCoroutineMark(const llvm::CallBase& call) { return IsMark(call, kEventMark); }

void ExpandCoroutineMarks(llvm::Module& module) {
  for (llvm::CallInst* mark : EventMarks(module)) ExpandEventMark(*mark);
  if (llvm::Function* mark = module.getFunction(kEventMark)) mark->eraseFromParent();
}

}  // namespace callspan::plugin
