// SPDX-License-Identifier: Apache-2.0
// Registers the passes: one before optimisation, two during it, and one after.
#include <string>

#include "clang-plugin/call_probes.h"
#include "clang-plugin/coroutines.h"
#include "clang-plugin/function_filter.h"
#include "clang-plugin/line_probes.h"
#include "clang-plugin/llvm_compat.h"
#include "clang-plugin/probe_emitter.h"
#include "clang-plugin/value_marks.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include CALLSPAN_PASS_PLUGIN_HEADER

namespace callspan::plugin {
namespace {

void WarnOfTarget(llvm::Module& module) {
  const llvm::Triple triple(module.getTargetTriple());
  if (triple.isNVPTX() || triple.isAMDGPU()) return;  // The device half of a host program.
  const std::string message =
      "callspan: probes exist for 64-bit Linux on x86-64 and AArch64, not for " + triple.str() +
      "; " + module.getSourceFileName() + " is compiled without them";
  module.getContext().diagnose(llvm::DiagnosticInfoInlineAsm(0, message, llvm::DS_Warning));
}

// NOLINTBEGIN(readability-identifier-naming): LLVM sets the names of a pass's methods.
struct ChoosePass : llvm::PassInfoMixin<ChoosePass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    const Chosen chosen = ChooseFunctions(module);
    if (CanEmitProbesFor(module)) {
      AddLineMarks(module, chosen.with_lines);
      for (llvm::Function* function : chosen.with_values) AddValueMark(*function);
      for (llvm::Function& function : module) {
        if (AwaitsProbes(function)) MarkCoroutine(function);
      }
    }
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct TidyPass : llvm::PassInfoMixin<TidyPass> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& /*unused*/) {
    if (!RemoveInlinedValueMarks(function)) return llvm::PreservedAnalyses::all();
    return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
  }
};

struct CoroutinePass : llvm::PassInfoMixin<CoroutinePass> {
  static llvm::PreservedAnalyses run(llvm::Function& function,
                                     llvm::FunctionAnalysisManager& /*unused*/) {
    return AwaitsProbes(function) && MarkCoroutineRuns(function) ? llvm::PreservedAnalyses::none()
                                                                 : llvm::PreservedAnalyses::all();
  }
};

struct ProbePass : llvm::PassInfoMixin<ProbePass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    const std::vector<llvm::Function*> functions = TakeChosenFunctions(module);
    if (CanEmitProbesFor(module)) {
      AddCallProbes(module, functions);
      RemoveValueMarks(module);
      ExpandLineMarks(module);
      ExpandCoroutineMarks(module);
    } else if (!functions.empty()) {
      WarnOfTarget(module);
    }
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
// NOLINTEND(readability-identifier-naming)

void RegisterPasses(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, auto... /*unused*/) { passes.addPass(ChoosePass()); });
  builder.registerPeepholeEPCallback(
      [](llvm::FunctionPassManager& passes, auto... /*unused*/) { passes.addPass(TidyPass()); });
  builder.registerScalarOptimizerLateEPCallback(
      [](llvm::FunctionPassManager& passes, auto... /*unused*/) {
        passes.addPass(CoroutinePass());
      });
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, auto... /*unused*/) { passes.addPass(ProbePass()); });
}

}  // namespace
}  // namespace callspan::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo info = {};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "callspan";
  info.PluginVersion = CALLSPAN_VERSION;
  info.RegisterPassBuilderCallbacks = callspan::plugin::RegisterPasses;
  return info;
}
