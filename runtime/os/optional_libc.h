// SPDX-License-Identifier: Apache-2.0
// What glibc has gained since 2.28, the oldest that the runtime supports. The address of each is
// null where it is missing. They are declared here since the headers may be as old.
#ifndef CALLSPAN_RUNTIME_OS_OPTIONAL_LIBC_H_
#define CALLSPAN_RUNTIME_OS_OPTIONAL_LIBC_H_

#include <link.h>
#include <stdint.h>

#include "runtime/os/arch.h"

namespace callspan::runtime::glibc {

// The struct dl_find_object of x86-64 and AArch64.
struct FoundObject {
  uint64_t flags;
  uintptr_t start;
  uintptr_t end;
  const link_map* link;
  uintptr_t unwind_table;
  uint64_t reserved[7];
};

// Since 2.35. Returns zero if a module that has been relocated holds the address.
[[gnu::weak, gnu::visibility("default")]] int FindObject(
    const void* address, FoundObject* result) asm("_dl_find_object");

// Since 2.32. Zero once the process has started a thread.
[[gnu::weak, gnu::visibility("default")]] extern char single_threaded asm("__libc_single_threaded");

}  // namespace callspan::runtime::glibc

namespace callspan::runtime {

// False if glibc is too old to tell.
inline bool HasHadOneThread() {
  return &glibc::single_threaded != nullptr && LoadShared(glibc::single_threaded) != 0;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_OPTIONAL_LIBC_H_
