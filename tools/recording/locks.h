// SPDX-License-Identifier: Apache-2.0
// The locks of one process, and the call paths that waited for them and held them.
#ifndef CALLSPAN_TOOLS_RECORDING_LOCKS_H_
#define CALLSPAN_TOOLS_RECORDING_LOCKS_H_

#include <vector>

#include "runtime/format/locks.h"
#include "tools/recording/process_reader.h"

namespace callspan {

// Both are in the order of the file, and leave out entries of an unknown kind or role.
std::vector<format::Lock> ReadLockEntries(const ProcessReader& reader);
std::vector<format::LockPath> ReadLockPaths(const ProcessReader& reader);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_LOCKS_H_
