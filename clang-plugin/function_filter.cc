// SPDX-License-Identifier: Apache-2.0
#include "clang-plugin/function_filter.h"

#include <cstdlib>
#include <string>
#include <string_view>

#include "clang-plugin/function_records.h"
#include "clang-plugin/llvm_compat.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/CommandLine.h"
#include "runtime/select/select_hosted.h"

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

// Thunks and initialisers have no declaration, and so never a marker.
constexpr std::string_view kUndeclaredPrefixes[] = {"_ZTh",      "_ZTv",          "_ZTc",
                                                    "_GLOBAL__", "__cxx_global_", "__tls_init"};

// Debug information does not say which headers are the system's.
constexpr std::string_view kSystemDirectories[] = {"/usr/include/", "/usr/local/include/",
                                                   "/include/c++/", "/lib/clang/", "/lib/gcc/"};

// An option, or else its environment variable.
class Setting {
 public:
  Setting(llvm::LLVMContext& context, const cl::list<std::string>& option, const char* variable) {
    for (const std::string& value : option) Add(context, "--" + option.ArgStr.str(), value);
    const char* value = std::getenv(variable);
    if (option.empty() && value != nullptr) Add(context, variable, value);
  }

  bool is_set() const { return has_star_ || selectors_.is_set(); }
  bool has_star() const { return has_star_; }

  // By a selector other than a lone `*`.
  bool Names(const llvm::Function& function) {
    return selectors_.is_set() && selectors_.Matches(SymbolOf(function), SourceFileOf(function));
  }

  bool Matches(const llvm::Function& function) { return has_star_ || Names(function); }

 private:
  void Add(llvm::LLVMContext& context, const std::string& name, llvm::StringRef value) {
    if (value.trim() == "*") {
      has_star_ = true;
    } else if (const std::string error = selectors_.Parse(value); !error.empty()) {
      context.emitError("callspan: " + name + ": " + error);
      selectors_ = {};
    }
  }

  select::Selectors selectors_;
  bool has_star_ = false;
};

bool TakeMarker(llvm::Function& function) {
  if (function.getFnAttribute(kMarker).getValueAsString() != kMarkerValue) return false;
  function.removeFnAttr(kMarker);
  // The marker hid the user's own -finstrument-functions-after-inlining.
  if (function.hasFnAttribute("instrument-function-exit-inlined")) {
    function.addFnAttr(kMarker, "__cyg_profile_func_enter");
  }
  return true;
}

void RemoveClangProbes(llvm::Function& function) {
  function.removeFnAttr(kMarker);
  function.removeFnAttr("instrument-function-exit-inlined");
  function.addFnAttr("function-instrument", "xray-never");
}

bool HasNoDeclaration(const llvm::Function& function) {
  return llvm::any_of(kUndeclaredPrefixes, [&](std::string_view prefix) {
    return SymbolOf(function).starts_with(prefix);
  });
}

bool CanHoldProbes(const llvm::Function& function) {
  return !function.hasAvailableExternallyLinkage() &&
         !function.hasFnAttribute(llvm::Attribute::Naked) &&
         function.getCallingConv() != llvm::CallingConv::X86_INTR;
}

bool WantsLines(const llvm::Function& function, Setting& lines) {
  const llvm::DISubprogram* subprogram = function.getSubprogram();
  // Code may depend on always_inline, so such a function stays part of the line that calls it.
  if (subprogram == nullptr || subprogram->isArtificial() ||
      function.hasFnAttribute(llvm::Attribute::AlwaysInline)) {
    return false;
  }
  if (lines.Names(function)) return true;
  if (!lines.has_star()) return false;
  const std::string file = SourceFileOf(function);
  return llvm::none_of(kSystemDirectories, [&](std::string_view directory) {
    return file.find(directory) != std::string::npos;
  });
}

// Before optimisation only C++ functions are `mustprogress`.
bool LooksLikeCxx(const llvm::Function& function) {
  return function.hasFnAttribute(llvm::Attribute::MustProgress) ||
         (!function.isDeclaration() && SymbolOf(function).starts_with("_Z") &&
          !function.doesNotThrow());
}

}  // namespace

std::vector<llvm::Function*> ChooseFunctions(llvm::Module& module) {
  Setting include(module.getContext(), include_option, "CALLSPAN_BUILD_INCLUDE");
  Setting exclude(module.getContext(), exclude_option, "CALLSPAN_BUILD_EXCLUDE");
  Setting lines(module.getContext(), lines_option, "CALLSPAN_BUILD_LINES");
  std::vector<llvm::Function*> with_lines;
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(kDecision)) continue;
    if (LooksLikeCxx(function)) module.getOrInsertNamedMetadata(kCxxNote);
    const bool allowed = TakeMarker(function) || !marked_option || HasNoDeclaration(function);
    const bool selected =
        (!include.is_set() || include.Matches(function)) && !exclude.Matches(function);
    if (select_only_option && !selected) RemoveClangProbes(function);
    const bool chosen = selected && allowed && CanHoldProbes(function) && !select_only_option;
    function.addFnAttr(kDecision, chosen ? kChosen : kSettled);
    if (chosen && WantsLines(function, lines)) with_lines.push_back(&function);
  }
  return with_lines;
}

std::vector<llvm::Function*> TakeChosenFunctions(llvm::Module& module) {
  std::vector<llvm::Function*> functions;
  for (llvm::Function& function : module) {
    if (function.getFnAttribute(kDecision).getValueAsString() != kChosen) continue;
    function.addFnAttr(kDecision, kSettled);
    // A coroutine that is split only at link time would keep its token while suspended.
    if (!function.isDeclaration() && !IsUnsplitCoroutine(function)) functions.push_back(&function);
  }
  return functions;
}

bool IsCxx(const llvm::Module& module) { return module.getNamedMetadata(kCxxNote) != nullptr; }

}  // namespace callspan::plugin
