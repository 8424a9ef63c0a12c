/* SPDX-License-Identifier: Apache-2.0
 *
 * Steering callspan from inside a program. Every function is thread-safe, leaves errno alone, and
 * is harmless when nothing records. Define CALLSPAN_DISABLE to compile all of it out.
 *
 * Those that return int give zero on success, or an errno value: ENODATA if there is no recording.
 */
#ifndef CALLSPAN_CALLSPAN_H_
#define CALLSPAN_CALLSPAN_H_

#include <errno.h>
#include <stdint.h>

/* NOLINTBEGIN: the names and forms of a C interface. */

#ifdef __cplusplus
extern "C" {
#endif

/* Zero is a span that is not recorded. */
typedef uintptr_t callspan_span;

/* The bits of callspan_function.estimated: times that rest on samples, as some calls were not
 * timed. */
#define CALLSPAN_ESTIMATED_TOTAL 1u /* wall_ns and cpu_ns */
#define CALLSPAN_ESTIMATED_SELF 2u  /* self_wall_ns and self_cpu_ns */

/* A function's totals over all threads. Recursion counts once. CPU times are -1 with
 * CALLSPAN_CPU_TIME=off. The strings last until the visit returns. */
typedef struct callspan_function {
  const char* name;
  const char* symbol;
  const char* file;
  uint32_t line;
  uint64_t calls;
  int64_t wall_ns;
  int64_t self_wall_ns;
  int64_t cpu_ns;
  int64_t self_cpu_ns;
  uint32_t estimated;
} callspan_function;

typedef void callspan_visitor(const callspan_function* function, void* context);

#define CALLSPAN_INLINE_ static __inline__ __attribute__((always_inline, no_instrument_function))

#ifdef CALLSPAN_DISABLE
#define CALLSPAN_FUNCTION_(declaration, body) \
  CALLSPAN_INLINE_ declaration { body; }
#else
#define CALLSPAN_FUNCTION_(declaration, body) __attribute__((visibility("hidden"))) declaration;
#endif

/* Gives the settings for callspan_start, such as "CALLSPAN_MODE=sample", in a list that ends with
 * NULL. EBUSY if the environment or an earlier start has settled them; EINVAL for a bad one. */
CALLSPAN_FUNCTION_(int callspan_configure(const char* const* settings), (void)settings;
                   return ENODATA)

/* Begins the recording, or goes on after a stop. */
CALLSPAN_FUNCTION_(int callspan_start(void), return ENODATA)
CALLSPAN_FUNCTION_(int callspan_stop(void), return ENODATA)
CALLSPAN_FUNCTION_(int callspan_is_recording(void), return 0)

/* Writes a copy of what has been recorded so far. */
CALLSPAN_FUNCTION_(int callspan_save(const char* path), (void)path; return ENODATA)

/* Forgets what has been recorded so far. A recording that is running goes on. */
CALLSPAN_FUNCTION_(int callspan_drop(void), return ENODATA)

/* A span is recorded like a call. It ends at the latest with the function that began it. */
CALLSPAN_FUNCTION_(callspan_span callspan_span_begin(const char* name), (void)name; return 0)
CALLSPAN_FUNCTION_(void callspan_span_end(callspan_span span), (void)span)

/* Puts an instant on the thread's timeline. */
CALLSPAN_FUNCTION_(void callspan_marker(const char* text), (void)text)

/* Names the thread's open session on the timeline, for example by its URL. */
CALLSPAN_FUNCTION_(void callspan_label_session(const char* text), (void)text)

/* Calls `visit` for each function and span that has been called. ENOTSUP in sample mode. */
CALLSPAN_FUNCTION_(int callspan_visit_functions(callspan_visitor* visit, void* context),
                   (void)visit;
                   (void)context; return ENODATA)

/* Runs `command` with `arguments`, a list that ends with NULL, on a saved copy of the recording,
 * and waits for it. It writes to the program's standard output. EIO if it fails. */
CALLSPAN_FUNCTION_(int callspan_run_command(const char* command, const char* const* arguments),
                   (void)command;
                   (void)arguments; return ENODATA)

/* Where callspan_print finds the command. The compiler wrapper defines it as its own path. */
#ifndef CALLSPAN_COMMAND
#define CALLSPAN_COMMAND "callspan"
#endif

/* Prints a view in any mode; `arguments` are as on the command line, such as "lines", NULL. */
CALLSPAN_INLINE_ int callspan_print(const char* const* arguments) {
  return callspan_run_command(CALLSPAN_COMMAND, arguments);
}

#undef CALLSPAN_FUNCTION_
#undef CALLSPAN_INLINE_

#ifdef __cplusplus
} /* extern "C" */

namespace callspan {

/* A span that lasts to the end of the scope. */
class ScopedSpan {
 public:
  __attribute__((always_inline, no_instrument_function)) explicit ScopedSpan(const char* name)
      : span_(callspan_span_begin(name)) {}
  __attribute__((always_inline, no_instrument_function)) ~ScopedSpan() { callspan_span_end(span_); }

 private:
  ScopedSpan(const ScopedSpan&);
  ScopedSpan& operator=(const ScopedSpan&);

  callspan_span span_;
};

} /* namespace callspan */
#endif

/* NOLINTEND */

#endif /* CALLSPAN_CALLSPAN_H_ */
