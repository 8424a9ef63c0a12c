// SPDX-License-Identifier: Apache-2.0
// Two threads serve orders; one order stalls.
// usage: shop [ITEMS_PER_ORDER [WORK_PER_ITEM [DEPTH [die]]]]
#define _GNU_SOURCE
#include <callspan/callspan.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { kOrders = 200, kStalledOrder = kOrders - 1 };

static int items = 3;
static int work = 3000;
static int stalled_depth = 4;
static int dies;
static volatile unsigned sink;
static struct timespec opened;
static pthread_t other_clerk;

// Markup in a name must stay text.
void hostile(void) __asm__("</script><img src=x onerror=alert(1)><!--");
void hostile(void) {
  sink++;  // </script><script>alert(2)</script>
}

void price_item(void) {
  for (int i = 0; i < work; i++) sink = sink * 31 + 7;
  free(malloc(100));
}

void odd(int n);

void even(int n) {
  price_item();
  if (n > 0) odd(n - 1);
}

void odd(int n) {
  if (n > 0) even(n - 1);
}

// Outlasts all other work twice over, so its order is the slowest on a loaded machine too.
void restock(void) {
  pthread_join(other_clerk, NULL);
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  const long us = (now.tv_sec - opened.tv_sec) * 1000000 + (now.tv_nsec - opened.tv_nsec) / 1000;
  usleep(100000 + 2 * us);
  if (dies) raise(SIGKILL);
}

void serve(int order) {
  char label[32];
  snprintf(label, sizeof label, "GET /orders/%d", order);
  callspan_label_session(label);
  for (int i = 0; i < items; i++) price_item();
  even(order == kStalledOrder ? stalled_depth : 4);
  hostile();
  if (order != kStalledOrder) return;
  callspan_marker("out of stock until the next delivery");
  restock();
  callspan_marker("delivered");
}

void* clerk(void* first) {
  pthread_setname_np(pthread_self(), first ? "clerk" : "</script><b>");
  for (int i = 0; i < kOrders; i++) serve(first ? i : kOrders + i);
  return NULL;
}

int main(int argc, char** argv) {
  if (argc > 1) items = atoi(argv[1]);
  if (argc > 2) work = atoi(argv[2]);
  if (argc > 3) stalled_depth = atoi(argv[3]);
  dies = argc > 4;
  clock_gettime(CLOCK_MONOTONIC, &opened);
  pthread_t first_clerk;
  pthread_create(&other_clerk, NULL, clerk, NULL);
  pthread_create(&first_clerk, NULL, clerk, &first_clerk);
  pthread_join(first_clerk, NULL);
  return 0;
}
