// SPDX-License-Identifier: Apache-2.0
#include "tools/stream/recording_files.h"

#include <algorithm>

#include "tools/base/status_macros.h"
#include "tools/recording/records.h"

namespace callspan {

absl::StatusOr<ProcessReader> OpenProcess(Profile& profile, uint32_t process) {
  return ProcessReader::Open(profile.files->processes[process].index, profile.warnings);
}

absl::StatusOr<std::vector<ResourceSample>> ReadResourceSamples(Profile& profile,
                                                                uint32_t process) {
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile, process));
  const Records records = ReadRecords(reader);
  std::vector<ResourceSample> samples;
  for (const format::ResourceSampleRecord& record : records.resource_samples) {
    const uint64_t time_ns = profile.files->processes[process].clock.TimeNs(record.ticks);
    if (time_ns < profile.range.from_ns || time_ns >= profile.range.to_ns) continue;
    samples.push_back({time_ns, record.tid, record.resources});
  }
  std::ranges::stable_sort(samples, {}, &ResourceSample::time_ns);
  return samples;
}

}  // namespace callspan
