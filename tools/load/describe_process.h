// SPDX-License-Identifier: Apache-2.0
// What the headers and records of a process say, in the terms of a Profile.
#ifndef CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_
#define CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/recording/records.h"
#include "tools/stream/recording_files.h"

namespace callspan {

// `indexes` are in order of their start. For each that exec replaced, the wall clock at the start
// of its process's next recording.
std::vector<std::optional<uint64_t>> ReplacementTimes(const std::vector<ProcessIndex>& indexes);
std::vector<ProcessStatus> ProcessStatuses(const std::vector<ProcessIndex>& indexes);

// The figures that all of the processes give.
Figures FiguresOf(format::Mode mode, const std::vector<Process>& processes);

// Both take `end_ns` from the records, which a thread may outlast: see FindSilences.
void DescribeProcess(const ProcessFile& file, const Records& records, Process& process);
Thread DescribeThread(const format::ThreadRecord& record, const Clock& clock);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_
