// SPDX-License-Identifier: Apache-2.0
#include <string.h>

#include "runtime/imports/machine_code.h"

namespace callspan::runtime {

void WriteStub(uint8_t* stub, Binding& binding) {
  struct [[gnu::packed]] Stub {
    uint8_t branch_target[4] = {0xf3, 0x0f, 0x1e, 0xfa};  // endbr64
    uint8_t load_binding[3] = {0x4c, 0x8d, 0x1d};         // lea BINDING(%rip), %r11
    int32_t to_binding = 0;
    uint8_t jump_to_entry[3] = {0x41, 0xff, 0x23};  // jmp *(%r11)
    // mold's PLT gives its binder the slot's number in r11, which the jump above has replaced.
    uint8_t before_binder[4] = {0xf3, 0x0f, 0x1e, 0xfa};  // endbr64
    uint8_t load_index[2] = {0x41, 0xbb};                 // mov $INDEX, %r11d
    uint32_t index = 0;
    uint8_t jump_to_binder[2] = {0xff, 0x25};  // jmp *BINDER(%rip)
    int32_t to_binder = 0;
  } code;
  static_assert(sizeof(code) <= kStubSize);
  const auto distance = [stub](const void* place, size_t next_instruction) {
    return static_cast<int32_t>(static_cast<const uint8_t*>(place) - (stub + next_instruction));
  };
  code.to_binding = distance(&binding, offsetof(Stub, jump_to_entry));
  code.index = binding.plt_index;
  code.to_binder = distance(&binding.binder, sizeof(code));
  memcpy(stub, &code, sizeof(code));
  if (binding.binder != 0)
    binding.target = reinterpret_cast<uintptr_t>(stub + offsetof(Stub, before_binder));
}

void FlushCode(const void* /*start*/, size_t /*size*/) {}

bool HasUsualConvention(const Elf64_Sym& /*symbol*/) { return true; }

uintptr_t ResolveIfunc(uintptr_t resolver) { return reinterpret_cast<uintptr_t (*)()>(resolver)(); }

}  // namespace callspan::runtime
