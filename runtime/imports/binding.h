// SPDX-License-Identifier: Apache-2.0
// The calls that one module makes through one of its import slots, once they are diverted.
#ifndef CALLSPAN_RUNTIME_IMPORTS_BINDING_H_
#define CALLSPAN_RUNTIME_IMPORTS_BINDING_H_

#include <stdint.h>

namespace callspan::runtime {

// Lives as long as the module is loaded.
struct Binding {
  // An interceptor's code, or zero. It is jumped to with the stack and the registers of the call,
  // and with this binding in r11 on x86-64, in x16 on AArch64.
  uintptr_t entry;
  // What the call would have reached: the function, its replacement, or the loader's lazy binding,
  // which stores the function here. On AArch64 that needs `slot` in x16.
  uintptr_t target;
  uintptr_t slot;
  void* context;    // The interceptor's.
  uintptr_t route;  // Where calls go now.
  // The PLT's code for lazy binding, and the slot's number. Zero if the slot was bound already.
  uintptr_t binder;
  uint32_t plt_index;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_BINDING_H_
