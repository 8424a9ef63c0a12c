// SPDX-License-Identifier: Apache-2.0
#include <sys/syscall.h>

#include "runtime/os/clone_thread.h"

namespace callspan::runtime {

long CloneThread(unsigned long flags, void* stack_end, void* thread_pointer, uint32_t* tid,
                 void (*run)()) {
  register long x8 asm("x8") = SYS_clone;
  register unsigned long x0 asm("x0") = flags;
  register void* x1 asm("x1") = stack_end;
  register uint32_t* x2 asm("x2") = tid;
  register void* x3 asm("x3") = thread_pointer;
  register uint32_t* x4 asm("x4") = tid;
  register void (*x5)() asm("x5") = run;
  asm volatile(
      "svc 0\n"
      "cbnz x0, 1f\n"
      "mov x29, 0\n"
      "blr x5\n"
      "mov x8, %[exit]\n"
      "mov x0, 0\n"
      "svc 0\n"
      "1:"
      : "+r"(x0)
      : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), [exit] "i"(SYS_exit)
      : "memory");
  return static_cast<long>(x0);
}

}  // namespace callspan::runtime
