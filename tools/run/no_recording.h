// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TOOLS_RUN_NO_RECORDING_H_
#define CALLSPAN_TOOLS_RUN_NO_RECORDING_H_

#include <string>

#include "tools/process/words.h"

namespace callspan {

// What a recording takes from the program.
enum class Source { kProbes, kSamples, kImports };

// The cause and the remedy, for a run of `command` in which no process wrote a file.
std::string WhyNothingWasRecorded(const Words& command, Source source);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_NO_RECORDING_H_
