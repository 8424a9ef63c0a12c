// SPDX-License-Identifier: Apache-2.0
// Programs that look for traces of the sampler, or leave it little room; the first argument names
// one. Each exits with status 1 if it is not as it would be unrecorded.
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define FRAME __attribute__((noinline))
#define EFFECT() __asm__ volatile("" : : "i"(__LINE__) : "memory")
#define CHECK(c) ((c) ? (void)0 : (dprintf(2, "line %d: %s\n", __LINE__, #c), _exit(1)))

static inline __attribute__((always_inline)) long cpu_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

FRAME void step(void) {
  for (int i = 0; i < 100; i++) EFFECT();
}

FRAME void later_step(void) {
  for (int i = 0; i < 101; i++) EFFECT();
}

#define REPEAT(call, ms)                          \
  for (const long end = cpu_ms() + (ms); cpu_ms() < end;) \
    for (int i = 0; i < 50000; i++) call()

FRAME void work(void) { REPEAT(step, 100); }

// Counts the entries of a directory of /proc, and those whose link has this text in it.
static int count_entries(const char* path, const char* text) {
  DIR* directory = opendir(path);
  int count = 0;
  for (struct dirent* entry; (entry = readdir(directory)) != NULL;) {
    char link[256] = {0};
    if (entry->d_name[0] == '.') continue;
    count += text == NULL || (readlinkat(dirfd(directory), entry->d_name, link, sizeof link - 1) > 0 &&
                              strstr(link, text) != NULL);
  }
  closedir(directory);
  return count;
}

FRAME void alone(void) {
  work();
  CHECK(count_entries("/proc/self/task", NULL) == 1);
  CHECK(count_entries("/proc/self/fd", "perf_event") == 0);
}

static pthread_t start(void* (*routine)(void*)) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, routine, NULL) == 0);
  return thread;
}

static void* (*const kWithoutProbes)(void*) = (void* (*)(void*))(void (*)(void))pause;

// Makes glibc take each of its signals in turn, while all calls are tallied.
FRAME void first_thread(void) {
  REPEAT(step, 50);
  REPEAT(later_step, 30);
  const pthread_t thread = start(kWithoutProbes);
  REPEAT(step, 50);
  CHECK(pthread_cancel(thread) == 0 && pthread_join(thread, NULL) == 0);
  REPEAT(later_step, 270);
}

FRAME void* worker(void* result) {
  work();
  EFFECT();
  return result;
}

FRAME void idle_parent(void) { CHECK(pthread_join(start(worker), NULL) == 0); }

FRAME void busy_parent(void) {
  const pthread_t thread = start(worker);
  REPEAT(later_step, 100);
  CHECK(pthread_join(thread, NULL) == 0);
}

// These four set a limit, under which main runs the other arguments.

FRAME void filtered(void) {
#define KILL_AT(call) \
  BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), KILL_AT(SYS_perf_event_open), KILL_AT(SYS_setresuid),
      KILL_AT(SYS_setresgid), KILL_AT(SYS_capset), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
  const struct sock_fprog filter = {sizeof rules / sizeof rules[0], rules};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

FRAME void no_queue(void) { CHECK(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, 0}) == 0); }

FRAME void old_kernel(void) { CHECK(personality(UNAME26) >= 0); }

FRAME void little_space(void) {
  CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){200 << 20, 200 << 20}) == 0);
}

FRAME void* waiting(void* result) {
  for (int i = 0; i < 100; i++) step();
  pause();
  return result;
}

FRAME void many_threads(void) {
  work();
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 1 << 17);
  for (int i = 0; i < 300; i++) {
    pthread_t thread;
    CHECK(pthread_create(&thread, &small, waiting, NULL) == 0 && usleep(100) == 0);
  }
}

// Has room for the kernel's frame and 1 KiB more, above a page that faults.
FRAME void small_stack(void) {
  char* pages = mmap(NULL, 1 << 18, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const stack_t own = {.ss_sp = pages + (1 << 16), .ss_size = sysconf(_SC_MINSIGSTKSZ) + 1024};
  CHECK(mprotect(own.ss_sp, 1 << 17, PROT_READ | PROT_WRITE) == 0 && sigaltstack(&own, NULL) == 0);
  work();
  stack_t found;
  CHECK(sigaltstack(NULL, &found) == 0 && found.ss_sp == own.ss_sp);
}

// Fails unless, within some seconds, every thread has this text in its status.
static void await_in_all_threads(int tasks, const char* text) {
  for (int tries = 0, lacking = 1; lacking != 0; tries++) {
    CHECK(tries < 500 && usleep(10000) == 0);
    lacking = 0;
    DIR* directory = fdopendir(openat(tasks, ".", O_RDONLY));
    for (struct dirent* entry; (entry = readdir(directory)) != NULL;) {
      char status[4096] = {0};
      snprintf(status, sizeof status, "%s/status", entry->d_name);
      const int file = openat(tasks, status, O_RDONLY);
      if (file < 0) continue;
      lacking += entry->d_name[0] != '.' && read(file, status, sizeof status - 1) > 0 &&
                 strstr(status, text) == NULL;
      close(file);
    }
    closedir(directory);
  }
}

FRAME void nap(void) { CHECK(usleep(200000) == 0); }

FRAME void drops_root(void) {
  const int tasks = open("/proc/self/task", O_RDONLY);
  CHECK(seteuid(1) == 0 && usleep(30000) == 0 && seteuid(0) == 0);
  CHECK(setgroups(0, NULL) == 0 && setgid(1) == 0 && setuid(1) == 0);
  CHECK(prctl(PR_SET_DUMPABLE, 1) == 0);
  await_in_all_threads(tasks, "\nUid:\t1\t1\t1\t1\nGid:\t1\t1\t1\t1\n");
  work();
  nap();
  await_in_all_threads(tasks, "\nCapPrm:\t0000000000000000\n");
}

FRAME void adds_filter(void) {
  filtered();
  await_in_all_threads(open("/proc/self/task", O_RDONLY), "\nNoNewPrivs:\t1\nSeccomp:\t2\n");
  work();
  nap();
  EFFECT();
}

FRAME void jailed(void) {
  const int tasks = open("/proc/self/task", O_RDONLY);
  CHECK(chroot(".") == 0 && setuid(1) == 0);
  await_in_all_threads(tasks, "\nUid:\t1\t1\t1\t1\n");
  work();
  syscall(SYS_exit, 7);
}

#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name()

int main(int argc, char** argv) {
  CHECK(argc > 1);
  SCENARIO(adds_filter);
  SCENARIO(alone);
  SCENARIO(busy_parent);
  SCENARIO(drops_root);
  SCENARIO(filtered);
  SCENARIO(first_thread);
  SCENARIO(idle_parent);
  SCENARIO(jailed);
  SCENARIO(little_space);
  SCENARIO(many_threads);
  SCENARIO(no_queue);
  SCENARIO(old_kernel);
  SCENARIO(small_stack);
  if (argc > 2) CHECK(execvp(argv[2], argv + 2) == 0);
  return 0;
}
