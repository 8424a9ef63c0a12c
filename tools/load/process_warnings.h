// SPDX-License-Identifier: Apache-2.0
// The warnings that reading the processes of a recording gives.
#ifndef CALLSPAN_TOOLS_LOAD_PROCESS_WARNINGS_H_
#define CALLSPAN_TOOLS_LOAD_PROCESS_WARNINGS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tools/profile/profile.h"
#include "tools/recording/records.h"
#include "tools/stream/recording_files.h"

namespace callspan {

// Adds what the process lost, and what its runtime warned of.
void AddProcessWarnings(const ProcessFile& file, const Records& records, Warnings& warnings);

// Warns if samples came much further apart than was asked.
void AddSampleRateWarning(Profile& profile);

// A selector of a run is worth a warning only if it matched in none of the run's programs.
class UnmatchedSelectors {
 public:
  void Add(const format::Process& header, const Records& records);
  void Warn(Warnings& warnings) const;

 private:
  std::map<uint64_t, std::vector<std::string>> messages_by_run_;
};

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_PROCESS_WARNINGS_H_
