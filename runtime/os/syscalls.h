// SPDX-License-Identifier: Apache-2.0
// System calls that bypass libc, whose wrappers set errno, are cancellation points, and may be
// replaced by the program or a sanitizer. A failure is returned as minus the error number.
#ifndef CALLSPAN_RUNTIME_OS_SYSCALLS_H_
#define CALLSPAN_RUNTIME_OS_SYSCALLS_H_

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#include "runtime/os/arch.h"

namespace callspan::runtime {

template <typename... Arguments>
long Syscall(long number, Arguments... arguments) {
  const long values[6] = {(long)arguments...};  // The one cast that takes integers and pointers.
  return RawSyscall(number, values[0], values[1], values[2], values[3], values[4], values[5]);
}

constexpr bool Failed(long result) { return result < 0 && result > -4096; }

inline int ProcessId() { return static_cast<int>(Syscall(SYS_getpid)); }
inline int ThreadId() { return static_cast<int>(Syscall(SYS_gettid)); }

inline int OpenFile(const char* path, int flags, int mode = 0) {
  return static_cast<int>(Syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode));
}

inline void CloseFile(int descriptor) { Syscall(SYS_close, descriptor); }

// Tells whether a descriptor or a name still leads to the file that it once did.
struct FileIdentity {
  static FileIdentity Of(int descriptor);
  static FileIdentity Of(const char* path);

  // False if either is of no file.
  bool Matches(const FileIdentity& other) const {
    return inode != 0 && inode == other.inode && device == other.device;
  }

  uint64_t device = 0;
  uint64_t inode = 0;
};

// Moves a descriptor out of the low numbers, which the program expects to get itself.
int MoveToHighDescriptor(int descriptor);

// Returns zero or minus the error number.
long WriteAllAt(int descriptor, const void* data, size_t size, uint64_t offset);

// Reads up to size - 1 bytes and adds a NUL. Returns their number, or minus the error number.
long ReadSmallFile(const char* path, char* buffer, size_t size);

uint64_t SoftLimit(int resource);

// The text for minus an error number.
const char* ErrorText(long result);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_SYSCALLS_H_
