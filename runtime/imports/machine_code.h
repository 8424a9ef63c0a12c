// SPDX-License-Identifier: Apache-2.0
// What rebinding must know about a processor.
#ifndef CALLSPAN_RUNTIME_IMPORTS_MACHINE_CODE_H_
#define CALLSPAN_RUNTIME_IMPORTS_MACHINE_CODE_H_

#include <elf.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#include "runtime/imports/binding.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {

// The relocations for a slot of the PLT, which only calls use; for one of the GOT, which also gives
// the function's address; and for a pointer among the program's data. Then how far a changed
// call can reach.
#if defined(__x86_64__)
inline constexpr uint32_t kPltRelocation = R_X86_64_JUMP_SLOT;
inline constexpr uint32_t kGotRelocation = R_X86_64_GLOB_DAT;
inline constexpr uint32_t kPointerRelocation = R_X86_64_64;
inline constexpr uintptr_t kCodeReach = uintptr_t{1} << 31;
#else
inline constexpr uint32_t kPltRelocation = R_AARCH64_JUMP_SLOT;
inline constexpr uint32_t kGotRelocation = R_AARCH64_GLOB_DAT;
inline constexpr uint32_t kPointerRelocation = R_AARCH64_ABS64;
inline constexpr uintptr_t kCodeReach = uintptr_t{1} << 27;
#endif

inline constexpr size_t kStubSize = 32;

// Writes the code that jumps to the binding's entry, and any that must come before its binder.
void WriteStub(uint8_t* stub, Binding& binding);

// For after instructions were written.
void FlushCode(const void* start, size_t size);

// For whole pages of new code. Returns zero or minus the error number.
inline long MakeExecutable(void* start, size_t size) {
  FlushCode(start, size);
  return Syscall(SYS_mprotect, start, size, PROT_READ | PROT_EXEC);
}

// Whether the function takes its arguments as the platform's usual convention says.
bool HasUsualConvention(const Elf64_Sym& symbol);

uintptr_t ResolveIfunc(uintptr_t resolver);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_IMPORTS_MACHINE_CODE_H_
