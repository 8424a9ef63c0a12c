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

// The functions that get more than the probes of calls.
struct Chosen {
  std::vector<llvm::Function*> with_lines;
  std::vector<llvm::Function*> with_values;
};

// Decides for the functions that have no decision yet.
Chosen ChooseFunctions(llvm::Module& module);

// Returns the chosen functions that optimisation has left, each only once.
std::vector<llvm::Function*> TakeChosenFunctions(llvm::Module& module);

// As ChooseFunctions found.
bool IsCxx(const llvm::Module& module);

// Between ChooseFunctions and TakeChosenFunctions.
bool AwaitsProbes(const llvm::Function& function);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_FUNCTION_FILTER_H_
