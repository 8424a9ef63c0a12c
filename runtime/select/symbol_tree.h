// SPDX-License-Identifier: Apache-2.0
// A mangled C++ symbol, parsed by LLVM's demangler in bounded memory, stack and time.
#ifndef CALLSPAN_RUNTIME_SELECT_SYMBOL_TREE_H_
#define CALLSPAN_RUNTIME_SELECT_SYMBOL_TREE_H_

#include "runtime/select/itanium.h"
#include "runtime/select/text.h"

namespace callspan::select::itanium {

// Holds its own memory, of which a usual symbol touches a page. A thread has one at a time.
class SymbolTree {
 public:
  // Valgrind takes a frame of 2,000,000 bytes for a switch of stacks.
  static constexpr size_t kMemoryBytes = 1792 << 10;

  // `symbol` starts with _Z, has no suffix, and outlives the tree.
  explicit SymbolTree(Text symbol);
  SymbolTree(const SymbolTree&) = delete;
  SymbolTree& operator=(const SymbolTree&) = delete;

  // Null if the symbol is malformed or too large. If only its parameters are, this is its name.
  const Node* root() const { return root_; }

  // The text lives as long as the tree. It is empty if it would be too large.
  Text Print(const Node* node);
  Text PrintParameters(NodeArray parameters);
  // These two leave out what may be huge, and so succeed where Print may not.
  Text PrintLambdaWithoutParameters(const Node* closure);
  Text PrintConstructorName(const Node* constructor_or_destructor);

  // The parser cannot be refused memory for its lists, so this always succeeds, and parsing must
  // stop once the tree is_full().
  void* Allocate(size_t size);
  void* Reallocate(void* memory, size_t size);
  bool is_full() const { return is_full_; }

 private:
  template <typename Printer>
  Text PrintIfSmall(NodeArray printed, Printer print);

  const Node* root_ = nullptr;
  size_t used_ = 0;
  bool is_full_ = false;
  alignas(void*) char memory_[kMemoryBytes];
};

}  // namespace callspan::select::itanium

#endif  // CALLSPAN_RUNTIME_SELECT_SYMBOL_TREE_H_
