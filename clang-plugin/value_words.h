// SPDX-License-Identifier: Apache-2.0
// The words that a function's probes hand over: see runtime/abi/values.h.
#ifndef CALLSPAN_CLANG_PLUGIN_VALUE_WORDS_H_
#define CALLSPAN_CLANG_PLUGIN_VALUE_WORDS_H_

#include <vector>

#include "clang-plugin/value_marks.h"
#include "llvm/IR/IRBuilder.h"
#include "plugin-policy/signature.h"

namespace callspan::plugin {

struct ValueWord {
  // As 64 bits.
  llvm::Value* Build(llvm::IRBuilder<>& builder) const;

  llvm::Value* source;  // Null if it is not known.
  policy::ValueShape shape;
  unsigned index;  // In its value.
};

// What a probe records beside the call; nothing if `record` is null.
struct ValueProbe {
  llvm::Value* record = nullptr;
  std::vector<ValueWord> words = {};
};

ValueProbe ArgumentsProbe(const MarkedValues& values, llvm::Value* record);
// `exit` is a return, or a call that must be a jump.
ValueProbe ResultProbe(const MarkedValues& values, llvm::Value* record, llvm::Instruction& exit);

}  // namespace callspan::plugin

#endif  // CALLSPAN_CLANG_PLUGIN_VALUE_WORDS_H_
