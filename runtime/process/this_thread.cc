// SPDX-License-Identifier: Apache-2.0
#include "runtime/process/this_thread.h"

#include <pthread.h>
#include <sys/auxv.h>

#include "runtime/os/arch.h"
#include "runtime/os/syscalls.h"
#include "runtime/process/thread_variables.h"

namespace callspan::runtime {
namespace {

// glibc keeps the values of this many keys in the thread itself; later ones need calloc.
constexpr pthread_key_t kKeysWithoutAllocation = 32;

pthread_key_t end_key = kKeysWithoutAllocation;
uintptr_t main_stack_top = 0;
uintptr_t main_thread_pointer = 0;

}  // namespace

void WatchThreadEnds(void (*on_end)(void*)) {
  static bool has_key = false;
  if (!has_key) pthread_key_create(&end_key, on_end);
  has_key = true;
  // The kernel puts these bytes above the first stack.
  main_stack_top = getauxval(AT_RANDOM);
  if (ThreadId() == ProcessId()) main_thread_pointer = ThreadPointer();
}

void WatchThisThreadEnd() {
  if (end_key < kKeysWithoutAllocation) pthread_setspecific(end_key, &local);
}

uintptr_t StackTop() {
  // Another thread may have begun the recording.
  if (main_thread_pointer == 0 && ThreadId() == ProcessId()) main_thread_pointer = ThreadPointer();
  // glibc puts a thread's control block above its stack.
  return ThreadPointer() == main_thread_pointer ? main_stack_top : ThreadPointer();
}

}  // namespace callspan::runtime
