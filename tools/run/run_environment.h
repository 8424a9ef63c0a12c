// SPDX-License-Identifier: Apache-2.0
// The variables that `callspan run` adds to the user's own.
#ifndef CALLSPAN_TOOLS_RUN_RUN_ENVIRONMENT_H_
#define CALLSPAN_TOOLS_RUN_RUN_ENVIRONMENT_H_

#include <cstdint>
#include <string>

#include "runtime/format/variables.h"
#include "tools/process/installation.h"

namespace callspan {

void SetVariable(format::Variable variable, const std::string& value);

// Returns the id of a new run.
uint64_t ExportRunId();

// Marks the processes as one run, and tells instrumented libraries where the runtime is.
void ExportRunVariables(const Installation& installation);

// Has the loader put the runtime into programs that were built without it.
void ExportPreload(const Installation& installation);

}  // namespace callspan

#endif  // CALLSPAN_TOOLS_RUN_RUN_ENVIRONMENT_H_
