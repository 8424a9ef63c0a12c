// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/probe_emitter.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "runtime/abi/probe_code.h"
#include "runtime/abi/values.h"

namespace callspan::plugin {
namespace {

using llvm::BasicBlock;
using llvm::Value;

// From a template of GCC's to one of LLVM's, in the first dialect.
std::string Translate(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '|') {
      i = text.find('}', i);
    } else if (c == '$') {
      result += "$$";
    } else if (c != '%') {
      if (c != '{') result += c;
    } else if (text[++i] == '%') {
      result += '%';
    } else if (llvm::isDigit(text[i])) {
      result += {'$', '{', text[i], '}'};
    } else {
      result += {'$', '{', text[i + 1], ':', text[i], '}'};
      ++i;
    }
  }
  return result;
}

template <typename State>
llvm::GlobalVariable* StubVariable(llvm::Module& module, const char* symbol) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()), sizeof(State));
  auto* variable = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(symbol, type));
  variable->setVisibility(llvm::GlobalValue::HiddenVisibility);
  variable->setAlignment(llvm::Align(alignof(State)));
  return variable;
}

struct Operand {
  const char* constraint;
  Value* value;
  llvm::Type* pointee = nullptr;  // Set if the operand is in memory.
};

// Builds one probe, between the two halves of a block.
class Probe : public llvm::IRBuilder<> {
 public:
  Probe(llvm::Instruction* before, Value* record)
      : IRBuilder(before->getContext()),
        module_(*before->getModule()),
        is_x86_(llvm::Triple(module_.getTargetTriple()).isX86()),
        code_(is_x86_ ? abi::kX86ProbeCode : abi::kAArch64ProbeCode),
        record_(record) {
    BasicBlock* head = before->getParent();
    rest_ = head->splitBasicBlock(before);
    head->getTerminator()->eraseFromParent();
    SetInsertPoint(head);
    SetCurrentDebugLocation(before->getDebugLoc());
    head->getParent()->addFnAttr(llvm::Attribute::NoRedZone);
  }

  BasicBlock* rest() const { return rest_; }

  // Each test branches to `usual`, or goes on in a new block if the hook must be called.
  void TestEntry(BasicBlock* usual) {
    Value* page = StubVariable<abi::LivePage>(module_, abi::kLivePageSymbol);
    Branch(code_.entry_test,
           {Gate(getInt64Ty()), is_x86_ ? InMemory(page, 0, getInt64Ty()) : Operand{"S", page}},
           usual);
  }
  void TestHooked(BasicBlock* usual) { Branch(code_.hooked_test, {Gate(getInt32Ty())}, usual); }

  Value* CallHook(Hook hook) {
    const auto frame_id =
        is_x86_ ? llvm::Intrinsic::addressofreturnaddress : llvm::Intrinsic::sponentry;
    Value* frame = CreateIntrinsic(frame_id, {PointerTo(getInt8Ty())}, {});
    const uint64_t shared = IsBuiltForLto(module_) ? abi::kFrameMayBeShared : 0;
    return Call(code_.hook_call, hook,
                is_x86_ ? InMemory(frame, shared, getInt8Ty())
                        : Operand{"r", CreateConstGEP1_64(getInt8Ty(), frame, shared)});
  }

  // Hands over the values if their gate is open, and goes on in a new block.
  void RecordValues(const ValueProbe& values, Hook hook) {
    if (values.record == nullptr) return;
    Value* own_record = std::exchange(record_, values.record);
    BasicBlock* next = BasicBlock::Create(Context, "callspan", rest_->getParent());
    TestHooked(next);
    for (const ValueWord& word : values.words)
      Call(is_x86_ ? abi::kX86WordCall : code_.hook_call, Hook::kWord, {"r", word.Build(*this)});
    CallHook(hook);
    CreateBr(next);
    SetInsertPoint(next);
    record_ = own_record;
  }

 private:
  Value* Call(const abi::Assembly& code, Hook hook, const Operand& given) {
    const auto offset = static_cast<uint64_t>(hook);
    Value* stub = AnyFunctionRecord(module_);
    const std::vector<Operand> operands =
        is_x86_
            ? std::vector{Gate(getInt64Ty()), InMemory(stub, offset, getInt64Ty()), given}
            : std::vector<Operand>{Gate(getInt64Ty()), {"S", stub}, given, {"i", getInt64(offset)}};
    const std::string constraints = std::string("=&{") + code_.result_register + "}," +
                                    Constraints(operands) + Clobbers(code) + ",~{memory}";
    // LTO may inline this into a function that lacks `noredzone`. Asking for an aligned stack
    // takes the red zone from that one too.
    llvm::InlineAsm* assembly =
        Assemble(code, getInt64Ty(), operands, constraints, is_x86_ && IsBuiltForLto(module_));
    return Finish(CreateCall(assembly->getFunctionType(), assembly, Values(operands)), operands);
  }

  Operand InMemory(Value* base, uint64_t offset, llvm::Type* type) {
    Value* address =
        CreateConstGEP1_64(getInt8Ty(), CreatePointerCast(base, PointerTo(getInt8Ty())), offset);
    return {"*m", CreatePointerCast(address, PointerTo(type)), type};
  }

  Operand Gate(llvm::Type* type) {
    return is_x86_ ? InMemory(record_, offsetof(abi::ProbeRecord, gate), type)
                   : Operand{"S", record_};
  }

  static std::vector<Value*> Values(const std::vector<Operand>& operands) {
    std::vector<Value*> values;
    for (const Operand& operand : operands) values.push_back(operand.value);
    return values;
  }

  static std::string Constraints(const std::vector<Operand>& operands) {
    std::string text;
    for (const Operand& operand : operands) text += std::string(operand.constraint) + ",";
    return text;
  }

  std::string Clobbers(const abi::Assembly& code) const {
    std::string text = is_x86_ ? "~{flags}" : "~{cc}";
    for (const char* const* name = code.clobbers; *name != nullptr; ++name) {
      text += ",~{" + std::string(std::string_view(*name) == "x30" ? "lr" : *name) + "}";
    }
    return text;
  }

  static llvm::InlineAsm* Assemble(const abi::Assembly& code, llvm::Type* result,
                                   const std::vector<Operand>& operands,
                                   const std::string& constraints, bool align_stack = false) {
    std::vector<llvm::Type*> types;
    for (const Operand& operand : operands) types.push_back(operand.value->getType());
    return llvm::InlineAsm::get(llvm::FunctionType::get(result, types, /*isVarArg=*/false),
                                Translate(code.text), constraints, /*hasSideEffects=*/true,
                                align_stack);
  }

  Value* Finish(llvm::CallBase* call, const std::vector<Operand>& operands) {
    for (unsigned i = 0; i < operands.size(); ++i) {
      if (operands[i].pointee == nullptr) continue;
      call->addParamAttr(
          i, llvm::Attribute::get(Context, llvm::Attribute::ElementType, operands[i].pointee));
    }
    call->setDoesNotThrow();
    call->setMetadata("nosanitize", llvm::MDNode::get(Context, {}));
    return call;
  }

  void Branch(const abi::Assembly& code, std::vector<Operand> operands, BasicBlock* usual) {
    BasicBlock* hook = BasicBlock::Create(Context, "callspan", rest_->getParent());
    const std::string constraints = Constraints(operands) + kLabelConstraint + "," + Clobbers(code);
    if (kLabelIsOperand) operands.push_back({kLabelConstraint, llvm::BlockAddress::get(hook)});
    llvm::InlineAsm* assembly = Assemble(code, getVoidTy(), operands, constraints);
    Finish(CreateCallBr(assembly->getFunctionType(), assembly, usual, {hook}, Values(operands)),
           operands);
    SetInsertPoint(hook);
  }

  llvm::Module& module_;
  const bool is_x86_;
  const abi::ProbeCode& code_;
  Value* record_;
  BasicBlock* rest_;
};

}  // namespace

bool CanEmitProbesFor(const llvm::Module& module) {
  const llvm::Triple triple(module.getTargetTriple());
  return triple.isOSLinux() && module.getDataLayout().getPointerSize() == sizeof(uint64_t) &&
         (triple.getArch() == llvm::Triple::x86_64 || triple.getArch() == llvm::Triple::aarch64);
}

Value* AnyFunctionRecord(llvm::Module& module) {
  return StubVariable<abi::ModuleState>(module, abi::kModuleSymbol);
}

void EmitProbe(llvm::Instruction* before, Hook hook, Value* record, const ValueProbe& values) {
  Probe probe(before, record);
  if (hook == Hook::kEnter) {
    // With a location, a debugger would stop here, before the arguments are in their places.
    probe.SetCurrentDebugLocation({});
    probe.TestEntry(probe.rest());
  } else {
    probe.TestHooked(probe.rest());
  }
  if (hook == Hook::kExit) probe.RecordValues(values, Hook::kResult);
  probe.CallHook(hook);
  if (hook == Hook::kEnter) probe.RecordValues(values, Hook::kArguments);
  probe.CreateBr(probe.rest());
}

void EmitTailCallChoice(llvm::Instruction* before, Value* record, BasicBlock* jump) {
  Probe probe(before, record);
  probe.TestHooked(jump);
  probe.CreateCondBr(probe.CreateIsNull(probe.CallHook(Hook::kTail)), jump, probe.rest());
}

}  // namespace callspan::plugin
