// SPDX-License-Identifier: Apache-2.0
// The locks of all processes, by the waiting that they caused.
#ifndef CALLSPAN_TOOLS_LOCKS_LOCK_ROWS_H_
#define CALLSPAN_TOOLS_LOCKS_LOCK_ROWS_H_

#include <cstdint>
#include <vector>

#include "tools/profile/process_locks.h"
#include "tools/profile/profile.h"

namespace callspan {

struct LockRow {
  uint32_t pid;
  const Lock* lock;  // Lives as long as the profile.
};

struct LockRows {
  // Both by falling time, then by falling use. Those that were not used are left out.
  std::vector<LockRow> locks;
  std::vector<LockRow> conditions;
};

// Whether any of the profile's processes was recorded with CALLSPAN_LOCKS.
bool HasLocks(const Profile& profile);

LockRows RankLocks(const Profile& profile);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOCKS_LOCK_ROWS_H_
