// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_signal.h"

#include <signal.h>

#include "runtime/os/syscalls.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

using Action = void(int, siginfo_t*, void*);

// The kernel's struct sigaction.
struct KernelAction {
  Action* action;
  unsigned long flags;
  SignalReturn* restorer;
  uint64_t mask;
};

// Like the signals' actions, these belong to the process and outlast a recording.
constinit SampleHandler* sample_handler = nullptr;
constinit Action* displaced_actions[2] = {};

Action*& DisplacedAction(int signal) { return displaced_actions[signal - kCancelSignal]; }

void OnSignal(int signal, siginfo_t* info, void* context) {
  switch (info->si_code) {
    case SI_TIMER:
      return sample_handler(SignalSource::kCpuTimer, context);
    case POLL_IN:
      return sample_handler(SignalSource::kTaskClock, context);
    case POLL_HUP:
      return sample_handler(SignalSource::kSpentTaskClock, context);
    default:
      if (Action* action = LoadShared(DisplacedAction(signal))) action(signal, info, context);
  }
}

void KeepDisplaced(int signal, const KernelAction& found) {
  if (found.action != OnSignal && (found.flags & SA_SIGINFO) != 0) {
    Publish(DisplacedAction(signal), found.action);
  }
}

}  // namespace

int ClaimSampleSignal(SampleHandler* handler) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  const int signal = SampleSignal();
  KernelAction found = {};
  Syscall(SYS_rt_sigaction, signal, nullptr, &found, sizeof(found.mask));
  if (found.action == OnSignal) return signal;
  Publish(sample_handler, handler);
  KeepDisplaced(signal, found);
  KernelAction ours = {OnSignal, SA_SIGINFO | SA_RESTART | SA_ONSTACK, SignalReturnCode(),
                       ~uint64_t{0}};
  if (ours.restorer != nullptr) ours.flags |= kHasRestorer;
  Syscall(SYS_rt_sigaction, signal, &ours, &found, sizeof(found.mask));
  KeepDisplaced(signal, found);
  return signal;
}

}  // namespace callspan::runtime
