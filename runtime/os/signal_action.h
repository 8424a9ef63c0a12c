// SPDX-License-Identifier: Apache-2.0
// Signal handlers and their stacks, set without libc, which refuses some signals and may be
// intercepted.
#ifndef CALLSPAN_RUNTIME_OS_SIGNAL_ACTION_H_
#define CALLSPAN_RUNTIME_OS_SIGNAL_ACTION_H_

#include <signal.h>
#include <stdint.h>

#include "runtime/os/exclusion.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {

using SignalHandler = void(int, siginfo_t*, void*);

// The kernel's struct sigaction. All zero is the default action.
struct SignalAction {
  SignalHandler* handler;
  unsigned long flags;
  void (*restorer)();
  uint64_t mask;
};

// The handler runs as if under a SignalBlock. `restorer` is null where the kernel has its own.
inline SignalAction ActionFor(SignalHandler* handler, unsigned long flags, void (*restorer)()) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  return {handler, flags | SA_SIGINFO | SA_RESTART | (restorer != nullptr ? kHasRestorer : 0),
          restorer, SignalBlock::kSignals};
}

inline SignalAction IgnoringAction() {
  return {reinterpret_cast<SignalHandler*>(reinterpret_cast<uintptr_t>(SIG_IGN)), 0, nullptr, 0};
}

// Returns the action before. With null it only asks.
inline SignalAction SwapSignalAction(int signal, const SignalAction* action) {
  SignalAction before = {};
  Syscall(SYS_rt_sigaction, signal, action, &before, sizeof(before.mask));
  return before;
}

// The calling thread's alternate stack.
inline stack_t CurrentSignalStack() {
  stack_t stack = {};
  Syscall(SYS_sigaltstack, nullptr, &stack);
  return stack;
}

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_OS_SIGNAL_ACTION_H_
