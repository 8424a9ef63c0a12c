// SPDX-License-Identifier: Apache-2.0
// The CPU time of the calling thread, by which a watcher limits its own share of a processor.
#ifndef CALLSPAN_TOOLS_BASE_CPU_CLOCK_H_
#define CALLSPAN_TOOLS_BASE_CPU_CLOCK_H_

#include <time.h>

#include <cstdint>

#include "absl/time/time.h"

namespace callspan {

inline uint64_t OwnCpuNs() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return absl::ToInt64Nanoseconds(absl::DurationFromTimespec(time));
}

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_BASE_CPU_CLOCK_H_
