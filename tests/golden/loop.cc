// SPDX-License-Identifier: Apache-2.0
// The program of the stored recording whose packed timeline has two-bit codes.
volatile int sink;

[[gnu::noinline]] void Step(int value) { sink = value; }

int main() {
  for (int i = 0; i < 500; ++i) Step(i);
}
