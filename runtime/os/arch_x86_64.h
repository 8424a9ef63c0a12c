// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_RUNTIME_OS_ARCH_X86_64_H_
#define CALLSPAN_RUNTIME_OS_ARCH_X86_64_H_

#include <cpuid.h>
#include <stdint.h>

namespace callspan::runtime {

inline constexpr uint64_t kMaxPageSize = 4096;

inline constexpr uint32_t kFrameRegister = 6;  // Its DWARF number.

inline long RawSyscall(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}

inline uint64_t ReadCounter() { return __builtin_ia32_rdtsc(); }

inline bool CounterIsInvariant() {
  unsigned a = 0, b = 0, c = 0, d = 0;
  return __get_cpuid(0x80000007, &a, &b, &c, &d) != 0 && (d & (1U << 8)) != 0;
}

inline uintptr_t ThreadPointer() {
  uintptr_t pointer;
  asm volatile("mov %%fs:0, %0" : "=r"(pointer));
  return pointer;
}

inline uintptr_t StackPointer() {
  uintptr_t pointer;
  asm volatile("mov %%rsp, %0" : "=r"(pointer));
  return pointer;
}

inline void AddInOneStep(uint64_t& total, uint64_t amount) {
  asm volatile("addq %1, %0" : "+m"(total) : "er"(amount) : "cc");
}

// Stores `value` if the place holds zero. The place is aligned to two bytes at least.
template <typename T>
bool ClaimInOneStep(void* place, T value) {
  T expected = 0;
  bool claimed;
  asm volatile("cmpxchg %3, (%2)"
               : "=@ccz"(claimed), "+a"(expected)
               : "r"(place), "r"(value)
               : "memory");
  return claimed;
}

// Stores `value` if the place holds `expected`.
inline bool ReplaceInOneStep(uint64_t& place, uint64_t expected, uint64_t value) {
  bool replaced;
  asm volatile("cmpxchg %3, %2"
               : "=@ccz"(replaced), "+a"(expected), "+m"(place)
               : "r"(value)
               : "memory");
  return replaced;
}

inline constexpr bool kClaimsNeedAlignment = false;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_ARCH_X86_64_H_
