// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/file_copy.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/file/output_path.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

using format::ChunkHeader;
using format::ChunkKind;

struct ChunkStart {
  ChunkHeader header;
  format::TimelineHeader timeline;
};

long ReadChunkStart(int descriptor, uint64_t offset, ChunkStart* start) {
  *start = {};
  const long result = Syscall(SYS_pread64, descriptor, start, sizeof(*start), offset);
  return Failed(result) || start->header.size != 0 ? result : -EIO;
}

long CopyBytes(int from, uint64_t offset, int to, uint64_t to_offset, uint64_t size) {
  if (to_offset + size > SoftLimit(RLIMIT_FSIZE)) return -EFBIG;
  long result = Syscall(SYS_lseek, to, to_offset, SEEK_SET);
  for (const uint64_t end = offset + size; offset < end && !Failed(result);) {
    result = Syscall(SYS_sendfile, to, from, &offset, end - offset);
    if (result == 0) result = -EIO;
  }
  return result;
}

// Leaves out free space, of which a drop leaves much, and any buffer that its thread began anew
// while it was being copied.
long CopyChunks(RecordingFile& file, int copy) CALLSPAN_LOCKED {
  const int descriptor = file.descriptor().Get();
  if (descriptor < 0) return descriptor;
  format::FileHeader header = file.header();
  header.length = sizeof(header);
  ChunkStart before;
  ChunkStart after;
  for (uint64_t offset = sizeof(header); offset < file.header().length;
       offset += before.header.size) {
    long result = ReadChunkStart(descriptor, offset, &before);
    if (Failed(result)) return result;
    if (before.header.kind == ChunkKind::kFree) continue;
    result = CopyBytes(descriptor, offset, copy, header.length, before.header.size);
    if (!Failed(result)) result = ReadChunkStart(descriptor, offset, &after);
    if (Failed(result)) return result;
    if (before.header.kind != ChunkKind::kTimeline || memcmp(&before, &after, sizeof(after)) == 0) {
      header.length += before.header.size;
    }
  }
  const long result = Syscall(SYS_ftruncate, copy, header.length);
  return Failed(result) ? result : WriteAllAt(copy, &header, sizeof(header), 0);
}

}  // namespace

long CopyRecordingFile(RecordingFile& file, const char* path) {
  const int copy = OpenFileForCopy(path);
  if (copy < 0) return copy;
  // Every process that records holds this lock on its file.
  const bool in_use = file.descriptor().IsThisFile(copy) ||
                      Syscall(SYS_flock, copy, LOCK_EX | LOCK_NB) == -EWOULDBLOCK;
  long result = in_use ? -EBUSY : Syscall(SYS_ftruncate, copy, 0);
  if (!Failed(result)) result = CopyChunks(file, copy);
  CloseFile(copy);
  return result;
}

}  // namespace callspan::runtime
