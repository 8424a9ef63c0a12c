// SPDX-License-Identifier: Apache-2.0
// The kernel's clocks, read without libc, whose clock_gettime the program may have replaced.
#ifndef CALLSPAN_RUNTIME_OS_CLOCKS_H_
#define CALLSPAN_RUNTIME_OS_CLOCKS_H_

#include <stdint.h>
#include <time.h>

namespace callspan::runtime {

inline constexpr uint64_t kNsPerUs = 1000;
inline constexpr uint64_t kNsPerMs = 1000 * kNsPerUs;
inline constexpr uint64_t kNsPerSecond = 1000 * kNsPerMs;

// Until this has run, every reading is a system call.
void FindFastClocks();

// Zero if the clock cannot be read.
uint64_t ReadClockNs(clockid_t clock);

inline uint64_t MonotonicNs() { return ReadClockNs(CLOCK_MONOTONIC); }

void SleepNs(uint64_t ns);

// The CPU clock of a thread of this process, encoded as the kernel's MAKE_THREAD_CPUCLOCK does.
constexpr clockid_t ThreadCpuClock(int tid) {
  return static_cast<clockid_t>(~static_cast<uint32_t>(tid) << 3 | 6);
}

// Whether the processor's counter runs at one rate on all cores, and may be read.
bool CounterIsUsable();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_CLOCKS_H_
