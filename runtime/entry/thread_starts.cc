// SPDX-License-Identifier: Apache-2.0
#include "runtime/entry/thread_starts.h"

#include <dlfcn.h>
#include <pthread.h>

#include "runtime/os/arch.h"
#include "runtime/stub/find_runtime.h"

namespace callspan::runtime {
namespace {

using Routine = void*(void*);

// Held from pthread_create until the thread runs.
struct Launch {
  Routine* routine;
  void* argument;
};

constinit Launch launches[1024] = {};
constinit decltype(pthread_create)* create_thread = nullptr;
constinit const abi::Runtime* process_runtime = nullptr;

Launch* Reserve(Routine* routine, void* argument) {
  for (Launch& launch : launches) {
    Routine* none = nullptr;
    if (__atomic_compare_exchange_n(&launch.routine, &none, routine, false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED)) {
      launch.argument = argument;
      return &launch;
    }
  }
  return nullptr;
}

// Ends in a jump, so it leaves no frame in the thread's stacks.
void* BeginThread(void* reserved) {
  const Launch launch = *static_cast<Launch*>(reserved);
  Publish(static_cast<Launch*>(reserved)->routine, nullptr);
  process_runtime->begin_thread();
  return launch.routine(launch.argument);
}

}  // namespace

void PrepareThreadStarts() {
  if (LoadShared(create_thread) != nullptr) return;
  const abi::Runtime* runtime = FindRuntime();
  if (runtime != nullptr && runtime->version == abi::kProbeVersion)
    Publish(process_runtime, runtime);
  Publish(create_thread,
          reinterpret_cast<decltype(pthread_create)*>(dlsym(RTLD_NEXT, "pthread_create")));
}

// NOLINTNEXTLINE(readability-*)
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             Routine* routine,
                                                             void* argument) noexcept {
  PrepareThreadStarts();
  Launch* launch = process_runtime != nullptr ? Reserve(routine, argument) : nullptr;
  if (launch == nullptr) return create_thread(thread, attributes, routine, argument);
  const int error = create_thread(thread, attributes, BeginThread, launch);
  if (error != 0) Publish(launch->routine, nullptr);
  return error;
}

}  // namespace callspan::runtime
