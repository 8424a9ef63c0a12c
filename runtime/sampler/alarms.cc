// SPDX-License-Identifier: Apache-2.0
#include "runtime/sampler/alarms.h"

#include "runtime/os/syscalls.h"
#include "runtime/sampler/sample_clocks.h"
#include "runtime/sampler/sample_handler.h"

namespace callspan::runtime {

void Alarms::StartForThisThread() {
  constexpr uint64_t kPeriodNs = 20 * kNsPerMs;
  if (CpuTimersInterruptSleeps() || !alarms_.Reserve(state.arena)) return;
  const int tid = ThreadId();
  const int timer = StartCpuTimer(tid, InstallSampleHandler(), kPeriodNs, kPeriodNs);
  if (timer >= 0) alarms_.AppendReserved({tid, timer});
}

void Alarms::StopForThisThread() {
  const int tid = ThreadId();
  for (Alarm& alarm : alarms_) {
    if (alarm.tid != tid) continue;
    StopCpuTimer(alarm.timer);
    alarm = alarms_.end()[-1];
    return alarms_.Truncate(alarms_.size() - 1);
  }
}

void Alarms::StopAll() {
  for (const Alarm& alarm : alarms_) StopCpuTimer(alarm.timer);
  Forget();
}

}  // namespace callspan::runtime
