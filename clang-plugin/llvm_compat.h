// SPDX-License-Identifier: Apache-2.0
// Every difference between the LLVM versions that the plugin is built for.
#ifndef CALLSPAN_CLANG_PLUGIN_LLVM_COMPAT_H_
#define CALLSPAN_CLANG_PLUGIN_LLVM_COMPAT_H_

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Constants.h"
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
