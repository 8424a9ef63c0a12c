// SPDX-License-Identifier: Apache-2.0
#include "runtime/unwind/stack_walk.h"

#include <alloca.h>
#include <execinfo.h>
#include <gtest/gtest.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include <atomic>
#include <cstdlib>
#include <random>
#include <vector>

#include "runtime/os/exclusion.h"

namespace callspan::runtime {
namespace {

StackWalk walk;
void* reference[64];
int reference_size = 0;

void WalkFrom(void* context) {
  const SignalBlock block;
  walk.WalkInterrupted(context, StackWalk::kMaxFrames);
}

void Handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action = {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO;
  sigaction(signal, &action, nullptr);
}

void WalkHere() {
  Handle(SIGUSR1, [](int, siginfo_t*, void* context) {
    WalkFrom(context);
    reference_size = backtrace(reference, 64);
  });
  raise(SIGUSR1);
}

// glibc's backtrace also has the handler, and the code that returns from each signal.
void ExpectSameAsGlibc(int outer_signal_frames) {
  EXPECT_TRUE(walk.complete());
  int first = -1;
  int next = 0;
  for (uint32_t i = 0; i < walk.size(); ++i, ++next) {
    const uintptr_t address = walk.frames()[i].address;
    while (next < reference_size && reinterpret_cast<uintptr_t>(reference[next]) - address > 1) {
      ++next;
    }
    ASSERT_LT(next, reference_size) << "frame " << i;
    if (i == 0) first = next;
  }
  EXPECT_EQ(walk.size() + outer_signal_frames, reference_size - first);
}

[[gnu::noinline]] void Recurse(int depth) {
  alignas(64) volatile char aligned[64];
  aligned[0] = 0;
  *static_cast<volatile char*>(alloca(depth % 7 * 16 + 1)) = 0;
  depth == 0 ? WalkHere() : Recurse(depth - 1);
  aligned[1] = aligned[0];
}

TEST(StackWalkTest, FollowsRealignedAndVariableFrames) {
  Recurse(5);
  ExpectSameAsGlibc(0);
}

TEST(StackWalkTest, PassesThroughSignalFrames) {
  Handle(SIGUSR2, [](int, siginfo_t*, void*) { Recurse(1); });
  raise(SIGUSR2);
  ExpectSameAsGlibc(1);
}

TEST(StackWalkTest, CutsOffDeepStacks) {
  Recurse(2000);
  EXPECT_EQ(walk.size(), StackWalk::kMaxFrames);
  EXPECT_FALSE(walk.complete());
}

TEST(StackWalkTest, EndsAtTheStartOfAFiber) {
  std::vector<char> stack(1 << 17);
  ucontext_t caller;
  ucontext_t fiber;
  getcontext(&fiber);
  fiber.uc_stack = {stack.data(), 0, stack.size()};
  fiber.uc_link = &caller;
  makecontext(&fiber, WalkHere, 0);
  swapcontext(&caller, &fiber);
  EXPECT_TRUE(walk.complete());
  EXPECT_LT(walk.size(), 8);
}

// Covers prologues, epilogues, the PLT, the vDSO and libc's assembly code.
TEST(StackWalkTest, WorksFromAnyInstruction) {
  constexpr int kWalks = 2000;
  static std::atomic<int> walks;
  static std::atomic<int> incomplete;
  Handle(SIGALRM, [](int, siginfo_t*, void* context) {
    WalkFrom(context);
    incomplete += walk.complete() ? 0 : 1;
    // Here, since on a slow machine the loop may never get its turn.
    const itimerval never = {};
    if (++walks == kWalks) setitimer(ITIMER_REAL, &never, nullptr);
  });
  const itimerval often = {{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &often, nullptr);
  for (char text[64]; walks < kWalks;) {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    snprintf(text, sizeof(text), "%ld", now.tv_nsec);
    void* volatile block = malloc(now.tv_nsec % 4096);
    free(block);
  }
  EXPECT_LE(incomplete, walks / 100);
}

TEST(StackWalkTest, SurvivesStacksOfGarbage) {
  constexpr size_t kBytes = 1 << 16;
  constexpr size_t kWords = kBytes / sizeof(uintptr_t);
  auto* stack = static_cast<uintptr_t*>(
      mmap(nullptr, 2 * kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(mprotect(stack + kWords, kBytes, PROT_NONE), 0);
  std::mt19937_64 random(1);
  const auto code = [&] { return reinterpret_cast<uintptr_t>(&qsort) + random() % (1 << 20); };
  const auto place = [&] { return reinterpret_cast<uintptr_t>(stack + random() % (2 * kWords)); };
  for (size_t i = 0; i < kWords; ++i) {
    stack[i] = random() % 4 == 0 ? place() : random() % 8 == 0 ? random() : code();
  }
  const SignalBlock block;
  uint32_t deepest = 0;
  for (int i = 0; i < 3000; ++i) {
    walk.WalkBlocked(code(), place(), StackWalk::kMaxFrames);
    deepest = std::max(deepest, walk.size());
  }
  EXPECT_GT(deepest, 5);
  munmap(stack, 2 * kBytes);
}

}  // namespace
}  // namespace callspan::runtime
