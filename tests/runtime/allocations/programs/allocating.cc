// SPDX-License-Identifier: Apache-2.0
// Allocates in known amounts. usage: allocating SCENARIO [NUMBER]
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <new>

#ifdef WITH_PROBES
#include <callspan/callspan.h>
#endif

#define F extern "C" __attribute__((noinline))
#define NO_TAIL_CALL __asm__ volatile("" : : "i"(__LINE__) : "memory")
#define REQUIRE(condition) if (!(condition)) _exit(__LINE__ % 200 + 1)

void* volatile sink;
volatile size_t too_much = SIZE_MAX / 2;
void* (*volatile stored_malloc)(size_t) = malloc;
int number;

struct alignas(64) Wide { char bytes[64]; };

// 9 allocations of 1,024 bytes.
F void use_c(void) {
  errno = EXDEV;
  sink = malloc(16);
  REQUIRE(errno == EXDEV);
  sink = realloc(sink, 48);
  sink = reallocarray(sink, 8, 8);
  sink = calloc(4, 32);
  sink = aligned_alloc(64, 128);
  sink = memalign(64, 128);
  void* block;
  REQUIRE(posix_memalign(&block, 64, 256) == 0);
  sink = block;
  sink = valloc(250);
  sink = strdup("hello");
  NO_TAIL_CALL;
}

// 8 allocations of 444 bytes.
F void use_new(void) {
  sink = new int;
  sink = new char[16];
  sink = new (std::nothrow) long;
  sink = new (std::nothrow) char[32];
  sink = new Wide;
  sink = new Wide[2];
  sink = new (std::nothrow) Wide;
  sink = new (std::nothrow) Wide[2];
  NO_TAIL_CALL;
}

// 2 allocations of 30 bytes.
F void use_pointers(void) {
  const auto found = reinterpret_cast<void* (*)(size_t)>(dlsym(RTLD_DEFAULT, "malloc"));
  REQUIRE(found == stored_malloc && found == malloc);
  sink = stored_malloc(10);
  sink = found(20);
  NO_TAIL_CALL;
}

F void fail(void) {
  REQUIRE((sink = malloc(too_much)) == nullptr && errno == ENOMEM);
  REQUIRE((sink = calloc(too_much, 4)) == nullptr);
  void* block;
  REQUIRE(posix_memalign(&block, 3, 8) == EINVAL);
}

F void throw_bad_alloc(void) {
  try {
    sink = ::operator new(too_much);
    REQUIRE(false);
  } catch (const std::bad_alloc&) {
  }
}

// Hot, and left by a jump unless its probes prevent it.
F void* take(size_t size) { return malloc(size); }
F void left(void) { free(take(8)); NO_TAIL_CALL; }
F void right(int turn) { if (turn % 1000 == 999) free(take(100)); NO_TAIL_CALL; }

F void churn(int turns) {
  for (int turn = 0; turn < turns; ++turn) {
    left();
    right(turn);
  }
  NO_TAIL_CALL;
}

F void* work(void*) { churn(1000); return nullptr; }
F void steady(void) { for (int i = 0; i < 1000; ++i) free(sink = malloc(4)); NO_TAIL_CALL; }
F void changing(void) { for (int i = 0; i < number; ++i) free(sink = malloc(4)); NO_TAIL_CALL; }

F void branch(int depth) {
  if (depth == 0) return free(sink = malloc(1));
  branch(depth - 1);
  NO_TAIL_CALL;
  branch(depth - 1);
  NO_TAIL_CALL;
}

F void descend(int depth) {
  if (depth == 0) free(sink = malloc(1)); else descend(depth - 1);
  NO_TAIL_CALL;
}

F void use_plugin(const char* path) {
  void* library = dlopen(path, RTLD_NOW);
  REQUIRE(library != nullptr);
  const auto enter = reinterpret_cast<void (*)()>(dlsym(library, "enter_plugin"));
  for (int i = 0; i < 10; ++i) enter();
  dlclose(library);
  NO_TAIL_CALL;
}

int main(int argc, char** argv) {
  const auto is = [&](const char* scenario) { return strcmp(argv[1], scenario) == 0; };
  number = argc > 2 ? atoi(argv[2]) : 0;
  if (is("kinds")) {
    fail();
    throw_bad_alloc();
    use_c();
    use_new();
    use_pointers();
  } else if (is("churn")) {
    churn(number);
  } else if (is("threads")) {
    for (int i = 0; i < number; i += 2) {
      pthread_t pair[2];
      for (pthread_t& thread : pair) pthread_create(&thread, nullptr, work, nullptr);
      for (pthread_t thread : pair) pthread_join(thread, nullptr);
    }
  } else if (is("fork")) {
    churn(1000);
    if (fork() != 0) wait(nullptr);
    churn(1000);
  } else if (is("die")) {
    churn(1000);
    raise(SIGKILL);
  } else if (is("change")) {
    steady();
    changing();
  } else if (is("branch")) {
    branch(number);
  } else if (is("descend")) {
    descend(number);
  } else if (is("plugins")) {
    for (int i = 0; i < 6; ++i) use_plugin(i % 2 == 0 ? "./first.so" : "./other.so");
  }
#ifdef WITH_PROBES
  if (is("steer")) {
    churn(1000);
    callspan_drop();
    churn(2000);
    callspan_stop();
    churn(4000);
    callspan_start();
    churn(8000);
  }
#endif
  NO_TAIL_CALL;
}
