// SPDX-License-Identifier: Apache-2.0
// An order waits for a lock that is held across restock; then a thread waits on a condition.
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t shelf_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t delivered = PTHREAD_COND_INITIALIZER;

void* serve(void* nothing) {
  pthread_mutex_lock(&shelf_lock);
  pthread_mutex_unlock(&shelf_lock);
  return nothing;
}

// In glibc, 2 is the state of a mutex that has a waiter.
void restock(void) {
  while (__atomic_load_n(&shelf_lock.__data.__lock, __ATOMIC_RELAXED) != 2) usleep(1000);
  usleep(50000);
}

void stock(pthread_t* clerk) {
  pthread_mutex_lock(&shelf_lock);
  pthread_create(clerk, NULL, serve, NULL);
  restock();
  pthread_mutex_unlock(&shelf_lock);
}

int main(void) {
  pthread_t clerk;
  stock(&clerk);
  pthread_join(clerk, NULL);
  pthread_mutex_lock(&log_lock);
  pthread_cond_timedwait(&delivered, &log_lock, &(struct timespec){1, 0});
  pthread_mutex_unlock(&log_lock);
  return 0;
}
