// SPDX-License-Identifier: Apache-2.0
// Copies what the program's pointers lead to, whatever they hold. Needs signals blocked.
#ifndef CALLSPAN_RUNTIME_VALUES_PROGRAM_MEMORY_H_
#define CALLSPAN_RUNTIME_VALUES_PROGRAM_MEMORY_H_

#include <stddef.h>
#include <stdint.h>

namespace callspan::runtime {

// `size` is at most a page, and `tid` is the calling thread's. Returns how many bytes came before
// the first that cannot be read.
size_t CopyFromProgram(int tid, uintptr_t address, void* out, size_t size);

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_VALUES_PROGRAM_MEMORY_H_
