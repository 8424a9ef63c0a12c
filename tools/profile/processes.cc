// SPDX-License-Identifier: Apache-2.0
#include "tools/profile/processes.h"

#include <fnmatch.h>

#include <algorithm>
#include <iterator>

namespace callspan {

const char* StatusName(ProcessStatus state) {
  constexpr const char* kNames[] = {"exited", "running", "replaced", "killed", "detached"};
  return kNames[static_cast<size_t>(state)];
}

bool IsUnfinished(const Process& process) {
  return process.status == ProcessStatus::kKilled || process.status == ProcessStatus::kRunning;
}

std::vector<std::pair<format::AnomalyInfo, uint64_t>> AnomaliesOf(const format::Process& header) {
  std::vector<std::pair<format::AnomalyInfo, uint64_t>> anomalies;
  for (size_t i = 0; i < std::size(format::kAnomalies); ++i) {
    if (header.anomalies[i] != 0)
      anomalies.emplace_back(format::kAnomalies[i], header.anomalies[i]);
  }
  return anomalies;
}

std::span<const Thread> ThreadsOf(const Profile& profile, uint32_t process) {
  return std::ranges::equal_range(profile.threads, process, {}, &Thread::process);
}

bool SelectsThread(const std::string& pattern, uint32_t tid, const std::string& name) {
  return pattern == std::to_string(tid) || pattern == name ||
         fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool TimelineWasCut(const format::Process& header) {
  const auto happened = [&](format::Anomaly anomaly) {
    return header.anomalies[static_cast<uint32_t>(anomaly)] != 0;
  };
  return happened(format::Anomaly::kSizeCap) || happened(format::Anomaly::kWriteFailed);
}

bool TimelineHasEveryTimedCall(const format::Process& header) {
  return header.mode == format::Mode::kTrace && header.keep == format::Keep::kAll &&
         header.min_time_ns == 0 && !TimelineWasCut(header);
}

}  // namespace callspan
