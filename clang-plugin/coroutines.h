// SPDX-License-Identifier: Apache-2.0
// Reports the life of each C++20 coroutine to abi::CoroutineHook. LLVM splits one into a ramp,
// which creates its frame, and a function that resumes it, and may inline either. So each event is
// first a mark, a call of an undefined function, which moves with the code.
#ifndef CALLSPAN_CLANG_PLUGIN_COROUTINES_H_
#define CALLSPAN_CLANG_PLUGIN_COROUTINES_H_

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace callspan::plugin {

// Before optimisation: marks the creation and the end of a coroutine, and the run of its ramp.
void MarkCoroutine(llvm::Function& function);

// After the split and before inlining: marks the runs of a function that resumes a coroutine.
// Returns whether it changed anything.
bool MarkCoroutineRuns(llvm::Function& function);

// A function's own runs are marked anew once it has its probes, which must lie inside them.
void UnmarkCoroutineRuns(llvm::Function& function);
void MarkProbedCoroutineRuns(llvm::Function& function);

bool IsCoroutineMark(const llvm::CallBase& call);
void ExpandCoroutineMarks(llvm::Module& module);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_COROUTINES_H_
