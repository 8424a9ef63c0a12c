// SPDX-License-Identifier: Apache-2.0
// The program of the stored recording that has tallies.
volatile int sink;

[[gnu::noinline]] void Hot(int value) { sink = value; }

int main() {
  for (int i = 0; i < 20'000'000; ++i) Hot(i);
}
