/* SPDX-License-Identifier: Apache-2.0
 *
 * Uses of the API, chosen by the argument. It is C89, as the header must be. */
#define _GNU_SOURCE
#include <callspan/callspan.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (void)exit(printf("line %d\n", __LINE__)))

static volatile int done;

void tick(void) {}

void ticks(int count) {
  while (count-- > 0) tick();
}

void recurse(int depth) {
  if (depth > 0) recurse(depth - 1);
  ticks(100);
}

void spin(void) {
  const clock_t start = clock();
  volatile int i;
  while (clock() - start < CLOCKS_PER_SEC / 10) {
    for (i = 0; i < 100000; ++i) continue;
  }
}

void unsampled(void) { spin(); }
void sampled(void) { spin(); }

void print_function(const callspan_function* function, void* context) {
  if (context == NULL) return;
  printf("%s %ld %ld %ld\n", function->name, (long)function->calls, (long)function->wall_ns,
         (long)function->self_wall_ns);
}

void idle(void) {
  const char* arguments[] = {"report", NULL};
  errno = EDOM;
  callspan_span_end(callspan_span_begin("span"));
  callspan_marker("marker");
  callspan_label_session("label");
  CHECK(!callspan_is_recording() && callspan_stop() == ENODATA && callspan_drop() == ENODATA);
  CHECK(callspan_save("saved.cspan") == ENODATA && callspan_print(arguments) == ENODATA);
  CHECK(callspan_visit_functions(print_function, NULL) == ENODATA && errno == EDOM);
}

void steer(void) {
  const char* bad[] = {"CALLSPAN_MODE=fast", NULL};
  const char* good[] = {"CALLSPAN_MODE=trace", "CALLSPAN_OUT=test.cspan", NULL};
  CHECK(callspan_configure(bad) == EINVAL && callspan_configure(good) == 0);
  ticks(1);
  errno = EDOM;
  CHECK(callspan_start() == 0 && callspan_is_recording() && callspan_configure(good) == EBUSY);
  ticks(10);
  CHECK(callspan_stop() == 0 && !callspan_is_recording());
  ticks(100);
  CHECK(callspan_start() == 0 && callspan_start() == 0);
  ticks(1000);
  CHECK(callspan_save("saved.cspan") == 0 && callspan_save("test.cspan") == EBUSY);
  CHECK(callspan_save("absent/saved.cspan") == ENOENT && errno == EDOM);
  ticks(10000);
}

void cycle(void) {
  int round;
  for (round = 0; round < 8; ++round) {
    recurse(0);
    ticks(50000);
    CHECK(callspan_save(round == 0 ? "first.cspan" : "saved.cspan") == 0 && callspan_drop() == 0);
  }
  ticks(7);
}

void discard(void) {
  int round;
  for (round = 0; round < 100; ++round) {
    ticks(22000);
    CHECK(callspan_drop() == 0);
  }
  ticks(7);
}

void forget_to_end(void) {
  callspan_span_begin("forgotten");
  tick();
}

void annotate(void) {
  int i;
  callspan_label_session("outside");
  for (i = 0; i < 2; ++i) {
    const callspan_span request = callspan_span_begin("request");
    if (i == 1) callspan_label_session("GET /\"a\"");
    callspan_marker("halfway");
    forget_to_end();
    ticks(2);
    callspan_span_end(request);
    callspan_span_end(request);
    callspan_span_end(0);
    tick();
  }
}

void end_span(callspan_span span) { callspan_span_end(span); }
void handle(callspan_span span) { end_span(span); }

void delegate(void) {
  int i;
  for (i = 0; i < 3; ++i) handle(callspan_span_begin("request"));
  tick();
}

void visit(void) {
  recurse(3);
  recurse(1);
  CHECK(callspan_stop() == 0 && callspan_visit_functions(print_function, stdout) == 0);
}

void* hammer(void* argument) {
  while (!done) {
    const callspan_span span = callspan_span_begin("request");
    callspan_label_session("label");
    recurse(20);
    callspan_span_end(span);
  }
  return argument;
}

void race(void) {
  pthread_t threads[3];
  int i;
  for (i = 0; i < 3; ++i) pthread_create(&threads[i], NULL, hammer, NULL);
  for (i = 0; i < 12; ++i) {
    usleep(500);
    CHECK(callspan_drop() == 0);
    usleep(500);
    CHECK(callspan_stop() == 0 && callspan_start() == 0);
    usleep(500);
    CHECK(callspan_save("saved.cspan") == 0);
    CHECK(callspan_visit_functions(print_function, NULL) == 0);
  }
  done = 1;
  for (i = 0; i < 3; ++i) pthread_join(threads[i], NULL);
  CHECK(callspan_drop() == 0);
  recurse(0);
}

void split(void) {
  int status = 1;
  ticks(1);
  if (fork() == 0) {
    CHECK(callspan_drop() == 0);
    ticks(10);
    CHECK(callspan_save("saved.cspan") == 0 && callspan_stop() == 0);
    exit(0);
  }
  wait(&status);
  CHECK(status == 0 && callspan_is_recording());
  ticks(100);
}

static pthread_barrier_t barrier;

void* wait_twice(void* argument) {
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  return argument;
}

pthread_t start_waiter(void) {
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_create(&thread, NULL, wait_twice, NULL);
  pthread_barrier_wait(&barrier);
  return thread;
}

void restart(void) {
  const pthread_t waiter = start_waiter();
  clock_t end;
  CHECK(callspan_stop() == 0);
  usleep(150000);
  CHECK(callspan_start() == 0);
  for (end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) continue;
  tick();
  pthread_barrier_wait(&barrier);
  pthread_join(waiter, NULL);
}

__attribute__((no_instrument_function)) double read_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Prints the wall and CPU time of the call. */
void measure(void (*call)(void)) {
  const double wall = read_ns(CLOCK_MONOTONIC), cpu = read_ns(CLOCK_THREAD_CPUTIME_ID);
  call();
  printf("%f %f\n", read_ns(CLOCK_MONOTONIC) - wall, read_ns(CLOCK_THREAD_CPUTIME_ID) - cpu);
}

void outwait(void) {
  start_waiter();
  while (callspan_is_recording()) usleep(10000);
}

static jmp_buf landing;

void jump(void) { longjmp(landing, 1); }

void* start(void* argument) {
  CHECK(callspan_start() == 0);
  return argument;
}

__attribute__((no_instrument_function)) void start_elsewhere(void) {
  pthread_t thread;
  volatile int i;
  pthread_create(&thread, NULL, start, NULL);
  pthread_join(thread, NULL);
  for (i = 0; i < 3; ++i) {
    if (setjmp(landing) == 0) jump();
  }
}

void sample(void) {
  const char* settings[] = {"CALLSPAN_MODE=sample", "CALLSPAN_OUT=test.cspan", NULL};
  const char* arguments[] = {"report", "--json", NULL};
  CHECK(callspan_configure(settings) == 0 && callspan_start() == 0);
  unsampled();
  CHECK(callspan_drop() == 0);
  sampled();
  CHECK(callspan_stop() == 0);
  unsampled();
  CHECK(callspan_span_begin("span") == 0);
  CHECK(callspan_visit_functions(print_function, NULL) == ENOTSUP);
  CHECK(callspan_print(arguments) == 0);
}

int main(int argc, char** argv) {
  const char* use = argv[argc - 1];
  if (strcmp(use, "idle") == 0) idle();
  if (strcmp(use, "steer") == 0) steer();
  if (strcmp(use, "cycle") == 0) cycle();
  if (strcmp(use, "discard") == 0) discard();
  if (strcmp(use, "annotate") == 0) annotate();
  if (strcmp(use, "delegate") == 0) delegate();
  if (strcmp(use, "visit") == 0) visit();
  if (strcmp(use, "race") == 0) race();
  if (strcmp(use, "split") == 0) split();
  if (strcmp(use, "restart") == 0) measure(restart);
  if (strcmp(use, "outwait") == 0) outwait();
  if (strcmp(use, "elsewhere") == 0) start_elsewhere();
  if (strcmp(use, "sample") == 0) sample();
  return 0;
}
