// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/function_filter.h"

#include <string>
#include <string_view>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "plugin-policy/build_selection.h"
#include "runtime/abi/probes.h"

namespace callspan::plugin {
namespace {

namespace cl = llvm::cl;

// LLVM finds a plugin's options through their static constructors.
cl::list<std::string> include_option("callspan-include", cl::value_desc("selectors"),
                                     cl::desc("Add probes only to these functions"));
cl::list<std::string> exclude_option("callspan-exclude", cl::value_desc("selectors"),
                                     cl::desc("Add no probes to these functions"));
cl::list<std::string> lines_option("callspan-lines", cl::value_desc("selectors"),
                                   cl::desc("Add statement probes to these functions; * for all"));
cl::list<std::string> values_option(
    "callspan-values", cl::value_desc("selectors"),
    cl::desc("Let these functions record arguments and results; * for all"));
cl::opt<bool> marked_option("callspan-marked", cl::ZeroOrMore,
                            cl::desc("-finstrument-function-entry-bare marks what may get probes"));
cl::opt<bool> select_only_option(
    "callspan-select-only", cl::ZeroOrMore,
    cl::desc("Add no probes; apply the selectors to Clang's own hooks and sleds"));

constexpr char kDecision[] = "callspan";
constexpr char kChosen[] = "chosen";
constexpr char kSettled[] = "settled";  // Has its probes, or gets none.
constexpr char kCxxNote[] = "callspan.cxx";

// Clang tells the IR of no_instrument_function only by leaving this attribute out.
constexpr char kMarker[] = "instrument-function-entry-inlined";
constexpr char kMarkerValue[] = "__cyg_profile_func_enter_bare";

policy::SelectorOption ValuesOf(const cl::list<std::string>& option) {
  return {"--" + option.ArgStr.str(), {option.begin(), option.end()}};
}

bool TakeMarker(llvm::Function& function) {
  if (function.getFnAttribute(kMarker).getValueAsString() != kMarkerValue) return false;
  function.removeFnAttr(kMarker);
  // The marker hid the user's own -finstrument-functions-after-inlining.
  if (function.hasFnAttribute("instrument-function-exit-inlined")) {
    function.addFnAttr(kMarker, "__cyg_profile_func_enter");
  }
  return true;
}

// Under -pg this takes the place of the marker, and no_instrument_function leaves it out too.
bool CallsMcount(const llvm::Function& function) {
  return function.getFnAttribute(kMarker).getValueAsString().contains("mcount");
}

void RemoveClangProbes(llvm::Function& function) {
  function.removeFnAttr(kMarker);
  function.removeFnAttr("instrument-function-exit-inlined");
  function.addFnAttr("function-instrument", "xray-never");
}

// Clang has added the calls by now, or has left attributes that ask for them.
bool GetsFunctionHooks(const llvm::Function& function) {
  return function.hasFnAttribute("instrument-function-exit") ||
         function.hasFnAttribute("instrument-function-exit-inlined") ||
         function.getParent()->getFunction("__cyg_profile_func_enter") != nullptr;
}

void DefineSpareHooksMark(llvm::Module& module) {
  llvm::Type* byte = llvm::Type::getInt8Ty(module.getContext());
  auto* mark =
      llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(abi::kSpareHooksSymbol, byte));
  mark->setInitializer(llvm::ConstantInt::get(byte, 1));
  mark->setVisibility(llvm::GlobalValue::HiddenVisibility);
  mark->setComdat(module.getOrInsertComdat(abi::kSpareHooksSymbol));
  ExemptFromSanitizers(*mark);
}

// A hook's system calls would end SME's streaming mode, and clear its registers.
bool MayRunStreaming(const llvm::Function& function) {
  return function.hasFnAttribute("aarch64_pstate_sm_enabled") ||
         function.hasFnAttribute("aarch64_pstate_sm_compatible") ||
         function.hasFnAttribute("aarch64_pstate_sm_body");
}

bool CanHoldProbes(const llvm::Function& function) {
  return !function.hasAvailableExternallyLinkage() && !MayRunStreaming(function) &&
         !function.hasFnAttribute(llvm::Attribute::Naked) &&
         function.getCallingConv() != llvm::CallingConv::X86_INTR;
}

bool WantsLines(const llvm::Function& function, policy::BuildSelection& selection) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  // Code may depend on always_inline, so such a function stays part of the line that calls it.
  if (subprogram == nullptr || subprogram->isArtificial() ||
      function.hasFnAttribute(llvm::Attribute::AlwaysInline)) {
    return false;
  }
  return selection.WantsLines(SymbolOf(function), SourceFileOf(function));
}

void ChooseValues(llvm::Function& function, policy::BuildSelection& selection, Chosen& chosen) {
  const auto wanted = selection.WantsValues(SymbolOf(function), SourceFileOf(function));
  if (wanted == policy::ValuesWanted::kNo) return;
  // Code may depend on always_inline.
  if (wanted == policy::ValuesWanted::kByName &&
      !function.hasFnAttribute(llvm::Attribute::AlwaysInline))
    function.addFnAttr(llvm::Attribute::NoInline);
  chosen.with_values.push_back(&function);
}

// Before optimisation only C++ functions are `mustprogress`.
bool LooksLikeCxx(const llvm::Function& function) {
  return function.hasFnAttribute(llvm::Attribute::MustProgress) ||
         (!function.isDeclaration() && SymbolOf(function).starts_with("_Z") &&
          !function.doesNotThrow());
}

}  // namespace

Chosen ChooseFunctions(llvm::Module& module) {
  policy::BuildSelection selection(ValuesOf(include_option), ValuesOf(exclude_option),
                                   ValuesOf(lines_option), ValuesOf(values_option));
  for (const std::string& error : selection.errors()) {
    module.getContext().emitError("callspan: " + error);
  }
  Chosen result;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(kDecision)) continue;
    if (LooksLikeCxx(function)) module.getOrInsertNamedMetadata(kCxxNote);
    const bool allowed = TakeMarker(function) || CallsMcount(function) || !marked_option ||
                         policy::HasNoDeclaration(SymbolOf(function));
    const bool selected = selection.Selects(SymbolOf(function), SourceFileOf(function));
    if (select_only_option && !selected) RemoveClangProbes(function);
    const bool chosen = selected && allowed && CanHoldProbes(function) && !select_only_option;
    function.addFnAttr(kDecision, chosen ? kChosen : kSettled);
    if (chosen && GetsFunctionHooks(function)) DefineSpareHooksMark(module);
    if (chosen && WantsLines(function, selection)) result.with_lines.push_back(&function);
    if (chosen) ChooseValues(function, selection, result);
  }
  return result;
}

std::vector<llvm::Function*> TakeChosenFunctions(llvm::Module& module) {
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : module) {
    if (!AwaitsProbes(function)) continue;
    function.addFnAttr(kDecision, kSettled);
    // If a coroutine is split only at link time, its resumptions would get no entry probe.
    if (!function.isDeclaration() && !IsUnsplitCoroutine(function)) functions.push_back(&function);
  }
  return functions;
}

bool AwaitsProbes(const llvm::Function& function) {
  return function.getFnAttribute(kDecision).getValueAsString() == kChosen;
}

bool IsCxx(const llvm::Module& module) { return module.getNamedMetadata(kCxxNote) != nullptr; }

}  // namespace callspan::plugin
