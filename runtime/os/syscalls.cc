// SPDX-License-Identifier: Apache-2.0
#include "runtime/os/syscalls.h"

#include <sys/resource.h>
#include <sys/stat.h>

namespace callspan::runtime {

FileIdentity FileIdentity::Of(int descriptor) {
  struct stat status{};
  Syscall(SYS_fstat, descriptor, &status);
  return {status.st_dev, status.st_ino};
}

FileIdentity FileIdentity::Of(const char* path) {
  struct stat status{};
  Syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0);
  return {status.st_dev, status.st_ino};
}

int MoveToHighDescriptor(int descriptor) {
  // Not higher, since the kernel's table grows to hold the number.
  const uint64_t ceiling = Min<uint64_t>(SoftLimit(RLIMIT_NOFILE), 1024);
  for (uint64_t room = 1; room < ceiling; room *= 2) {
    const long moved = Syscall(SYS_fcntl, descriptor, F_DUPFD_CLOEXEC, ceiling - room);
    if (!Failed(moved)) {
      CloseFile(descriptor);
      return static_cast<int>(moved);
    }
  }
  return descriptor;
}

long WriteAllAt(int descriptor, const void* data, size_t size, uint64_t offset) {
  for (size_t done = 0; done < size;) {
    const long written = Syscall(SYS_pwrite64, descriptor, static_cast<const char*>(data) + done,
                                 size - done, offset + done);
    if (written <= 0) return written == 0 ? -EIO : written;
    done += written;
  }
  return 0;
}

long ReadSmallFile(const char* path, char* buffer, size_t size) {
  buffer[0] = '\0';
  const int descriptor = OpenFile(path, O_RDONLY);
  if (descriptor < 0) return descriptor;
  size_t done = 0;
  long result = 0;
  while (done + 1 < size &&
         (result = Syscall(SYS_read, descriptor, buffer + done, size - 1 - done)) > 0) {
    done += result;
  }
  CloseFile(descriptor);
  buffer[done] = '\0';
  return result < 0 ? result : static_cast<long>(done);
}

uint64_t SoftLimit(int resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  Syscall(SYS_prlimit64, 0, resource, nullptr, &limit);
  return limit.rlim_cur;
}

// strerror may allocate, and strerrordesc_np needs glibc 2.32. These are the errors that opening,
// writing and mapping a file can have.
const char* ErrorText(long result) {
  static constexpr struct {
    int number;
    char text[36];
  } kErrors[] = {{EPERM, "Operation not permitted"},
                 {ENOENT, "No such file or directory"},
                 {EINTR, "Interrupted system call"},
                 {EIO, "Input/output error"},
                 {ENXIO, "No such device or address"},
                 {EBADF, "Bad file descriptor"},
                 {EAGAIN, "Resource temporarily unavailable"},
                 {ENOMEM, "Cannot allocate memory"},
                 {EACCES, "Permission denied"},
                 {EBUSY, "Device or resource busy"},
                 {EEXIST, "File exists"},
                 {ENODEV, "No such device"},
                 {ENOTDIR, "Not a directory"},
                 {EISDIR, "Is a directory"},
                 {EINVAL, "Invalid argument"},
                 {ENFILE, "Too many open files in system"},
                 {EMFILE, "Too many open files"},
                 {ETXTBSY, "Text file busy"},
                 {EFBIG, "File too large"},
                 {ENOSPC, "No space left on device"},
                 {EROFS, "Read-only file system"},
                 {ENAMETOOLONG, "File name too long"},
                 {ENOSYS, "Function not implemented"},
                 {ELOOP, "Too many levels of symbolic links"},
                 {EOPNOTSUPP, "Operation not supported"},
                 {ESTALE, "Stale file handle"},
                 {EDQUOT, "Disk quota exceeded"}};
  for (const auto& error : kErrors) {
    if (error.number == -result) return error.text;
  }
  return "unknown error";
}

}  // namespace callspan::runtime
