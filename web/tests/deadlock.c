// SPDX-License-Identifier: Apache-2.0
// Two threads each wait for the other's lock, and the program is then killed.
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_barrier_t both_hold_one;

void* transfer(void* first) {
  pthread_mutex_lock(first);
  pthread_barrier_wait(&both_hold_one);
  pthread_mutex_lock(first == locks ? locks + 1 : locks);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_barrier_init(&both_hold_one, NULL, 2);
  for (int i = 0; i < 2; i++) pthread_create(&thread, NULL, transfer, locks + i);
  // In glibc, 2 is the state of a mutex that has a waiter.
  for (int i = 0; i < 2; i++)
    while (__atomic_load_n(&locks[i].__data.__lock, __ATOMIC_RELAXED) != 2) usleep(1000);
  return raise(SIGKILL);
}
