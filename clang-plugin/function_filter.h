// SPDX-License-Identifier: Apache-2.0
// Decides which functions get probes. The decision is made before optimisation, and travels as an
// attribute, which the copies that optimisation makes inherit.
#ifndef CALLSPAN_CLANG_PLUGIN_FUNCTION_FILTER_H_
#define CALLSPAN_CLANG_PLUGIN_FUNCTION_FILTER_H_

#include <vector>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace callspan::plugin {

// Decides for the functions that have no decision yet. Returns those that get statement probes.
std::vector<llvm::Function*> ChooseFunctions(llvm::Module& module);

// Returns the chosen functions that optimisation has left, each only once.
std::vector<llvm::Function*> TakeChosenFunctions(llvm::Module& module);

// As ChooseFunctions found.
bool IsCxx(const llvm::Module& module);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_FUNCTION_FILTER_H_
