// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/personalities.h"

#include "clang-plugin/function_records.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "plugin-policy/personality_needs.h"
#include "runtime/abi/probes.h"

namespace callspan::plugin {
namespace {

llvm::Constant* Declare(llvm::Module& module, const char* symbol, const char* replaced) {
  if (module.getFunction(symbol) == nullptr)
    module.appendModuleInlineAsm(PersonalityNeeds(replaced));
  auto* type = llvm::FunctionType::get(llvm::Type::getInt32Ty(module.getContext()), true);
  auto* routine = llvm::cast<llvm::Function>(module.getOrInsertFunction(symbol, type).getCallee());
  routine->setVisibility(llvm::GlobalValue::HiddenVisibility);
  return routine;
}

}  // namespace

void ReplacePersonality(llvm::Function& function, bool links_unwinder) {
  llvm::Module& module = *function.getParent();
  if (llvm::any_of(function, [](const llvm::BasicBlock& block) { return block.isLandingPad(); })) {
    const llvm::StringRef own = function.getPersonalityFn()->stripPointerCasts()->getName();
    for (const abi::Personality& personality : abi::kPersonalities) {
      if (own == personality.replaces)
        function.setPersonalityFn(Declare(module, personality.symbol, personality.replaces));
    }
  } else if (links_unwinder && !function.doesNotThrow() && !IsBuiltForLto(module)) {
    // Under LTO it would keep the function from being inlined in those that have another.
    function.setPersonalityFn(Declare(module, abi::kPassingPersonality, nullptr));
  }
}

}  // namespace callspan::plugin
