// SPDX-License-Identifier: Apache-2.0
// Has a little of all that an export can hold: threads, recursion, waits, spans, markers, labels.
#include <callspan/callspan.h>
#include <unistd.h>

#include <thread>

#define KEEP __attribute__((noinline))

volatile unsigned sink;

KEEP void Spin(int steps) {
  for (int i = 0; i < steps; ++i) sink = sink + 1;
}

KEEP void Descend(int depth) {
  if (depth > 0) Descend(depth - 1);
  Spin(100'000);
}

KEEP void Nap() { usleep(20'000); }

KEEP void Serve() {
  callspan_label_session("GET /\"index\"");
  for (int i = 0; i < 100; ++i) {
    const callspan_span span = callspan_span_begin("=odd<\"a\";b>");
    Descend(5);
    callspan_span_end(span);
  }
  callspan_marker("half way");
  Nap();
}

int main() {
  std::thread other(Serve);
  Serve();
  other.join();
}
