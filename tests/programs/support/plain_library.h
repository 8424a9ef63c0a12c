// SPDX-License-Identifier: Apache-2.0
// A shared library without probes, whose functions are hard to step between.
#ifndef CALLSPAN_TESTS_PROGRAMS_SUPPORT_PLAIN_LIBRARY_H_
#define CALLSPAN_TESTS_PROGRAMS_SUPPORT_PLAIN_LIBRARY_H_

struct Large {
  long words[1000];
};
using Vector = double __attribute__((vector_size(16)));
using Callback = void();

extern "C" {
Large lib_reverse(Large large);
double lib_sum_variadic(int pairs, ...);
Vector lib_add_vectors(Vector a, Vector b, Vector c, Vector d, Vector e, Vector f, Vector g,
                       Vector h, Vector on_stack);
long double lib_halve(long double value);
__int128 lib_negate(__int128 value);
int lib_swap_errno(int value);
void lib_throw(int value);
void lib_call_back(Callback* callback);
void lib_jump_to(Callback* callback);
int lib_jump_to_libc(const char* digits);
void* lib_return_address();
int lib_identity(int value);
bool lib_is_identity(int (*function)(int));
}

#endif  // CALLSPAN_TESTS_PROGRAMS_SUPPORT_PLAIN_LIBRARY_H_
