// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/sample_signal.h"

#include <signal.h>

#include "runtime/os/signal_action.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

// Like the signals' actions, these belong to the process and outlast a recording.
constinit SampleHandler* sample_handler = nullptr;
constinit SignalAction displaced_actions[2] = {};

SignalAction& DisplacedAction(int signal) { return displaced_actions[signal - kCancelSignal]; }

void OnSignal(int signal, siginfo_t* info, void* context) {
  switch (info->si_code) {
    case SI_TIMER:
      return sample_handler(SignalSource::kCpuTimer, context);
    case POLL_IN:
      return sample_handler(SignalSource::kTaskClock, context);
    case POLL_HUP:
      return sample_handler(SignalSource::kSpentTaskClock, context);
    default:
      if (const SignalAction& action = DisplacedAction(signal);
          (LoadShared(action.flags) & SA_SIGINFO) != 0)
        action.handler(signal, info, context);
  }
}

void KeepDisplaced(int signal, const SignalAction& found) {
  if (found.handler == OnSignal) return;
  SignalAction& kept = DisplacedAction(signal);
  kept.handler = found.handler;
  kept.restorer = found.restorer;
  kept.mask = found.mask;
  Publish(kept.flags, found.flags);
}

// Another thread may install glibc's handler at any moment, which must then stay.
bool ReplaceAction(int signal, SignalHandler* expected, const SignalAction& action) {
  const SignalAction found = SwapSignalAction(signal, &action);
  if (found.handler != expected) SwapSignalAction(signal, &found);
  return found.handler == expected;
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

void ReleaseSampleSignals() {
  if (live.cpu_timers != 0) return;
  for (int signal = kCancelSignal; signal <= kSetIdSignal; ++signal) {
    if (SwapSignalAction(signal, nullptr).handler != OnSignal) continue;
    const SignalAction& displaced = DisplacedAction(signal);
    if (displaced.handler != nullptr) {
      ReplaceAction(signal, OnSignal, displaced);
    } else if (ReplaceAction(signal, OnSignal, IgnoringAction())) {
      // That has discarded any sample that was pending, which the default action would make fatal.
      ReplaceAction(signal, IgnoringAction().handler, displaced);
    }
  }
}

}  // namespace callspan::runtime
