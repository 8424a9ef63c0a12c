// SPDX-License-Identifier: Apache-2.0
#include <string.h>

#include "runtime/imports/machine_code.h"

namespace callspan::runtime {

void WriteStub(uint8_t* stub, const Binding& binding) {
  constexpr uint8_t kCode[] = {0xf3, 0x0f, 0x1e, 0xfa,           // endbr64
                               0x4c, 0x8d, 0x1d, 0,    0, 0, 0,  // lea BINDING(%rip), %r11
                               0x41, 0xff, 0x23};                // jmp *(%r11)
  constexpr size_t kAfterDistance = 11;
  const auto distance =
      static_cast<int32_t>(reinterpret_cast<const uint8_t*>(&binding) - (stub + kAfterDistance));
  memcpy(stub, kCode, sizeof(kCode));
  memcpy(stub + kAfterDistance - sizeof(distance), &distance, sizeof(distance));
}

void FlushCode(const void* /*start*/, size_t /*size*/) {}

bool HasUsualConvention(const Elf64_Sym& /*symbol*/) { return true; }

uintptr_t ResolveIfunc(uintptr_t resolver) { return reinterpret_cast<uintptr_t (*)()>(resolver)(); }

}  // namespace callspan::runtime
