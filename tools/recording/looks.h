// SPDX-License-Identifier: Apache-2.0
// Looks at a running process from outside, through /proc, which does not disturb it.
#ifndef CALLSPAN_TOOLS_RECORDING_LOOKS_H_
#define CALLSPAN_TOOLS_RECORDING_LOOKS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "runtime/format/records.h"
#include "tools/recording/file_index.h"
#include "tools/recording/records.h"

namespace callspan {

uint64_t MonotonicNowNs();

// All but its age. Nothing if the thread is gone; one that is dying has no state.
std::optional<format::ThreadLookRecord> LookAtThread(uint32_t pid, uint32_t tid);

// Brings the threads of `look` up to date. Those that have gone keep what was last seen of them.
void LookAtThreads(uint32_t pid, uint64_t age_ns, Look& look);

// Nothing unless the process is running where it can be seen.
std::optional<Look> LookNow(const ProcessIndex& process);

// The payload of a kRecords chunk.
std::string RecordsOf(const Look& look);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_LOOKS_H_
