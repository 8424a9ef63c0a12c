// SPDX-License-Identifier: Apache-2.0
// Statement probes. They are placed before optimisation, while the code still follows the source,
// as calls of a function that does not exist; those marks become probes afterwards.
//
// A line may get several probes. Its hits are the most that any of them counts, which is how
// llvm-cov counts too.
#ifndef CALLSPAN_CLANG_PLUGIN_LINE_PROBES_H_
#define CALLSPAN_CLANG_PLUGIN_LINE_PROBES_H_

#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class Function;
class Instruction;
class Module;
}  // namespace llvm

namespace callspan::plugin {

// The functions must have debug information.
void AddLineMarks(llvm::Module& module, llvm::ArrayRef<llvm::Function*> functions);

bool IsLineMark(const llvm::Instruction& instruction);

void ExpandLineMarks(llvm::Module& module);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_LINE_PROBES_H_
