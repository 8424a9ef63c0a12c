// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_RUNTIME_OS_ARCH_AARCH64_H_
#define CALLSPAN_RUNTIME_OS_ARCH_AARCH64_H_

#include <stdint.h>

#include "runtime/os/sve_aarch64.h"

namespace callspan::runtime {

inline constexpr uint64_t kMaxPageSize = 65536;

inline constexpr uint32_t kFrameRegister = 29;  // Its DWARF number.

inline long RawSyscall(long number, long a, long b, long c, long d, long e, long f) {
  if (has_sve) return SyscallKeepingSve(a, b, c, d, e, f, number);
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a;
  register long x1 asm("x1") = b;
  register long x2 asm("x2") = c;
  register long x3 asm("x3") = d;
  register long x4 asm("x4") = e;
  register long x5 asm("x5") = f;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
}

inline uint64_t ReadCounter() {
  uint64_t ticks;
  asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

inline bool CounterIsInvariant() { return true; }

inline uintptr_t ThreadPointer() {
  uintptr_t pointer;
  asm volatile("mrs %0, tpidr_el0" : "=r"(pointer));
  return pointer;
}

inline uintptr_t StackPointer() {
  uintptr_t pointer;
  asm volatile("mov %0, sp" : "=r"(pointer));
  return pointer;
}

inline void AddInOneStep(uint64_t& total, uint64_t amount) {
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
}

// Stores `value` if the place holds zero. The place is aligned to the size of the value.
template <typename T>
bool ClaimInOneStep(void* place, T value) {
  T expected = 0;
  return __atomic_compare_exchange_n(static_cast<T*>(place), &expected, value, false,
                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

// Stores `value` if the place holds `expected`.
inline bool ReplaceInOneStep(uint64_t& place, uint64_t expected, uint64_t value) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  const bool replaced = __atomic_compare_exchange_n(&place, &expected, value, false,
                                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return replaced;
}

inline constexpr bool kClaimsNeedAlignment = true;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_ARCH_AARCH64_H_
