// SPDX-License-Identifier: Apache-2.0
#include <string.h>
#include <sys/auxv.h>
#include <sys/ifunc.h>

#include "runtime/imports/machine_code.h"

namespace callspan::runtime {

void WriteStub(uint8_t* stub, Binding& binding) {
  constexpr uint32_t kCode[] = {0xd503245f,   // bti c
                                0x58000070,   // ldr x16, the address after this code
                                0xf9400211,   // ldr x17, [x16]
                                0xd61f0220};  // br x17
  const auto address = reinterpret_cast<uintptr_t>(&binding);
  memcpy(stub, kCode, sizeof(kCode));
  memcpy(stub + sizeof(kCode), &address, sizeof(address));
}

void FlushCode(const void* start, size_t size) {
  // No cache has shorter lines.
  constexpr uintptr_t kLine = 16;
  const auto first = reinterpret_cast<uintptr_t>(start);
  for (uintptr_t at = first / kLine * kLine; at < first + size; at += kLine)
    asm volatile("dc cvau, %0; dsb ish; ic ivau, %0" : : "r"(at) : "memory");
  asm volatile("dsb ish; isb" : : : "memory");
}

bool HasUsualConvention(const Elf64_Sym& symbol) {
  return (symbol.st_other & STO_AARCH64_VARIANT_PCS) == 0;
}

uintptr_t ResolveIfunc(uintptr_t resolver) {
  const __ifunc_arg_t features = {sizeof(features), getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
  return reinterpret_cast<uintptr_t (*)(uint64_t, const __ifunc_arg_t*)>(resolver)(
      features._hwcap | _IFUNC_ARG_HWCAP, &features);
}

}  // namespace callspan::runtime
