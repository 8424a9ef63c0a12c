// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/probe_emitter.h"

#include <array>
#include <string>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Support/FormatVariadic.h"

namespace callspan::plugin {
namespace {

using llvm::BasicBlock;
using llvm::Value;

constexpr unsigned kX86FsAddressSpace = 257;
// Enough for the block placement and the register allocator to put the likely path first.
constexpr uint32_t kLikelyWeight = 64;

constexpr std::array kX86Arguments = {"rdi", "rsi", "rdx", "rcx", "r8", "r9"};

struct Cursor {
  Value* place;  // An offset from fs on x86-64, an address on AArch64.
  Value* node;
};

enum class Next : uint8_t { kAnything, kTailCall };

struct HookCall {
  std::string code;
  std::string constraints;
};

bool MayUseSse(const llvm::Function& function) {
  return !function.getFnAttribute("target-features").getValueAsString().contains("-sse2");
}

// A guess, on which only speed depends.
size_t CountIntegerArguments(const llvm::Function& function) {
  return llvm::count_if(function.args(), [](const llvm::Argument& argument) {
    return argument.getType()->isIntOrPtrTy();
  });
}

// The first `kept` argument registers survive the call.
HookCall X86HookCall(Hook hook, const std::string& target, size_t kept) {
  HookCall call = {"callq *" + target + "(%rip)", "={r11},0,~{r10},~{flags}"};
  if (hook == Hook::kEnter) call.constraints = "={r11},={r10},0,1,~{flags}";
  if (hook == Hook::kEnter || hook == Hook::kLine) call.constraints += ",~{rax}";
  if (hook == Hook::kLine) return call;
  // Arguments wait in vector registers. Left to itself, the compiler would take callee-saved ones,
  // and push those even while recording is off.
  for (size_t i = hook == Hook::kEnter ? 2 : 0; i < kX86Arguments.size(); ++i) {
    const std::string name = kX86Arguments[i];
    if (i < kept) {
      const std::string vector = "xmm" + std::to_string(8 + i);
      call.code =
          llvm::formatv("movq %{0}, %{1}\n\t{2}\n\tmovq %{1}, %{0}", name, vector, call.code);
      call.constraints += ",~{" + vector + "}";
    } else {
      call.constraints += ",~{" + name + "}";
    }
  }
  return call;
}

HookCall AArch64HookCall(Hook hook, const std::string& target) {
  return {llvm::formatv("adrp x16, {0}\n\tldr x16, [x16, :lo12:{0}]\n\tblr x16", target),
          std::string(hook == Hook::kEnter ? "={x9},={x10},0,1" : "={x9},0,~{x10}") +
              ",~{x11},~{x12},~{x13},~{x14},~{x15},~{x16},~{x17},~{lr},~{cc}"};
}

// Builds one probe, in blocks of its own between the two halves of a block.
class Probe : public llvm::IRBuilder<> {
 public:
  explicit Probe(llvm::Instruction* before)
      : IRBuilder(before->getContext()),
        module_(*before->getModule()),
        is_x86_(llvm::Triple(module_.getTargetTriple()).isX86()) {
    BasicBlock* head = before->getParent();
    rest_ = head->splitBasicBlock(before);
    head->getTerminator()->eraseFromParent();
    SetInsertPoint(head);
    SetCurrentDebugLocation(before->getDebugLoc());
    head->getParent()->addFnAttr(llvm::Attribute::NoRedZone);
  }

  BasicBlock* rest() const { return rest_; }

  BasicBlock* NewBlock() { return BasicBlock::Create(Context, "callspan", rest_->getParent()); }

  // Goes to `target`, as it mostly will, if the value is zero; else on, in a new block.
  void SkipIfZero(Value* value, BasicBlock* target) {
    Branch(CreateIsNull(value), target, kLikelyWeight, 1);
  }

  void SkipIfZero(Token token, BasicBlock* target) {
    if (token.may_be_zero) SkipIfZero(token.value, target);
  }

  // Goes to `target`, as it seldom will, if the condition holds; else on, in a new block.
  void LeaveIf(Value* condition, BasicBlock* target) {
    Branch(condition, target, 1, kLikelyWeight);
  }

  Value* LoadGate(Value* record) {
    return Load(getInt32Ty(), CreatePointerCast(record, PointerTo(getInt32Ty())));
  }

  Value* LoadField(llvm::Type* type, Value* address, uint32_t offset, unsigned address_space = 0) {
    if (offset != 0) address = CreateAdd(address, getInt64(offset));
    return Load(type, CreateIntToPtr(address, PointerTo(type, address_space)));
  }

  template <typename State>
  Value* LoadCursorOffset(const char* symbol) {
    auto* type = llvm::ArrayType::get(getInt64Ty(), sizeof(State) / sizeof(int64_t));
    auto* state = llvm::cast<llvm::GlobalVariable>(module_.getOrInsertGlobal(symbol, type));
    state->setVisibility(llvm::GlobalValue::HiddenVisibility);
    state->setAlignment(llvm::Align(alignof(State)));
    const uint64_t index = offsetof(State, cursor_offset) / sizeof(int64_t);
    return Load(getInt64Ty(), CreateConstInBoundsGEP2_64(type, state, 0, index));
  }

  Cursor LoadCursor(Value* offset) {
    if (is_x86_) return {offset, LoadField(getInt64Ty(), offset, 0, kX86FsAddressSpace)};
    Value* address = CreateAdd(ThreadPointer(), offset);
    return {address, LoadField(getInt64Ty(), address, 0)};
  }

  Value* LoadAdmittedGates() {
    Value* offset = LoadCursorOffset<abi::Module>(abi::kModuleSymbol);
    if (is_x86_) return LoadField(getInt32Ty(), offset, abi::kAdmittedOffset, kX86FsAddressSpace);
    return LoadField(getInt32Ty(), CreateAdd(ThreadPointer(), offset), abi::kAdmittedOffset);
  }

  // Stores are in assembly, which no sanitizer looks into and no optimiser takes apart.
  void StoreCursor(const Cursor& cursor, Value* node) {
    Assembly(getVoidTy(), is_x86_ ? "movq $0, %fs:($1)" : "str $0, [$1]", "r,r,~{memory}",
             {node, cursor.place});
  }

  // The node must be the cursor by now. A signal handler then runs below it, so that nothing comes
  // between the load and the store of AArch64.
  void CountCall(Value* node) {
    const std::string offset = std::to_string(abi::kNodeCallsOffset);
    if (is_x86_) {
      Assembly(getVoidTy(), "incq " + offset + "($0)", "r,~{flags},~{memory}", {node});
      return;
    }
    const std::string calls = "[$1, #" + offset + "]";
    Assembly(getInt64Ty(), "ldr $0, " + calls + "\n\tadd $0, $0, #1\n\tstr $0, " + calls,
             "=&r,r,~{memory}", {node});
  }

  // Returns the token and its parent, as a pair.
  Value* CallEnter(Value* gate) {
    const auto frame_id =
        is_x86_ ? llvm::Intrinsic::addressofreturnaddress : llvm::Intrinsic::sponentry;
    Value* frame =
        CreatePtrToInt(CreateIntrinsic(frame_id, {PointerTo(getInt8Ty())}, {}), getInt64Ty());
    if (IsBuiltForLto(module_)) frame = CreateOr(frame, abi::kFrameMayBeShared);
    return CallHook(Hook::kEnter, {gate, frame});
  }

  // An argument's register is an output too: that is how to say that it is clobbered.
  Value* CallHook(Hook hook, llvm::ArrayRef<Value*> arguments, Next next = Next::kAnything) {
    const std::string target = abi::kModuleSymbol + ("+" + std::to_string(static_cast<int>(hook)));
    const llvm::Function& function = *rest_->getParent();
    size_t kept = next == Next::kTailCall ? kX86Arguments.size() : 0;
    if (hook == Hook::kEnter) kept = CountIntegerArguments(function);
    if (!MayUseSse(function)) kept = 0;
    const HookCall call = is_x86_ ? X86HookCall(hook, target, kept) : AArch64HookCall(hook, target);
    llvm::Type* result = getInt64Ty();
    if (hook == Hook::kEnter) result = llvm::StructType::get(result, result);
    // LTO may inline this into a function that lacks `noredzone`. Asking for an aligned stack
    // takes the red zone from that one too.
    return Assembly(result, call.code, call.constraints + ",~{memory}", arguments,
                    is_x86_ && IsBuiltForLto(module_));
  }

  // The exit of a token that is not zero.
  void Exit(Token token, BasicBlock* successor, Next next) {
    BasicBlock* hook = NewBlock();
    LeaveIf(CreateIsNotNull(CreateAnd(token.value, abi::kTokenTagMask)), hook);
    const Cursor cursor = LoadCursor(LoadCursorOffset<abi::Module>(abi::kModuleSymbol));
    LeaveIf(CreateICmpNE(cursor.node, token.value), hook);
    StoreCursor(cursor, token.parent);
    CreateBr(successor);
    SetInsertPoint(hook);
    CallHook(Hook::kExit, token.value, next);
    CreateBr(successor);
  }

 private:
  // llvm.thread.pointer would be kept across calls, in which a fiber may move.
  Value* ThreadPointer() { return Assembly(getInt64Ty(), "mrs $0, tpidr_el0", "=r", {}); }

  void Branch(Value* condition, BasicBlock* target, uint32_t taken, uint32_t not_taken) {
    BasicBlock* next = NewBlock();
    CreateCondBr(condition, target, next,
                 llvm::MDBuilder(Context).createBranchWeights(taken, not_taken));
    SetInsertPoint(next);
  }

  Value* Load(llvm::Type* type, Value* pointer) {
    return Unsanitized(CreateLoad(type, pointer, /*isVolatile=*/true));
  }

  Value* Assembly(llvm::Type* result, const std::string& code, const std::string& constraints,
                  llvm::ArrayRef<Value*> arguments, bool align_stack = false) {
    const llvm::SmallVector<llvm::Type*, 2> types(arguments.size(), getInt64Ty());
    auto* type = llvm::FunctionType::get(result, types, /*isVarArg=*/false);
    llvm::CallInst* call = CreateCall(
        type, llvm::InlineAsm::get(type, code, constraints, /*hasSideEffects=*/true, align_stack),
        arguments);
    call->setDoesNotThrow();
    return Unsanitized(call);
  }

  Value* Unsanitized(llvm::Instruction* instruction) {
    instruction->setMetadata("nosanitize", llvm::MDNode::get(Context, {}));
    return instruction;
  }

  llvm::Module& module_;
  const bool is_x86_;
  BasicBlock* rest_;
};

}  // namespace

bool CanEmitProbesFor(const llvm::Module& module) {
  const llvm::Triple triple(module.getTargetTriple());
  return triple.isOSLinux() && module.getDataLayout().getPointerSize() == sizeof(uint64_t) &&
         (triple.getArch() == llvm::Triple::x86_64 || triple.getArch() == llvm::Triple::aarch64);
}

Token EmitEntry(llvm::Instruction* before, Value* record, uint16_t slot, BasicBlock* plain) {
  Probe probe(before);
  // With a location, a debugger would stop here, before the arguments are in their places.
  probe.SetCurrentDebugLocation({});
  llvm::Type* int32 = probe.getInt32Ty();
  llvm::Type* int64 = probe.getInt64Ty();
  llvm::PHINode* token = llvm::IRBuilder<>(before).CreatePHI(int64, 3, "callspan.token");
  llvm::PHINode* parent = llvm::IRBuilder<>(before).CreatePHI(int64, 3, "callspan.parent");
  token->setDebugLoc({});
  parent->setDebugLoc({});
  const auto arrive = [&](Value* token_value, Value* parent_value) {
    token->addIncoming(token_value, probe.GetInsertBlock());
    parent->addIncoming(parent_value, probe.GetInsertBlock());
  };
  Value* unused = llvm::UndefValue::get(int64);

  Value* gate = probe.LoadGate(record);
  Value* wide_gate = probe.CreateSExt(gate, int64);
  BasicBlock* unrecorded = plain != nullptr ? plain : probe.rest();
  // A gate of zero is the token, which saves clearing a register.
  if (plain == nullptr) arrive(wide_gate, unused);
  probe.SkipIfZero(wide_gate, unrecorded);

  BasicBlock* hook = probe.NewBlock();
  static_assert(abi::kGateHooked == 1U << 31, "tested as the sign, on the flags of the last test");
  probe.LeaveIf(probe.CreateICmpSLT(wide_gate, probe.getInt64(0)), hook);
  Value* offset = probe.LoadCursorOffset<abi::LivePage>(abi::kLivePageSymbol);
  probe.LeaveIf(probe.CreateIsNull(offset), hook);
  const Cursor cursor = probe.LoadCursor(offset);
  Value* steps =
      probe.LoadField(int32, cursor.node, abi::kNodeSlotsOffset + slot * sizeof(int32_t));
  Value* child = probe.CreateAdd(cursor.node, probe.CreateShl(probe.CreateSExt(steps, int64), 3));
  probe.LeaveIf(probe.CreateICmpNE(probe.LoadField(int32, child, abi::kNodeGateOffset), gate),
                hook);
  probe.StoreCursor(cursor, child);
  probe.CountCall(child);
  arrive(child, cursor.node);
  probe.CreateBr(probe.rest());

  probe.SetInsertPoint(hook);
  if (plain == nullptr) arrive(probe.getInt64(0), unused);
  probe.LeaveIf(probe.CreateIsNull(probe.CreateAnd(probe.LoadAdmittedGates(), gate)), unrecorded);
  Value* entered = probe.CallEnter(wide_gate);
  Value* hook_token = probe.CreateExtractValue(entered, 0);
  if (plain != nullptr) probe.LeaveIf(probe.CreateIsNull(hook_token), plain);
  arrive(hook_token, probe.CreateExtractValue(entered, 1));
  probe.CreateBr(probe.rest());
  return {token, parent, plain == nullptr};
}

void EmitExit(llvm::Instruction* before, Token token) {
  Probe probe(before);
  probe.SkipIfZero(token, probe.rest());
  probe.Exit(token, probe.rest(),
             llvm::isa<llvm::CallInst>(before) ? Next::kTailCall : Next::kAnything);
}

void EmitHook(llvm::Instruction* before, Hook hook, Token token) {
  Probe probe(before);
  probe.SkipIfZero(token, probe.rest());
  probe.CallHook(hook, token.value);
  probe.CreateBr(probe.rest());
}

void EmitLine(llvm::Instruction* before, Value* record) {
  Probe probe(before);
  Value* gate = probe.LoadGate(record);
  probe.SkipIfZero(gate, probe.rest());
  probe.CallHook(Hook::kLine, probe.CreateZExt(gate, probe.getInt64Ty()));
  probe.CreateBr(probe.rest());
}

void EmitTailCallChoice(llvm::Instruction* before, Token token, BasicBlock* jump) {
  Probe probe(before);
  probe.SkipIfZero(token, jump);
  BasicBlock* deep = probe.NewBlock();
  if (token.may_be_place) {
    Value* tag = probe.CreateAnd(token.value, abi::kTokenTagMask);
    probe.LeaveIf(probe.CreateICmpEQ(tag, probe.getInt64(abi::kTokenTagPlace)), jump);
  }
  Value* node = probe.CreateAnd(token.value, ~abi::kTokenTagMask);
  Value* depth = probe.LoadField(probe.getInt32Ty(), node, abi::kNodeDepthOffset);
  probe.LeaveIf(probe.CreateICmpUGE(depth, probe.getInt32(abi::kTailCallDepth)), deep);
  probe.CreateBr(probe.rest());
  probe.SetInsertPoint(deep);
  probe.Exit(token, jump, Next::kTailCall);
}

}  // namespace callspan::plugin
