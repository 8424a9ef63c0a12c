// SPDX-License-Identifier: Apache-2.0
// What the headers and records of a process say, in the terms of a Profile.
#ifndef CALLSPAN_TOOLS_LOAD_PROCESS_FACTS_H_
#define CALLSPAN_TOOLS_LOAD_PROCESS_FACTS_H_

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tools/load/source.h"
#include "tools/profile/profile.h"
#include "tools/recording/records.h"

namespace callspan {

inline constexpr char kUnmatchedSelectorCode[] = "unmatched_selector";

// The figures of resource use, under their names in JSON and in tables.
struct ResourceField {
  const char* name;
  uint64_t format::ResourceUse::* value;
  bool of_threads = true;
};

inline constexpr ResourceField kResourceFields[] = {
    {"user_ns", &format::ResourceUse::user_ns},
    {"system_ns", &format::ResourceUse::system_ns},
    {"minor_faults", &format::ResourceUse::minor_faults},
    {"major_faults", &format::ResourceUse::major_faults},
    {"read_bytes", &format::ResourceUse::read_bytes},
    {"written_bytes", &format::ResourceUse::written_bytes},
    {"voluntary_switches", &format::ResourceUse::voluntary_switches},
    {"forced_switches", &format::ResourceUse::forced_switches},
    {"resident_bytes", &format::ResourceUse::resident_bytes, false},
    {"peak_resident_bytes", &format::ResourceUse::peak_resident_bytes, false},
};

bool TimelineHasEveryTimedCall(const format::Process& header);

// `indexes` are in order of their start.
std::vector<ProcessState> ProcessStates(const std::vector<ProcessIndex>& indexes);

// The figures that all of the processes give.
Figures FiguresOf(format::Mode mode, const std::vector<Process>& processes);

// The ends that these two give are those of the records.
void DescribeProcess(const ProcessSource& source, const Records& records, Process& process);
Thread DescribeThread(const format::ThreadRecord& record, const Clock& clock);
// Records are rewritten only every 10 ms, so the tree may tell of a later event.
bool MayOutlastRecord(const format::Process& header, const format::ThreadRecord& record);

// "exited", "running", "replaced" or "killed".
const char* StateName(ProcessState state);
// Those that happened, with their counts.
std::vector<std::pair<format::AnomalyInfo, uint64_t>> AnomaliesOf(const format::Process& header);
// `process` is an index into Profile::processes.
std::span<const Thread> ThreadsOf(const Profile& profile, uint32_t process);

// Adds what the process lost, and what the profile's options cannot get from it.
void AddProcessWarnings(const ProcessSource& source, const Records& records,
                        const Profile& profile);

// Warns if samples came much further apart than was asked.
void AddSampleRateWarning(const Profile& profile);

// A selector of a run is worth a warning only if it matched in none of the run's programs.
class UnmatchedSelectors {
 public:
  void Add(const format::Process& header, const Records& records);
  void Warn(Warnings& warnings) const;

 private:
  std::map<uint64_t, std::vector<std::string>> messages_by_run_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_PROCESS_FACTS_H_
