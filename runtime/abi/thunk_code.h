// SPDX-License-Identifier: Apache-2.0
// The thunks of runtime/unwind/return_thunks.h, as the assembly and other processes see them.
#ifndef CALLSPAN_RUNTIME_ABI_THUNK_CODE_H_
#define CALLSPAN_RUNTIME_ABI_THUNK_CODE_H_

// Each thunk's site is THUNK_AREA_SIZE bytes after it, and holds the true return address.
#define THUNK_SIZE 32
#define THUNK_AREA_SIZE 0x100000
#define SITE_CALLER_ADDRESS 8

#ifndef __ASSEMBLER__
#include <stdint.h>

namespace callspan::abi {

// How each thunk begins: it calls the function, and loads the address of its site.
#if defined(__x86_64__)
struct [[gnu::packed]] ThunkStart {
  uint8_t call[3] = {0x41, 0xff, 0xd3};  // call *%r11
  uint8_t lea[3] = {0x4c, 0x8d, 0x1d};   // lea SITE(%rip), %r11
  int32_t to_site = THUNK_AREA_SIZE - 10;
};
#else
struct ThunkStart {
  uint32_t call = 0xd63f0220;                                  // blr x17
  uint32_t adr = 0x10000010 | (THUNK_AREA_SIZE - 4) / 4 << 5;  // adr x16, SITE
};
#endif

}  // namespace callspan::abi
#endif  // __ASSEMBLER__

#endif  // CALLSPAN_RUNTIME_ABI_THUNK_CODE_H_
