// SPDX-License-Identifier: Apache-2.0
// Choosing and creating the process's file. All of it needs the process's lock.
#ifndef CALLSPAN_RUNTIME_CORE_OUTPUT_PATH_H_
#define CALLSPAN_RUNTIME_CORE_OUTPUT_PATH_H_

#include "runtime/format/process.h"

namespace callspan::runtime {

// Fixes the meaning of CALLSPAN_OUT, before the program can change directory.
void ResolveOutputPattern();

// Returns the descriptor of a new, empty, locked file; or says why it cannot and returns -1.
int CreateOutputFile(const format::Process& process);

// The absolute path of that file.
const char* OutputPath();

// Opens another file for writing, through no other user's link. Returns a descriptor or -errno.
int OpenFileForCopy(const char* name);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_CORE_OUTPUT_PATH_H_
