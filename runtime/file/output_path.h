// SPDX-License-Identifier: Apache-2.0
// Choosing and creating the process's file.
#ifndef CALLSPAN_RUNTIME_FILE_OUTPUT_PATH_H_
#define CALLSPAN_RUNTIME_FILE_OUTPUT_PATH_H_

#include "runtime/format/process.h"
#include "runtime/process/process_state.h"

namespace callspan::runtime {

// Fixes the meaning of CALLSPAN_OUT, before the program can change directory.
void ResolveOutputPattern() CALLSPAN_LOCKED;

// Returns the descriptor of a new, empty, locked file; or says why it cannot and returns -1.
int CreateOutputFile(const format::Process& process) CALLSPAN_LOCKED;

// The absolute path of that file.
const char* OutputPath() CALLSPAN_LOCKED;

// Opens another file for writing, through no other user's link. Returns a descriptor or -errno.
int OpenFileForCopy(const char* name) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_OUTPUT_PATH_H_
