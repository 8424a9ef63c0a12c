// SPDX-License-Identifier: Apache-2.0
// Reading the CALLSPAN_ variables, and describing the process in its file.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_SETTINGS_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_SETTINGS_H_

#include "runtime/format/process.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Reads what a launcher says about the process, such as its MPI rank.
void ReadLauncherVariables(char* const* environment);

// Fills state.options. Says what is wrong with them, and returns false if that is an error.
bool ReadSettings(const char* const* variables) CALLSPAN_LOCKED;

// The header for a new file, without its clocks. A fork keeps the run of its parent.
const format::Process& DescribeProcess(bool forked) CALLSPAN_LOCKED;
void WriteSettingRecords() CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_SETTINGS_H_
