// SPDX-License-Identifier: Apache-2.0
// Keeps the scalable vector registers. A system call clears all but the low 128 bits of each, and
// so does any write to a NEON register; but a hook runs while they hold the program's arguments.
#ifndef CALLSPAN_RUNTIME_OS_SVE_AARCH64_H_
#define CALLSPAN_RUNTIME_OS_SVE_AARCH64_H_

#include <stdint.h>

namespace callspan::runtime {

// Set by DetectVectorRegisters.
[[gnu::visibility("hidden")]] inline bool has_sve = false;

// The most that SaveSve can need.
inline constexpr uint64_t kMaxSveBytes = 35 * 256;

void SaveSve(void* buffer) asm("callspan_save_sve");
void RestoreSve(const void* buffer) asm("callspan_restore_sve");

// As RawSyscall. It keeps the registers on the stack: 1120 bytes where they have 256 bits.
long SyscallKeepingSve(long a, long b, long c, long d, long e, long f,
                       long number) asm("callspan_syscall_keeping_sve");

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_SVE_AARCH64_H_
