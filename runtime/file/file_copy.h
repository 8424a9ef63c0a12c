// SPDX-License-Identifier: Apache-2.0
// Saves a copy of the recording while the program goes on writing to it.
#ifndef CALLSPAN_RUNTIME_FILE_FILE_COPY_H_
#define CALLSPAN_RUNTIME_FILE_FILE_COPY_H_

#include "runtime/file/recording_file.h"

namespace callspan::runtime {

// Returns zero or minus the error number.
long CopyRecordingFile(RecordingFile& file, const char* path) CALLSPAN_LOCKED;

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_FILE_FILE_COPY_H_
