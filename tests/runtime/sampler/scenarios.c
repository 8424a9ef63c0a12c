// SPDX-License-Identifier: Apache-2.0
// Programs to be sampled; the first argument names one. They measure their work on the CPU clock,
// so a loaded machine does not change the result.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define EFFECT() __asm__ volatile("" : : "i"(__LINE__) : "memory")
#define CHECK(c) ((c) ? (void)0 : (dprintf(2, "line %d: %s\n", __LINE__, #c), _exit(1)))

static char** arguments;

INLINE long now_us(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

// Reads the CPU clock seldom. Each reading lets a busy kernel end the time slice between two ticks,
// so a thread that keeps reading it hides from its CPU timer.
#define FOR_US(us)                                               \
  for (long end = now_us(CLOCK_THREAD_CPUTIME_ID) + (us), left;  \
       (left = end - now_us(CLOCK_THREAD_CPUTIME_ID)) > 0;)      \
    for (const long until = now_us(CLOCK_MONOTONIC) + left; now_us(CLOCK_MONOTONIC) < until;)

INLINE void spin(long us) {
  FOR_US(us) {
    for (int i = 0; i < 200000; i++) EFFECT();
  }
}

FRAME void heavy(void) { spin(150000); }
FRAME void light(void) { spin(50000); }

FRAME void nap(void) {
  CHECK(usleep(200000) == 0);
  EFFECT();
}

static void run_thread(void* (*routine)(void*)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, routine, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

FRAME void* worker(void* result) {
  pthread_setname_np(pthread_self(), "helper");
  light();
  EFFECT();
  return result;
}

FRAME void split(void) {
  heavy();
  nap();
  run_thread(worker);
  EFFECT();
}

FRAME void in_kernel(int random) {
  static char bytes[1 << 16];
  FOR_US(300) CHECK(read(random, bytes, sizeof bytes) > 0);
}

FRAME void in_user_code(void) { spin(300); }

// Prints the CPU time of in_kernel.
FRAME void kernel(void) {
  const int random = open("/dev/urandom", O_RDONLY);
  long us = 0;
  FOR_US(2000000) {
    us -= now_us(CLOCK_THREAD_CPUTIME_ID);
    in_kernel(random);
    us += now_us(CLOCK_THREAD_CPUTIME_ID);
    in_user_code();
  }
  dprintf(1, "%ld\n", us * 1000);
}

FRAME void* brief_work(void* result) {
  spin(200);
  return result;
}

FRAME void brief(void) {
  for (int i = 0; i < 1200; i++) run_thread(brief_work);
}

static volatile sig_atomic_t profile_signals;
static void on_signal(int signal) {
  CHECK(signal == SIGPROF);
  profile_signals++;
}

// Takes every signal that it can, then blocks them all and looks for strays.
FRAME void signals(void) {
  for (int number = 1; number < NSIG; number++) signal(number, on_signal);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, 1000}}, NULL);
  while (profile_signals == 0) spin(1000);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  light();
  CHECK(sigtimedwait(&all, NULL, &(struct timespec){0, 0}) < 0 && errno == EAGAIN);
  CHECK(profile_signals == 1);
}

FRAME void* setting_ids(void* result) {
  FOR_US(30000) CHECK(setgid(getgid()) == 0);
  return result;
}

FRAME void ids(void) {
  run_thread(setting_ids);
  light();
  EFFECT();
}

FRAME void sleeps(void) {
  FOR_US(200000) {
    for (int i = 0; i < 20000; i++) EFFECT();
    CHECK(nanosleep(&(struct timespec){0, 1000}, NULL) == 0);
    CHECK(ppoll(NULL, 0, &(struct timespec){0, 1000}, NULL) == 0);
  }
}

// The new image has no sampler, so a stray signal would kill it.
FRAME void execs(void) {
  unsetenv("LD_PRELOAD");
  for (int i = 0; i < 8; i++) {
    if (fork() == 0) {
      spin(20000);
      execl("/bin/true", "true", NULL);
    }
  }
  for (int status; wait(&status) > 0;) CHECK(status == 0);
}

FRAME void descriptors(void) {
  closefrom(3);
  FOR_US(100000) CHECK(dup(2) == 3 && close(3) == 0);
  light();
  EFFECT();
}

FRAME void leaves(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, worker, NULL) == 0);
  pthread_exit(NULL);
}

FRAME void raw_exit(void) {
  light();
  syscall(SYS_exit, 7);
}

FRAME void killed(void) {
  heavy();
  raise(SIGKILL);
}

FRAME void* loading(void* result) {
  FOR_US(100000) {
    void* library = dlopen("libm.so.6", RTLD_NOW);
    CHECK(library != NULL && dlclose(library) == 0);
    void* volatile block = malloc(100000);
    free(block);
  }
  return result;
}

FRAME void loader(void) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, loading, NULL) == 0);
  loading(NULL);
  CHECK(pthread_join(thread, NULL) == 0);
}

// Runs on 1 KiB of stack, above a page that faults.
FRAME void fiber(void) {
  char* pages = mmap(NULL, 1 << 17, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages + (1 << 16), 1 << 16, PROT_READ | PROT_WRITE) == 0);
  static ucontext_t caller, context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = pages + (1 << 16), .ss_size = 1024};
  context.uc_link = &caller;
  makecontext(&context, light, 0);
  spin(1);  // The loader needs more stack to bind a function.
  CHECK(swapcontext(&caller, &context) == 0);
}

FRAME void descend_to(void (*bottom)(void), int depth) {
  depth == 0 ? bottom() : descend_to(bottom, depth - 1);
  EFFECT();
}

FRAME void deep(void) { descend_to(light, 5000); }

// Has far more stacks than a small file can hold.
FRAME void branch(unsigned long path) {
  if (path <= 1) {
    for (int i = 0; i < 20000; i++) EFFECT();
  } else if (path % 2 == 0) {
    branch(path / 2);
    EFFECT();
  } else {
    branch(path / 2);
    EFFECT();
  }
}

FRAME void varied(void) { FOR_US(300000) branch((unsigned long)random() << 31 | random()); }

// Grows the file only after the sampler's thread has lost the way to it.
FRAME void renamed(void) {
  CHECK(rename("test.cspan", "renamed.cspan") == 0);
  CHECK(setuid(getuid() == 0 ? 1 : getuid()) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0);
  light();  // Its samples start a thread with the new ids.
  descend_to(nap, 900);
}

static void use_much_stack(int signal) {
  volatile char frame[300000];
  for (size_t i = sizeof frame; i > 0; i -= 1000) frame[i - 1] = signal;
}

FRAME void on_stack(void) {
  light();
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = use_much_stack, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);
}

// Runs the other arguments as a container would.
FRAME void without_perf(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_perf_event_open, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0);
  CHECK(execv(arguments[2], arguments + 2) == 0);
}

FRAME void short_call(void) {
  for (int i = 0; i < 60; i++) EFFECT();
}

FRAME void longer_call(void) {
  for (int i = 0; i < 600; i++) EFFECT();
}

// Prints its CPU time.
FRAME void hot_calls(void) {
  FOR_US(150000) {
    for (int i = 0; i < 1000; i++) short_call();
    for (int i = 0; i < 1000; i++) longer_call();
  }
  CHECK(usleep(200000) == 0);
  dprintf(1, "%ld\n", now_us(CLOCK_THREAD_CPUTIME_ID) * 1000);
}

#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char** argv) {
  CHECK(argc > 1);
  arguments = argv;
  SCENARIO(brief);
  SCENARIO(deep);
  SCENARIO(descriptors);
  SCENARIO(execs);
  SCENARIO(fiber);
  SCENARIO(hot_calls);
  SCENARIO(ids);
  SCENARIO(kernel);
  SCENARIO(killed);
  SCENARIO(leaves);
  SCENARIO(loader);
  SCENARIO(on_stack);
  SCENARIO(raw_exit);
  SCENARIO(renamed);
  SCENARIO(signals);
  SCENARIO(sleeps);
  SCENARIO(split);
  SCENARIO(varied);
  SCENARIO(without_perf);
  return 0;
}
