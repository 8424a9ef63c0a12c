// SPDX-License-Identifier: Apache-2.0
// Coroutine requests that interleave on one thread and move to another. It needs only <coroutine>
// and pthreads, so that it compiles quickly.
#include <callspan/callspan.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include <coroutine>

#include "tests/programs/support/coroutine_task.h"

#define TRACED extern "C" __attribute__((noinline))

TRACED void parse() { asm volatile(""); }
TRACED void compute() { asm volatile("nop"); }
TRACED void reply() { asm volatile("nop; nop"); }

struct Event {
  std::coroutine_handle<> waiter;
};

struct WaitFor : std::suspend_always {
  void await_suspend(std::coroutine_handle<> self) { event->waiter = self; }
  Event* event;
};

Task backend(Event* answer) {
  if (answer != nullptr) co_await WaitFor{{}, answer};
  compute();
}

Task handle_request(const char* label, Event* answer) {
  const callspan::ScopedSpan span("request");
  if (answer != nullptr) callspan_label_session(label);
  parse();
  co_await backend(answer);
  reply();
}

Task connection(const char* label, Event* answer, int requests) {
  for (int i = 0; i < requests; ++i) co_await handle_request(label, answer);
}

// Ends a span that another coroutine began.
Task finish_request(callspan_span span, Event* answer) {
  co_await backend(answer);
  reply();
  callspan_span_end(span);
}

TRACED void nested_request() {
  const callspan_span span = callspan_span_begin("request");
  parse();
  callspan_span_end(span);
  asm volatile("");
}

// Begins the second span while the first is open.
Task accept_loop(Event* arrival, Event* slow_answer, Event* fast_answer) {
  Event* const answers[] = {slow_answer, fast_answer};
  for (Event* answer : answers) {
    const callspan_span span = callspan_span_begin("request");
    callspan_label_session(answer == slow_answer ? "slow" : "fast");
    nested_request();
    (new Task(finish_request(span, answer)))->handle.resume();
    co_await WaitFor{{}, arrival};
  }
}

void* Answer(void* event) {
  static_cast<Event*>(event)->waiter.resume();
  return nullptr;
}

void AnswerFastThenSlow(Event* slow_answer, Event* fast_answer) {
  Answer(fast_answer);
  usleep(30'000);
  pthread_t thread;
  pthread_create(&thread, nullptr, Answer, slow_answer);
  pthread_join(thread, nullptr);
}

int main(int count, char** arguments) {
  Event slow_answer, fast_answer;
  if (count > 1 && strcmp(arguments[1], "accept") == 0) {
    Event arrival;
    const Task loop = accept_loop(&arrival, &slow_answer, &fast_answer);
    loop.handle.resume();
    Answer(&arrival);
    AnswerFastThenSlow(&slow_answer, &fast_answer);
    return 0;
  }
  if (count > 1) {
    // These never wait, so they would overflow the stack unless each hands over by a jump.
    const Task many = connection("", nullptr, 100'000);
    many.handle.resume();
    return 0;
  }
  const Task slow = connection("slow", &slow_answer, 1), fast = connection("fast", &fast_answer, 1);
  slow.handle.resume();
  fast.handle.resume();
  AnswerFastThenSlow(&slow_answer, &fast_answer);
}
