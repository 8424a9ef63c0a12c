// SPDX-License-Identifier: Apache-2.0
// CPU timers that take no sample, but make a busy thread call Callbacks::poll now and then.
#ifndef CALLSPAN_RUNTIME_SAMPLER_ALARMS_H_
#define CALLSPAN_RUNTIME_SAMPLER_ALARMS_H_

#include "runtime/process/process_state.h"

namespace callspan::runtime {

class Alarms {
 public:
  // Does nothing on a kernel whose timers could interrupt a sleep.
  void StartForThisThread() CALLSPAN_LOCKED;
  void StopForThisThread() CALLSPAN_LOCKED;
  void StopAll() CALLSPAN_LOCKED;
  // For a forked child, which inherits no timer.
  void Forget() CALLSPAN_LOCKED { alarms_.Truncate(0); }

 private:
  struct Alarm {
    int tid;
    int timer;
  };

  ArenaVector<Alarm> alarms_ CALLSPAN_GUARDED;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_SAMPLER_ALARMS_H_
