// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/file_descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>

#include "runtime/file/output_path.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {

void FileDescriptor::Adopt(int descriptor) {
  identity_ = FileIdentity::Of(descriptor);
  descriptors_[0] = MoveToHighDescriptor(descriptor);
}

void FileDescriptor::Close() {
  if (IsThisFile(descriptors_[0])) CloseFile(descriptors_[0]);
  descriptors_[0] = -1;
}

void FileDescriptor::Forget() {
  Close();
  identity_ = {};
}

int FileDescriptor::Get() {
  int& descriptor = descriptors_[table_index()];
  if (IsThisFile(descriptor)) return descriptor;
  descriptor = OpenFile(OutputPath(), O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return descriptor;
  if (!IsThisFile(descriptor)) {
    CloseFile(descriptor);
    return descriptor = -ENOENT;
  }
  return descriptor = MoveToHighDescriptor(descriptor);
}

bool FileDescriptor::IsThisFile(int descriptor) const {
  return identity_.Matches(FileIdentity::Of(descriptor));
}

bool FileDescriptor::MoveToOwnTable() {
  // The descriptor is kept, for the file could not be opened again once the program has dropped a
  // privilege or renamed it.
  constexpr int kLastStream = 2;
  const int kept = Max(descriptors_[0], kLastStream);
  if (Syscall(SYS_close_range, kept + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return false;
  const bool is_kept = kept > kLastStream && IsThisFile(kept);
  Syscall(SYS_close_range, 0, is_kept ? kept - 1 : kept, 0);
  // Holding on to the program's streams would keep its pipes open, but a message to descriptor 2
  // must not reach another file.
  for (int stream = 0; stream <= kLastStream; ++stream) OpenFile("/", O_PATH);
  Publish(own_table_thread_, ThreadPointer());
  descriptors_[1] = is_kept ? kept : -1;
  return true;
}

}  // namespace callspan::runtime
