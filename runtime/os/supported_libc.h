// SPDX-License-Identifier: Apache-2.0
// For libcallspan.so, which any C library may load: see runtime/preload/foreign_libc.cc.
#ifndef CALLSPAN_RUNTIME_OS_SUPPORTED_LIBC_H_
#define CALLSPAN_RUNTIME_OS_SUPPORTED_LIBC_H_

namespace callspan::runtime {

// A function that came with the oldest glibc that will do, and one that only glibc has.
[[gnu::weak, gnu::visibility("default")]] void RenameOfGlibc() asm("renameat2");
[[gnu::weak, gnu::visibility("default")]] void AtforkOfGlibc() asm("__register_atfork");

inline bool IsLibcSupported() { return RenameOfGlibc != nullptr && AtforkOfGlibc != nullptr; }

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_SUPPORTED_LIBC_H_
