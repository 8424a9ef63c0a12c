// SPDX-License-Identifier: Apache-2.0
// What the headers and records of a process say, in the terms of a Profile.
#ifndef CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_
#define CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_

#include <map>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/recording/records.h"
#include "tools/stream/recording_files.h"

namespace callspan {

// `indexes` are in order of their start.
std::vector<ProcessStatus> ProcessStatuses(const std::vector<ProcessIndex>& indexes);

// The figures that all of the processes give.
Figures FiguresOf(format::Mode mode, const std::vector<Process>& processes);

// Both take `end_ns` from the records, which a thread may outlast: see MayOutlastRecord.
void DescribeProcess(const ProcessFile& file, const Records& records, Process& process);
Thread DescribeThread(const format::ThreadRecord& record, const Clock& clock);
// Records are rewritten only every 10 ms, so the tree may tell of a later event.
bool MayOutlastRecord(const format::Process& header, const format::ThreadRecord& record);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_DESCRIBE_PROCESS_H_
