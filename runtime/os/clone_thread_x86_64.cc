// SPDX-License-Identifier: Apache-2.0
#include <sys/syscall.h>

#include "runtime/os/clone_thread.h"

namespace callspan::runtime {

long CloneThread(unsigned long flags, void* stack_end, void* thread_pointer, uint32_t* tid,
                 void (*run)()) {
  long result = SYS_clone;
  register uint32_t* r10 asm("r10") = tid;
  register void* r8 asm("r8") = thread_pointer;
  register void (*r9)() asm("r9") = run;
  asm volatile(
      "syscall\n"
      "testq %%rax, %%rax\n"
      "jnz 1f\n"
      "xorl %%ebp, %%ebp\n"
      "call *%%r9\n"
      "movl %[exit], %%eax\n"
      "xorl %%edi, %%edi\n"
      "syscall\n"
      "1:"
      : "+a"(result)
      : "D"(flags), "S"(stack_end), "d"(tid), "r"(r10), "r"(r8), "r"(r9), [exit] "i"(SYS_exit)
      : "rcx", "r11", "memory", "cc");
  return result;
}

}  // namespace callspan::runtime
