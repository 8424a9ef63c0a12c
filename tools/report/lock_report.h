// SPDX-License-Identifier: Apache-2.0
// The text and JSON of `locks`, and of the locks in `explain`.
#ifndef CALLSPAN_TOOLS_REPORT_LOCK_REPORT_H_
#define CALLSPAN_TOOLS_REPORT_LOCK_REPORT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "tools/base/json_writer.h"
#include "tools/calls/call_locks.h"
#include "tools/locks/lock_rows.h"
#include "tools/report/text_table.h"

namespace callspan {

// `limit` is for the rows of each table. A brief text lists only the contended locks, if there are
// any, and has the call paths of the first few.
std::string LocksText(const Profile& profile, const LockRows& rows, size_t limit, bool brief,
                      const TextStyle& style);
// `locks` and `conditions`, each with at most `path_limit` waiters and holders.
void WriteLocks(const Profile& profile, const LockRows& rows, size_t limit, size_t path_limit,
                JsonWriter& json);

std::string AwaitedLocksText(const Profile& profile, const std::vector<AwaitedLock>& locks,
                             bool brief, const TextStyle& style);
// `locks`; null if the recording has none.
void WriteAwaitedLocks(const Profile& profile, const std::vector<AwaitedLock>& locks,
                       JsonWriter& json);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_REPORT_LOCK_REPORT_H_
