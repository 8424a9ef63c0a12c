// SPDX-License-Identifier: Apache-2.0
// Questions about the processes of a profile.
#ifndef CALLSPAN_TOOLS_PROFILE_PROCESSES_H_
#define CALLSPAN_TOOLS_PROFILE_PROCESSES_H_

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/format/anomalies.h"
#include "tools/profile/profile.h"

namespace callspan {

// "exited", "running", "replaced", "killed" or "detached".
const char* StatusName(ProcessStatus state);
// Whether it was killed or is still running, and so may have calls that are open.
bool IsUnfinished(const Process& process);
// The anomalies that happened, with their counts.
std::vector<std::pair<format::AnomalyInfo, uint64_t>> AnomaliesOf(const format::Process& header);
// `process` is an index into Profile::processes.
std::span<const Thread> ThreadsOf(const Profile& profile, uint32_t process);

// Whether the pattern is the thread's id, or matches its name with wildcards.
bool SelectsThread(const std::string& pattern, uint32_t tid, const std::string& name);

// Whether the timeline ends early, because the file was full or could not be written.
bool TimelineWasCut(const format::Process& header);
// False if the process kept only part of its timeline, or ran out of room for it.
bool TimelineHasEveryTimedCall(const format::Process& header);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_PROFILE_PROCESSES_H_
