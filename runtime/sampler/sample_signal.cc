// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_signal.h"

#include <signal.h>

#include "runtime/os/signal_action.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

// Like the signals' actions, these belong to the process and outlast a recording.
constinit SampleHandler* sample_handler = nullptr;
constinit SignalHandler* displaced_actions[2] = {};

SignalHandler*& DisplacedAction(int signal) { return displaced_actions[signal - kCancelSignal]; }

void OnSignal(int signal, siginfo_t* info, void* context) {
  switch (info->si_code) {
    case SI_TIMER:
      return sample_handler(SignalSource::kCpuTimer, context);
    case POLL_IN:
      return sample_handler(SignalSource::kTaskClock, context);
    case POLL_HUP:
      return sample_handler(SignalSource::kSpentTaskClock, context);
    default:
      if (SignalHandler* action = LoadShared(DisplacedAction(signal)))
        action(signal, info, context);
  }
}

void KeepDisplaced(int signal, const SignalAction& found) {
  if (found.handler != OnSignal && (found.flags & SA_SIGINFO) != 0) {
    Publish(DisplacedAction(signal), found.handler);
  }
}

}  // namespace

int ClaimSampleSignal(SampleHandler* handler) {
  const int signal = SampleSignal();
  const SignalAction found = SwapSignalAction(signal, nullptr);
  if (found.handler == OnSignal) return signal;
  Publish(sample_handler, handler);
  KeepDisplaced(signal, found);
  const SignalAction ours = ActionFor(OnSignal, SA_ONSTACK, SignalReturnCode());
  KeepDisplaced(signal, SwapSignalAction(signal, &ours));
  return signal;
}

}  // namespace callspan::runtime
