// SPDX-License-Identifier: Apache-2.0
// Before optimisation, a function that can record values gets a mark: a call that takes its
// arguments in the order of the source. That keeps callers from dropping an argument, or the bytes
// of a string, that the function does not use. The probes replace it.
#ifndef CALLSPAN_CLANG_PLUGIN_VALUE_MARKS_H_
#define CALLSPAN_CLANG_PLUGIN_VALUE_MARKS_H_

#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class Value;
}  // namespace llvm

namespace callspan::plugin {

// Does nothing if the function lacks full debug information.
void AddValueMark(llvm::Function& function);

// Removes the marks that inlining has brought in, which would hinder optimisation. Returns whether
// there were any.
bool RemoveInlinedValueMarks(llvm::Function& function);

// What the mark of an optimised function says. A value is null if it is not known.
struct MarkedValues {
  std::string signature;
  llvm::Value* result_address;  // Null unless the result is returned in memory.
  // One for each word. A struct or an array holds both words of its value.
  std::vector<llvm::Value*> arguments;
};

std::optional<MarkedValues> ReadValueMark(llvm::Function& function);

void RemoveValueMarks(llvm::Module& module);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_VALUE_MARKS_H_
