// SPDX-License-Identifier: Apache-2.0
// How every recording begins, for code that needs its first process and nothing else.
#ifndef CALLSPAN_RUNTIME_FORMAT_FILE_START_H_
#define CALLSPAN_RUNTIME_FORMAT_FILE_START_H_

#include "runtime/format/file.h"
#include "runtime/format/process.h"

namespace callspan::format {

struct FileStart {
  FileHeader file;
  ChunkHeader chunk;
  Process process;

  bool IsRecording() const {
    return __builtin_memcmp(file.magic, kMagic, sizeof(kMagic)) == 0 &&
           chunk.kind == ChunkKind::kProcess;
  }
};

}  // namespace callspan::format

#endif  // CALLSPAN_RUNTIME_FORMAT_FILE_START_H_
