// SPDX-License-Identifier: Apache-2.0
// The program of the stored recordings.
#include <unistd.h>

#include <thread>

namespace shop {

volatile int sink;

[[gnu::noinline]] void Count(int items) {
  for (int i = 0; i < items; ++i) sink = i;
}

[[gnu::noinline]] void Descend(int levels) {
  if (levels > 0) Descend(levels - 1);
  sink = levels;
}

[[gnu::noinline]] void Refuse() { throw 1; }

[[gnu::noinline]] void Rest() { sink = usleep(20'000); }

[[gnu::noinline]] void Serve() {
  for (int i = 0; i < 100; ++i) Count(1000);
}

}  // namespace shop

int main() {
  std::thread(shop::Serve).join();
  shop::Descend(2);
  try {
    shop::Refuse();
  } catch (int) {
    shop::Rest();
  }
}
