// SPDX-License-Identifier: Apache-2.0
// Passes every kind of argument to a shared library, and leaves its functions in every way.
// library: plain_library.cc
// flags: -pthread
// calls: pass_arguments 100
// calls: throws 200
// calls: jumps 100
// calls: yields 100
// path: main;leave_early;throws 200
// libcalls: lib_reverse 100
// libcalls: lib_sum_variadic 100
// libcalls: lib_add_vectors 100
// libcalls: lib_halve 100
// libcalls: lib_negate 100
// libcalls: lib_swap_errno 100
// libcalls: lib_throw 100
// libcalls: lib_call_back 301
// libcalls: lib_jump_to 100
// libcalls: lib_jump_to_libc 100
// libcalls: atoi 100
// libcalls: lib_return_address 100
// libcalls: lib_identity 100
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>
#include <ucontext.h>

#include "support/hazard.h"
#include "support/plain_library.h"

static jmp_buf target;
static ucontext_t first, second;
static bool was_unwound;
static int (*volatile in_data)(int) = lib_identity;

TRACED void pass_arguments(int round) {
  static Large large;
  large.words[0] = large.words[990] = round;
  const Large reversed = lib_reverse(large);
  CHECK(reversed.words[999] == round && reversed.words[9] == round);
  CHECK(lib_sum_variadic(10, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .5, round,
                         .5) == 50 + round);
  const Vector v = {1, static_cast<double>(round)};
  const Vector sum = lib_add_vectors(v, v, v, v, v, v, v, v, v);
  CHECK(sum[0] == 9 && sum[1] == 9 * round);
  CHECK(lib_halve(round) == round / 2.0L);
  CHECK(lib_negate(static_cast<__int128>(round) << 70) == -(static_cast<__int128>(round) << 70));
  errno = round;
  CHECK(lib_swap_errno(EDOM) == round && errno == EDOM);
  CHECK(lib_jump_to_libc("42") == 42);
}

TRACED void look_at_addresses(int round) {
  const uintptr_t caller = reinterpret_cast<uintptr_t>(lib_return_address());
  CHECK(caller - reinterpret_cast<uintptr_t>(look_at_addresses) < 1024);
  CHECK(lib_identity(round) == round);
  int (*volatile in_code)(int) = lib_identity;
  CHECK(in_code == in_data);
#ifdef __PIC__  // Otherwise a function's address is that of its entry in the PLT.
  CHECK(lib_is_identity(in_code));
#endif
  CHECK(dlsym(RTLD_DEFAULT, "lib_identity") == reinterpret_cast<void*>(in_code));
}

TRACED void throws() { throw 1; }

TRACED void jumps() { longjmp(target, 1); }

TRACED void leave_early(int round) {
  volatile int caught = 0;
  try {
    lib_throw(round);
  } catch (int value) {
    caught = value == round;
  }
  try {
    lib_call_back(throws);
  } catch (int) {
    caught = caught + 1;
  }
  try {
    lib_jump_to(throws);
  } catch (int) {
    caught = caught + 1;
  }
  CHECK(caught == 3);
  if (setjmp(target) == 0) lib_call_back(jumps);
  EFFECT();
}

TRACED void yields() {
  swapcontext(&second, &first);
  EFFECT();
}

TRACED void run_fiber() {
  for (int round = 0; round < 100; ++round) lib_call_back(yields);
}

TRACED void waits() {
  for (;;) pause();
}

TRACED void* be_cancelled(void*) {
  struct Guard {
    ~Guard() { was_unwound = true; }
  } guard;
  lib_call_back(waits);
  return nullptr;
}

int main() {
  static char stack[256 << 10];
  getcontext(&second);
  second.uc_stack = {stack, 0, sizeof(stack)};
  second.uc_link = &first;
  makecontext(&second, run_fiber, 0);
  for (int round = 0; round < 100; ++round) {
    pass_arguments(round);
    look_at_addresses(round);
    leave_early(round);
    swapcontext(&first, &second);
  }
  swapcontext(&first, &second);

  pthread_t thread;
  void* result = nullptr;
  CHECK(pthread_create(&thread, nullptr, be_cancelled, nullptr) == 0);
  CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, &result) == 0);
  CHECK(result == PTHREAD_CANCELED && was_unwound);
  return 0;
}
