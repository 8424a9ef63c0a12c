// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_RECORDING_LIVENESS_H_
#define CALLSPAN_TOOLS_RECORDING_LIVENESS_H_

#include "tools/recording/file_index.h"

namespace callspan {

// Whether the recorded process is still alive, on this machine.
bool IsRunning(const ProcessIndex& process);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RECORDING_LIVENESS_H_
