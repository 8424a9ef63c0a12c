// SPDX-License-Identifier: Apache-2.0
// Interrupts the code between start_stepping and stop_stepping at a chosen instruction.
#ifndef CALLSPAN_TESTS_PROGRAMS_SUPPORT_SINGLE_STEP_H_
#define CALLSPAN_TESTS_PROGRAMS_SUPPORT_SINGLE_STEP_H_

#include <signal.h>
#include <ucontext.h>

#include "hazard.h"

enum { kTrapFlag = 0x100, kMaxSteps = 400 };

static void (*volatile interruption)(void);
static volatile long steps_left;
static volatile unsigned long start_ticks;

UNTRACED static void on_step(int signal, siginfo_t* info, void* context) {
  greg_t* registers = ((ucontext_t*)context)->uc_mcontext.gregs;
  const unsigned char* next = (const unsigned char*)registers[REG_RIP];
  // Stepping is so slow that the probes would always take their path for long gaps: stop rdtsc.
  if (next[0] == 0x0f && next[1] == 0x31) {
    registers[REG_RAX] = start_ticks & 0xffffffff;
    registers[REG_RDX] = start_ticks >> 32;
    registers[REG_RIP] += 2;
  }
  // A system call may block signals, and a blocked trap kills.
  const int at_system_call = next[0] == 0x0f && next[1] == 0x05;
  if (steps_left >= 0 && --steps_left > 0 && !at_system_call) return;
  registers[REG_EFL] &= ~kTrapFlag;
  if (steps_left >= 0) interruption();
}

UNTRACED static void start_stepping(void (*function)(void), long steps) {
  const struct sigaction action = {.sa_sigaction = on_step, .sa_flags = SA_SIGINFO};
  CHECK(sigaction(SIGTRAP, &action, NULL) == 0);
  interruption = function;
  steps_left = steps;
  start_ticks = __builtin_ia32_rdtsc();
  __asm__ volatile("pushfq; orq %0, (%%rsp); popfq" : : "i"(kTrapFlag) : "memory", "cc");
}

// Whether the code ended before the chosen instruction.
UNTRACED static int stop_stepping(void) {
  return __atomic_exchange_n(&steps_left, -1, __ATOMIC_RELAXED) > 1;
}

#endif  // CALLSPAN_TESTS_PROGRAMS_SUPPORT_SINGLE_STEP_H_
