// SPDX-License-Identifier: Apache-2.0
// Probes charge time at events, so a call that hangs has none. This works out what is missing.
#ifndef CALLSPAN_TOOLS_LOAD_SILENCES_H_
#define CALLSPAN_TOOLS_LOAD_SILENCES_H_

#include <cstdint>
#include <optional>

#include "tools/profile/profile.h"
#include "tools/recording/process_reader.h"
#include "tools/recording/records.h"
#include "tools/stream/recording_files.h"

namespace callspan {

// For a process that has not exited: fills in the file's silences and looks, and moves the end of
// `process` to now, to its death, or else to the latest time at which it is known to have lived.
// `replaced_realtime_ns` is the start of the recording that followed its exec.
void FindSilences(const ProcessReader& reader, const Records& records,
                  std::optional<uint64_t> replaced_realtime_ns, ProcessFile& file,
                  Process& process);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_LOAD_SILENCES_H_
