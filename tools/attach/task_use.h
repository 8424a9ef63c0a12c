// SPDX-License-Identifier: Apache-2.0
// What a process or a thread has used since its birth, as /proc tells it.
#ifndef CALLSPAN_TOOLS_ATTACH_TASK_USE_H_
#define CALLSPAN_TOOLS_ATTACH_TASK_USE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/format/process.h"

namespace callspan::attach {

// The number that begins a field of /proc/ID/status, such as "1024 kB". Zero if there is none.
uint64_t StatusNumber(uint32_t id, const char* name);
// As format::Process::birth.
uint64_t BirthOf(uint32_t pid);

// Of a thread. Each lags by up to a tick of the kernel.
struct SchedulerTimes {
  uint64_t cpu_ns = 0;
  uint64_t preempted_ns = 0;
};

// These give nothing for one that is gone.
std::optional<SchedulerTimes> ReadSchedulerTimes(uint32_t pid, uint32_t tid);
std::optional<format::ResourceUse> ReadThreadUse(uint32_t pid, uint32_t tid);
// Without the context switches, which only threads have.
std::optional<format::ResourceUse> ReadProcessUse(uint32_t pid);
std::optional<uint64_t> ReadProcessCpuNs(uint32_t pid);

// Both leave the sizes of memory as they are in their second argument.
void AddUse(const format::ResourceUse& more, format::ResourceUse& total);
format::ResourceUse UseSince(const format::ResourceUse& earlier, format::ResourceUse now);

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_TASK_USE_H_
