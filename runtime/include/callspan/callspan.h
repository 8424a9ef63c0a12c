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

/* Zero is a task that is not recorded. Any value is safe to pass, also after the task's end. */
typedef uint64_t callspan_task;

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

/* A span is recorded like a call. It ends at the latest with the function that began it, unless
 * CALLSPAN_ROOTS makes it a session: any thread may then end it. */
CALLSPAN_FUNCTION_(callspan_span callspan_span_begin(const char* name), (void)name; return 0)
CALLSPAN_FUNCTION_(void callspan_span_end(callspan_span span), (void)span)

/* For ScopedSpan, whose address is `scope`. */
CALLSPAN_FUNCTION_(callspan_span callspan_scope_begin_(const char* name, uintptr_t scope),
                   (void)name;
                   (void)scope; return 0)

/* A task is a request that may move between threads. It is a session if CALLSPAN_ROOTS matches its
 * name, and is otherwise not recorded. No thread works for it yet. */
CALLSPAN_FUNCTION_(callspan_task callspan_task_begin(const char* name), (void)name; return 0)

/* The calling thread works for the task from one to the other. Several threads may at once. */
CALLSPAN_FUNCTION_(void callspan_task_enter(callspan_task task), (void)task)
CALLSPAN_FUNCTION_(void callspan_task_leave(callspan_task task), (void)task)

/* From any thread, whether or not it has entered the task. */
CALLSPAN_FUNCTION_(void callspan_task_end(callspan_task task), (void)task)

/* The task or other session that the calling thread works for, to hand on; zero if there is none.
 */
CALLSPAN_FUNCTION_(callspan_task callspan_task_current(void), return 0)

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

/* A program may include this header inside extern "C". */
extern "C++" {

#if __cplusplus >= 201103L
#include <type_traits>
#include <utility>
#endif

#define CALLSPAN_MEMBER_ __attribute__((always_inline, no_instrument_function))

namespace callspan {

/* A span that lasts to the end of the scope. */
class ScopedSpan {
 public:
  CALLSPAN_MEMBER_ explicit ScopedSpan(const char* name)
      : span_(callspan_scope_begin_(name, reinterpret_cast<uintptr_t>(this))) {}
  CALLSPAN_MEMBER_ ~ScopedSpan() { callspan_span_end(span_); }

 private:
  ScopedSpan(const ScopedSpan&);
  ScopedSpan& operator=(const ScopedSpan&);

  callspan_span span_;
};

/* Makes the thread work for a task to the end of the scope. */
class ScopedTask {
 public:
  CALLSPAN_MEMBER_ explicit ScopedTask(callspan_task task) : task_(task) {
    callspan_task_enter(task_);
  }
  CALLSPAN_MEMBER_ ~ScopedTask() { callspan_task_leave(task_); }

 private:
  ScopedTask(const ScopedTask&);
  ScopedTask& operator=(const ScopedTask&);

  callspan_task task_;
};

#if __cplusplus >= 201103L
/* What Bind returns. */
template <typename Callable>
struct Bound {
  callspan_task task;
  Callable callable;

  template <typename... Arguments, typename Same = Callable>
  CALLSPAN_MEMBER_ auto operator()(Arguments&&... arguments)
      -> decltype(std::declval<Same&>()(std::forward<Arguments>(arguments)...)) {
    const ScopedTask scope(task);
    return callable(std::forward<Arguments>(arguments)...);
  }

  template <typename... Arguments, typename Same = Callable>
  CALLSPAN_MEMBER_ auto operator()(Arguments&&... arguments) const
      -> decltype(std::declval<const Same&>()(std::forward<Arguments>(arguments)...)) {
    const ScopedTask scope(task);
    return callable(std::forward<Arguments>(arguments)...);
  }
};

/* A copy of `callable` that works for the task, on whichever thread it is called. */
template <typename Callable>
CALLSPAN_MEMBER_ inline Bound<typename std::decay<Callable>::type> Bind(callspan_task task,
                                                                        Callable&& callable) {
  return {task, std::forward<Callable>(callable)};
}

/* The same for the task that the calling thread works for now. */
template <typename Callable>
CALLSPAN_MEMBER_ inline Bound<typename std::decay<Callable>::type> Bind(Callable&& callable) {
  return {callspan_task_current(), std::forward<Callable>(callable)};
}
#endif

} /* namespace callspan */
} /* extern "C++" */

#undef CALLSPAN_MEMBER_
#endif

/* NOLINTEND */

#endif /* CALLSPAN_CALLSPAN_H_ */
