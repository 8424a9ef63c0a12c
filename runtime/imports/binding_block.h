// SPDX-License-Identifier: Apache-2.0
// The bindings of one module and their code, in pages that the module's instructions can reach.
#ifndef CALLSPAN_RUNTIME_IMPORTS_BINDING_BLOCK_H_
#define CALLSPAN_RUNTIME_IMPORTS_BINDING_BLOCK_H_

#include <stddef.h>

#include "runtime/imports/binding.h"
#include "runtime/imports/linked_modules.h"

namespace callspan::runtime {

class BindingBlock {
 public:
  // With room for so many bindings and their stubs, or for other code. Null if there is no memory.
  static BindingBlock* Make(const LinkedModule& module, size_t capacity,
                            size_t code_size) CALLSPAN_LOCKED;

  // Unmaps the blocks for whose module `is_used` is false. It gets the module's mark.
  template <typename IsUsed>
  static void KeepOnly(IsUsed is_used) CALLSPAN_LOCKED {
    for (BindingBlock** link = &first; *link != nullptr;) {
      BindingBlock* block = *link;
      if (is_used(block->mark_)) {
        link = &block->next_;
      } else {
        *link = block->next_;
        UnmapPages(block, block->size_);
      }
    }
  }

  Binding& Add(const Binding& binding) { return begin()[count_++] = binding; }
  Binding* begin() { return reinterpret_cast<Binding*>(this + 1); }
  Binding* end() { return begin() + count_; }

  uint8_t* code() const { return code_; }

  // Sets each binding's route. If the system forbids new code, that bypasses the interceptor, and
  // the result is minus the error number.
  long Seal();

 private:
  static BindingBlock* first;

  BindingBlock* next_;
  uintptr_t mark_;
  size_t size_;
  size_t count_;
  uint8_t* code_;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_BINDING_BLOCK_H_
