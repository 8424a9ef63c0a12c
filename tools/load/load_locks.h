// SPDX-License-Identifier: Apache-2.0
// Gives the locks of a process their names, and their waiters and holders their call paths.
#ifndef CALLSPAN_TOOLS_LOAD_LOAD_LOCKS_H_
#define CALLSPAN_TOOLS_LOAD_LOAD_LOCKS_H_

#include <cstdint>
#include <memory>
#include <string>

#include "tools/load/code_names.h"
#include "tools/profile/function_table.h"
#include "tools/profile/process_locks.h"
#include "tools/stream/recording_files.h"

namespace callspan {

// Null if the process recorded no lock. `file` must have its functions. A wait that is open lasts
// until `end_ns`.
std::shared_ptr<const ProcessLocks> LoadLocks(const ProcessReader& reader, const Records& records,
                                              const ProcessFile& file, uint64_t end_ns,
                                              CodeNames& names, FunctionTable& functions);

// `symbol` is that of the lock's address, and may end in an offset.
std::string LockNameOf(const std::string& symbol);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_LOAD_LOCKS_H_
