// SPDX-License-Identifier: Apache-2.0
// Every difference between the LLVM versions that the plugin is built for.
#ifndef CALLSPAN_CLANG_PLUGIN_LLVM_COMPAT_H_
#define CALLSPAN_CLANG_PLUGIN_LLVM_COMPAT_H_

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#if LLVM_VERSION_MAJOR >= 17
#include "llvm/TargetParser/Triple.h"
#else
#include "llvm/ADT/Triple.h"
#endif

#if LLVM_VERSION_MAJOR >= 22
#define CALLSPAN_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define CALLSPAN_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace callspan::plugin {

inline llvm::PointerType* PointerTo(llvm::Type* type, unsigned address_space = 0) {
#if LLVM_VERSION_MAJOR >= 17
  return llvm::PointerType::get(type->getContext(), address_space);
#else
  return llvm::PointerType::get(type, address_space);
#endif
}

// How inline assembly takes the label that it may jump to.
inline constexpr bool kLabelIsOperand = LLVM_VERSION_MAJOR < 15;
inline constexpr const char* kLabelConstraint = kLabelIsOperand ? "i" : "!i";

// Makes the function's unwind tables right at every instruction.
inline void RequireUnwindTable(llvm::Function& function) {
#if LLVM_VERSION_MAJOR >= 15
  function.setUWTableKind(llvm::UWTableKind::Async);
#else
  function.setHasUWTable();
#endif
}

// Removes the attributes which say that a function or call touches little or no memory.
template <typename FunctionOrCall>
void ForgetMemoryEffects(FunctionOrCall& target) {
  using llvm::Attribute;
#if LLVM_VERSION_MAJOR >= 16
  target.removeFnAttr(Attribute::Memory);
#else
  for (const auto kind :
       {Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly, Attribute::ArgMemOnly,
        Attribute::InaccessibleMemOnly, Attribute::InaccessibleMemOrArgMemOnly}) {
    target.removeFnAttr(kind);
  }
#endif
}

// Says that the function may read any memory, but writes none that the program can reach.
inline void WriteOnlyInaccessibleMemory([[maybe_unused]] llvm::Function& function) {
#if LLVM_VERSION_MAJOR >= 16
  function.setMemoryEffects(llvm::MemoryEffects::readOnly() |
                            llvm::MemoryEffects::inaccessibleMemOnly());
#endif
}

// Says that the call neither keeps a pointer nor writes through it.
inline void OnlyReadThrough(llvm::CallBase& call, unsigned operand) {
  call.addParamAttr(operand, llvm::Attribute::ReadOnly);
#if LLVM_VERSION_MAJOR >= 21
  call.addParamAttr(
      operand, llvm::Attribute::getWithCaptureInfo(call.getContext(), llvm::CaptureInfo::none()));
#else
  call.addParamAttr(operand, llvm::Attribute::NoCapture);
#endif
}

// Visits the variable, the address and its expression of each declaration that the instruction is,
// or has before it. When optimising, Clang turns most into assignments, the first at the alloca.
template <typename Visit>
void ForEachDeclaration(llvm::Instruction& instruction, Visit visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
    if (record.isDbgDeclare())
      visit(*record.getVariable(), record.getVariableLocationOp(0), *record.getExpression());
    if (record.isDbgAssign())
      visit(*record.getVariable(), record.getAddress(), *record.getAddressExpression());
  }
#endif
#if LLVM_VERSION_MAJOR >= 16
  if (const auto* assign = llvm::dyn_cast<llvm::DbgAssignIntrinsic>(&instruction))
    visit(*assign->getVariable(), assign->getAddress(), *assign->getAddressExpression());
#endif
  if (const auto* declare = llvm::dyn_cast<llvm::DbgDeclareInst>(&instruction))
    visit(*declare->getVariable(), declare->getAddress(), *declare->getExpression());
}

// Spares a global the red zones and tags of the address sanitizers.
inline void ExemptFromSanitizers([[maybe_unused]] llvm::GlobalVariable& global) {
#if LLVM_VERSION_MAJOR >= 15
  llvm::GlobalValue::SanitizerMetadata metadata;
  metadata.NoAddress = true;
  metadata.NoHWAddress = true;
  global.setSanitizerMetadata(metadata);
#endif
}

inline bool IsUnsplitCoroutine(const llvm::Function& function) {
#if LLVM_VERSION_MAJOR >= 15
  return function.isPresplitCoroutine();
#else
  return function.hasFnAttribute("coroutine.presplit");
#endif
}

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_LLVM_COMPAT_H_
