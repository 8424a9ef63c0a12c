// SPDX-License-Identifier: Apache-2.0
// Requests that move between threads and fibers. The first argument names a scenario.
#include <callspan/callspan.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "work.h"

namespace {

void Submit(Pool& pool, const std::string& label, std::function<void()> job) {
  const callspan_task task = callspan_task_begin("request");
  const callspan::ScopedTask scope(task);
  callspan_label_session(label.c_str());
  parse();
  pool.Post(callspan::Bind([job] {
    job();
    callspan_task_end(callspan_task_current());
  }));
}

// "stuck" waits in the queue while "hog" has the only worker.
void Queue() {
  Pool pool;
  for (int i = 0; i < 40; ++i) {
    Submit(pool, "quick", reply);
    pool.Drain();
  }
  std::promise<void> both;
  Submit(pool, "hog", [&] {
    both.get_future().wait();
    nap(300);
  });
  Submit(pool, "stuck", reply);
  both.set_value();
  pool.Drain();
}

void Misuse() {
  const callspan_task twice = callspan_task_begin("request");
  callspan_task_end(twice);
  callspan_task_end(twice);
  const callspan_task forgotten = callspan_task_begin("request");
  for (const callspan_task task : {twice, forgotten, callspan_task{0}, ~callspan_task{0}}) {
    callspan_task_enter(task);
    parse();
    callspan_task_leave(task);
    callspan_task_leave(task);
  }
}

// A task is entered in the middle of a root function, which goes on afterwards.
TRACED void dispatch(callspan_task task) {
  parse();
  {
    const callspan::ScopedTask scope(task);
    nap(20);
  }
  reply();
  asm volatile("");
}

void Nested() {
  const callspan_task task = callspan_task_begin("request");
  dispatch(task);
  callspan_task_end(task);
}

TRACED void fan_out(std::thread* lodger, std::promise<void>* release) {
  std::thread first(nap, 20), second(nap, 20);
  first.join();
  second.join();
  *lodger = std::thread([release] {
    release->get_future().wait();
    reply();
  });
}

// The third thread outlives the root.
void Threads() {
  std::thread lodger;
  std::promise<void> release;
  fan_out(&lodger, &release);
  usleep(20'000);
  release.set_value();
  lodger.join();
}

TRACED void begin_request(const char* label, callspan_span* span) {
  *span = callspan_span_begin("request");
  callspan_label_session(label);
  asm volatile("");
}

TRACED void begin_request_deeper(const char* label, callspan_span* span) {
  begin_request(label, span);
  asm volatile("");
}

// One thread begins both spans, and another ends them.
template <auto BeginSecond>
void HandOver() {
  Pool pool;
  callspan_span spans[2];
  begin_request("slow", &spans[0]);
  BeginSecond("fast", &spans[1]);
  pool.Post([&] {
    callspan_span_end(spans[1]);
    usleep(30'000);
    callspan_span_end(spans[0]);
  });
  pool.Drain();
}

void NestedSpans() {
  const callspan::ScopedSpan outer("request");
  const callspan::ScopedSpan inner("request");
  parse();
}

TRACED void inner_request() {
  const callspan_span span = callspan_span_begin("request");
  parse();
  callspan_span_end(span);
  asm volatile("");
}

void SpanInCallee() {
  const callspan_span span = callspan_span_begin("request");
  inner_request();
  callspan_span_end(span);
}

void InFlight(int rounds) {
  std::vector<callspan_task> tasks(100'000);
  while (rounds-- > 0) {
    for (callspan_task& task : tasks)
      callspan::Bind(task = callspan_task_begin("request"), parse)();
    for (const callspan_task task : tasks) {
      callspan::Bind(task, reply)();
      callspan_task_end(task);
    }
  }
}

void Interrupted() {
  const callspan_task task = callspan_task_begin("request");
  callspan_task_enter(task);
  callspan_stop();
  callspan_start();
  parse();
  const pid_t child = fork();
  callspan_task_leave(task);
  reply();
  callspan_task_end(task);
  if (child == 0) exit(0);
  waitpid(child, nullptr, 0);
}

TRACED void on_alarm(int) { nap(0); }

void Signals() {
  signal(SIGALRM, on_alarm);
  const itimerval often = {{0, 300}, {0, 300}};
  setitimer(ITIMER_REAL, &often, nullptr);
  InFlight(1);
  signal(SIGALRM, SIG_IGN);
}

struct Fiber {
  ucontext_t context;
  ucontext_t scheduler;
  const char* label;
};

TRACED void yield(Fiber* fiber) {
  swapcontext(&fiber->context, &fiber->scheduler);
  asm volatile("");
}

TRACED void serve(Fiber* fiber) {
  callspan_label_session(fiber->label);
  parse();
  yield(fiber);
  reply();
  asm volatile("");
}

void RunFiber(Fiber* fiber) {
  {
    const callspan::ScopedSpan span("request");
    serve(fiber);
  }
  setcontext(&fiber->scheduler);
}

TRACED void resume(Fiber* fiber) {
  swapcontext(&fiber->scheduler, &fiber->context);
  asm volatile("");
}

// "slow" ends on another thread.
template <auto Entry>
void Fibers() {
  constexpr size_t kStackBytes = 1 << 16;
  static Fiber slow = {.label = "slow"}, fast = {.label = "fast"};
  for (Fiber* fiber : {&slow, &fast}) {
    getcontext(&fiber->context);
    fiber->context.uc_stack = {.ss_sp = malloc(kStackBytes), .ss_size = kStackBytes};
    fiber->context.uc_link = &fiber->scheduler;
    makecontext(&fiber->context, reinterpret_cast<void (*)()>(Entry), 1, fiber);
    resume(fiber);
  }
  resume(&fast);
  usleep(30'000);
  std::thread(resume, &slow).join();
}

}  // namespace

int main(int, char** arguments) {
  const std::map<std::string, void (*)()> scenarios = {
      {"queue", Queue},
      {"misuse", Misuse},
      {"nested", Nested},
      {"threads", Threads},
      {"hand_over", HandOver<begin_request>},
      {"hand_over_deeper", HandOver<begin_request_deeper>},
      {"span_in_callee", SpanInCallee},
      {"nested_spans", NestedSpans},
      {"in_flight", [] { InFlight(2); }},
      {"interrupted", Interrupted},
      {"signals", Signals},
      {"fibers", Fibers<RunFiber>},
      {"fiber_entry", Fibers<serve>}};
  scenarios.at(arguments[1])();
}
