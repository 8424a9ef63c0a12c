// SPDX-License-Identifier: Apache-2.0
// Where libcallspan.so is preloaded, its pthread_create lets each new thread announce itself, so
// that even one that lives for less than a millisecond is sampled.
#ifndef CALLSPAN_RUNTIME_ENTRY_THREAD_STARTS_H_
#define CALLSPAN_RUNTIME_ENTRY_THREAD_STARTS_H_

namespace callspan::runtime {

// Does the look-ups in the loader, which the first new thread would otherwise cause.
void PrepareThreadStarts();

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_ENTRY_THREAD_STARTS_H_
