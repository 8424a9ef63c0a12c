// SPDX-License-Identifier: Apache-2.0
// Two threads serve orders; one order stalls.
// usage: shop [ITEMS_PER_ORDER [WORK_PER_ITEM [DEPTH]]]
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { kOrders = 200, kStalledOrder = 120, kStallMicroseconds = 400000 };

static int items = 3;
static int work = 3000;
static int stalled_depth = 4;
static volatile unsigned sink;

// Markup in a name must stay text.
void hostile(void) __asm__("</script><img src=x onerror=alert(1)><!--");
void hostile(void) {
  sink++;  // </script><script>alert(2)</script>
}

void price_item(void) {
  for (int i = 0; i < work; i++) sink = sink * 31 + 7;
}

void odd(int n);

void even(int n) {
  price_item();
  if (n > 0) odd(n - 1);
}

void odd(int n) {
  if (n > 0) even(n - 1);
}

void restock(void) { usleep(kStallMicroseconds); }

void serve(int order) {
  for (int i = 0; i < items; i++) price_item();
  even(order == kStalledOrder ? stalled_depth : 4);
  hostile();
  if (order == kStalledOrder) restock();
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
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, clerk, threads);
  pthread_create(&threads[1], NULL, clerk, NULL);
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
  return 0;
}
