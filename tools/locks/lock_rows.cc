// SPDX-License-Identifier: Apache-2.0
#include "tools/locks/lock_rows.h"

#include <algorithm>
#include <tuple>

#include "tools/stream/recording_files.h"

namespace callspan {

bool HasLocks(const Profile& profile) {
  return std::ranges::any_of(profile.files->processes,
                             [](const ProcessFile& file) { return file.locks != nullptr; });
}

LockRows RankLocks(const Profile& profile) {
  LockRows rows;
  for (const ProcessFile& file : profile.files->processes) {
    if (file.locks == nullptr) continue;
    for (const auto& [id, lock] : file.locks->locks) {
      if (lock.acquisitions == 0 && lock.waits == 0 && lock.wait_ns == 0) continue;
      (lock.is_condition() ? rows.conditions : rows.locks)
          .push_back({file.index.header.pid, &lock});
    }
  }
  const auto rank = [](const LockRow& row) {
    return std::tuple(row.lock->wait_ns, row.lock->waits, row.lock->acquisitions);
  };
  std::ranges::stable_sort(rows.locks, std::greater(), rank);
  std::ranges::stable_sort(rows.conditions, std::greater(), rank);
  return rows;
}

}  // namespace callspan
