// SPDX-License-Identifier: Apache-2.0
#include "plain_library.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "hazard.h"

Large lib_reverse(Large large) {
  Large result;
  for (int i = 0; i < 1000; ++i) result.words[i] = large.words[999 - i];
  return result;
}

double lib_sum_variadic(int pairs, ...) {
  va_list arguments;
  va_start(arguments, pairs);
  double sum = 0;
  for (int i = 0; i < pairs; ++i) {
    sum += va_arg(arguments, int);
    sum += va_arg(arguments, double);
  }
  va_end(arguments);
  return sum;
}

Vector lib_add_vectors(Vector a, Vector b, Vector c, Vector d, Vector e, Vector f, Vector g,
                       Vector h, Vector on_stack) {
  return a + b + c + d + e + f + g + h + on_stack;
}

long double lib_halve(long double value) { return value / 2; }

__int128 lib_negate(__int128 value) { return -value; }

int lib_swap_errno(int value) {
  const int before = errno;
  errno = value;
  return before;
}

void lib_throw(int value) { throw value; }

void lib_call_back(Callback* callback) {
  callback();
  EFFECT();
}

void lib_jump_to(Callback* callback) { callback(); }

extern "C" int atoi(const char* digits);
int lib_jump_to_libc(const char* digits) { return atoi(digits); }

void* lib_return_address() { return __builtin_return_address(0); }

int lib_identity(int value) { return value; }

// The library's own address of the function, which no slot holds.
extern "C" [[gnu::alias("lib_identity"), gnu::visibility("hidden")]] int own_identity(int value);
bool lib_is_identity(int (*function)(int)) { return function == own_identity; }
