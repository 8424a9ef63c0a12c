// SPDX-License-Identifier: Apache-2.0
#include "tools/load/source.h"

#include <algorithm>

#include "tools/base/status_macros.h"
#include "tools/recording/records.h"

namespace callspan {

void IdMap::Set(uint32_t id, uint32_t value) {
  // Only functions that ran have records, so ids may be far above their number.
  if (id >= dense_.size() && id > 64 * ++count_ + 1024) {
    sparse_[id] = value;
    return;
  }
  if (id >= dense_.size()) dense_.resize(id + size_t{1}, kNoFunction);
  for (; !sparse_.empty() && sparse_.begin()->first <= id; sparse_.erase(sparse_.begin())) {
    dense_[sparse_.begin()->first] = sparse_.begin()->second;
  }
  dense_[id] = value;
}

uint32_t IdMap::GetSparse(uint64_t id) const {
  const auto found = sparse_.find(id);
  return found == sparse_.end() ? kNoFunction : found->second;
}

absl::StatusOr<ProcessReader> OpenProcess(const Profile& profile, uint32_t process) {
  return ProcessReader::Open(profile.source->processes[process].index, profile.warnings);
}

absl::StatusOr<std::vector<ResourceSample>> ReadResourceSamples(const Profile& profile,
                                                                uint32_t process) {
  ASSIGN_OR_RETURN(const ProcessReader reader, OpenProcess(profile, process));
  const Records records = ReadRecords(reader);
  std::vector<ResourceSample> samples;
  for (const format::ResourceSampleRecord& record : records.resource_samples) {
    const uint64_t time_ns = profile.source->processes[process].clock.TimeNs(record.ticks);
    if (time_ns < profile.range.from_ns || time_ns >= profile.range.to_ns) continue;
    samples.push_back({time_ns, record.tid, record.resources});
  }
  std::ranges::stable_sort(samples, {}, &ResourceSample::time_ns);
  return samples;
}

}  // namespace callspan
