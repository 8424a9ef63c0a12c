// SPDX-License-Identifier: Apache-2.0
// A parcel is taken in on one thread, lies in a queue, and is delivered by another.
#include <callspan/callspan.h>
#include <pthread.h>
#include <unistd.h>

void take_in(void) { usleep(10000); }
void deliver(void) { usleep(10000); }

void* courier(void* parcel) {
  const callspan_task task = *(callspan_task*)parcel;
  callspan_task_enter(task);
  deliver();
  callspan_task_leave(task);
  callspan_task_end(task);
  return NULL;
}

int main(void) {
  callspan_task parcel = callspan_task_begin("parcel");
  callspan_task_enter(parcel);
  take_in();
  callspan_task_leave(parcel);
  usleep(100000);
  pthread_t thread;
  pthread_create(&thread, NULL, courier, &parcel);
  return pthread_join(thread, NULL);
}
