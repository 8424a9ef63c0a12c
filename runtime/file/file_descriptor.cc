// SPDX-License-Identifier: Apache-2.0
#include "runtime/file/file_descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>

#include "runtime/file/output_path.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

// Gives the calling thread a table of its own with no descriptor but `kept`, which may be -1.
bool UnshareAllBut(int kept) CALLSPAN_LOCKED {
  // close_range and CLOSE_RANGE_UNSHARE, of Linux 5.9. The headers may be older.
  constexpr long kCloseRange = 436;
  constexpr unsigned kUnshare = 2;
  if (Syscall(kCloseRange, kept + 1, ~0U, kUnshare) == 0) {
    if (kept > 0) Syscall(kCloseRange, 0, kept - 1, 0);
    return true;
  }

  if (Syscall(SYS_unshare, CLONE_FILES) != 0) return false;
  const char* size_text = ReadStatusField("\nFDSize:");
  const auto size = static_cast<int>(TakeNumber(&size_text));
  for (int descriptor = 0; descriptor < size; ++descriptor) {
    if (descriptor != kept) CloseFile(descriptor);
  }
  return size != 0;
}

}  // namespace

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
  const int kept = descriptors_[0] > kLastStream ? descriptors_[0] : -1;
  if (!UnshareAllBut(kept)) return false;
  const bool is_kept = IsThisFile(kept);
  if (!is_kept) CloseFile(kept);
  // Holding on to the program's streams would keep its pipes open, but a message to descriptor 2
  // must not reach another file.
  for (int stream = 0; stream <= kLastStream; ++stream) OpenFile("/", O_PATH);
  Publish(own_table_thread_, ThreadPointer());
  descriptors_[1] = is_kept ? kept : -1;
  return true;
}

}  // namespace callspan::runtime
