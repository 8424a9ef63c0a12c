// SPDX-License-Identifier: Apache-2.0
// A second body, without probes, for the calls that are not recorded. One body would have to jump
// out to each probe and back, and those jumps cost more than counting does.
#ifndef CALLSPAN_CLANG_PLUGIN_PLAIN_COPY_H_
#define CALLSPAN_CLANG_PLUGIN_PLAIN_COPY_H_

#include "llvm/ADT/SmallVector.h"

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
}  // namespace llvm

namespace callspan::plugin {

// Holds the copy outside the function until it is destroyed, so that it gets no probes.
class PlainCopy {
 public:
  // Copies all from `body` on, which follows the static allocas, if that is safe and worth it.
  explicit PlainCopy(llvm::Instruction& body);
  ~PlainCopy();
  PlainCopy(const PlainCopy&) = delete;
  PlainCopy& operator=(const PlainCopy&) = delete;

  // Null if there is no copy.
  llvm::BasicBlock* entry() const { return blocks_.empty() ? nullptr : blocks_.front(); }

 private:
  llvm::Function& function_;
  llvm::SmallVector<llvm::BasicBlock*> blocks_;
};

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_PLAIN_COPY_H_
