// SPDX-License-Identifier: Apache-2.0
// Tells the runtime's own instructions from the program's.
#ifndef CALLSPAN_RUNTIME_OS_OWN_CODE_H_
#define CALLSPAN_RUNTIME_OS_OWN_CODE_H_

#include <stdint.h>

namespace callspan::runtime {

// runtime/joined.ld defines these.
[[gnu::visibility("hidden")]] extern const char kCodeStart[] asm("callspan_code_start");
[[gnu::visibility("hidden")]] extern const char kCodeEnd[] asm("callspan_code_end");

inline bool IsRuntimeCode(uintptr_t address) {
  return address >= reinterpret_cast<uintptr_t>(kCodeStart) &&
         address < reinterpret_cast<uintptr_t>(kCodeEnd);
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_OWN_CODE_H_
