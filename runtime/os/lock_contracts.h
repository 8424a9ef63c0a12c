// SPDX-License-Identifier: Apache-2.0
// Clang's thread-safety annotations, with which the compiler checks who holds a lock. Other
// compilers ignore them.
#ifndef CALLSPAN_RUNTIME_OS_LOCK_CONTRACTS_H_
#define CALLSPAN_RUNTIME_OS_LOCK_CONTRACTS_H_

#ifdef __clang__
#define CALLSPAN_LOCK_CONTRACT(annotation) __attribute__((annotation))
#else
#define CALLSPAN_LOCK_CONTRACT(annotation)
#endif

#endif  // CALLSPAN_RUNTIME_OS_LOCK_CONTRACTS_H_
