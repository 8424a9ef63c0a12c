// SPDX-License-Identifier: Apache-2.0
// What differs between processors. "In one step" means that no signal can split the update; it
// promises nothing to other threads.
#ifndef CALLSPAN_RUNTIME_OS_ARCH_H_
#define CALLSPAN_RUNTIME_OS_ARCH_H_

#if defined(__x86_64__)
#include "runtime/os/arch_x86_64.h"
#elif defined(__aarch64__)
#include "runtime/os/arch_aarch64.h"
#else
#error "The callspan runtime supports x86-64 and AArch64."
#endif

namespace callspan::runtime {

// Keeps the compiler from moving memory accesses across a point where a signal may arrive.
inline void SignalFence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }

template <typename T>
T LoadShared(const T& value) {
  T result;
  __atomic_load(&value, &result, __ATOMIC_ACQUIRE);
  return result;
}

template <typename T, typename U>
void Publish(T& destination, U value) {
  T converted = value;
  __atomic_store(&destination, &converted, __ATOMIC_RELEASE);
}

// These two are for figures that several threads change.
inline void AddShared(uint64_t& total, uint64_t amount) {
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
}

inline void RaiseShared(uint64_t& most, uint64_t value) {
  uint64_t known = LoadShared(most);
  while (known < value && !__atomic_compare_exchange_n(&most, &known, value, true, __ATOMIC_RELAXED,
                                                       __ATOMIC_RELAXED)) {
  }
}

template <typename T>
constexpr T Min(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
constexpr T Max(T a, T b) {
  return a < b ? b : a;
}

constexpr uint64_t RoundUp(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

// a - b, or zero if that is negative.
constexpr uint64_t Excess(uint64_t a, uint64_t b) { return a > b ? a - b : 0; }

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_ARCH_H_
