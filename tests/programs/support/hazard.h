// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_PROGRAMS_SUPPORT_HAZARD_H_
#define CALLSPAN_TESTS_PROGRAMS_SUPPORT_HAZARD_H_

#include <stdio.h>
#include <unistd.h>

#ifdef __cplusplus
#define TRACED extern "C" __attribute__((noinline))
#else
#define TRACED __attribute__((noinline))
#endif

#ifdef __clang__
#define UNTRACED __attribute__((noinline, no_instrument_function, xray_never_instrument))
#else
#define UNTRACED __attribute__((noinline, no_instrument_function))
#endif

// Keeps a function from being removed or merged, and the call before it from being a tail call.
#define EFFECT() __asm__ volatile("" : : "i"(__LINE__) : "memory")
#define CHECK(c) ((c) ? (void)0 : (dprintf(2, "line %d: %s\n", __LINE__, #c), _exit(1)))

// Adds a line to the program's header, for a count that is known only at run time.
#define EXPECT(key, name, count) dprintf(1, "// %s: %s %ld\n", key, name, (long)(count))

#endif  // CALLSPAN_TESTS_PROGRAMS_SUPPORT_HAZARD_H_
