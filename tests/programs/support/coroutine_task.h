// SPDX-License-Identifier: Apache-2.0
#ifndef CALLSPAN_TESTS_PROGRAMS_SUPPORT_COROUTINE_TASK_H_
#define CALLSPAN_TESTS_PROGRAMS_SUPPORT_COROUTINE_TASK_H_

#include <coroutine>
#include <exception>

// Starts when it is awaited, and then hands over to its waiter.
struct Task {
  struct promise_type {
    struct Final : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().waiter;
      }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> waiter = std::noop_coroutine();
    std::exception_ptr error;
  };

  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  void await_resume() {
    if (handle.promise().error) std::rethrow_exception(handle.promise().error);
  }

  std::coroutine_handle<promise_type> handle;
};

#endif  // CALLSPAN_TESTS_PROGRAMS_SUPPORT_COROUTINE_TASK_H_
