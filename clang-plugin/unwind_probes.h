// SPDX-License-Identifier: Apache-2.0
// Tells the runtime where an exception lands and which calls it ends.
#ifndef CALLSPAN_CLANG_PLUGIN_UNWIND_PROBES_H_
#define CALLSPAN_CLANG_PLUGIN_UNWIND_PROBES_H_

#include "clang-plugin/probe_emitter.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm {
class CallInst;
class Constant;
class Function;
class Module;
}  // namespace llvm

namespace callspan::plugin {

class UnwindProbes {
 public:
  explicit UnwindProbes(llvm::Module& module);

  // `calls` are the function's own, in order, without those made after its exit.
  void Add(llvm::Function& function, llvm::ArrayRef<llvm::CallInst*> calls, Token token);

 private:
  void AddCleanupPad(llvm::Function& function, llvm::ArrayRef<llvm::CallInst*> calls, Token token);
  llvm::Constant* PersonalityForCleanup();

  llvm::Module& module_;
  const bool links_unwinder_;
};

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_UNWIND_PROBES_H_
