// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/bus_errors.h"

#include "runtime/file/recording_file.h"
#include "runtime/os/signal_action.h"
#include "runtime/unwind/machine.h"

namespace callspan::runtime {
namespace {

void OnBusError(int signal, siginfo_t* info, void* /*context*/) {
  if (info->si_code == BUS_ADRERR) {
    if (RecordingFile* file = RecordingFile::MappedAt(reinterpret_cast<uintptr_t>(info->si_addr))) {
      const MutexLock lock(live.mutex);
      if (file->Abandon()) return;
    }
  }
  // It arrives again on return, with the details that a core dump would have had. A program that
  // has put this handler back with signal() gets no details from the kernel.
  const SignalAction usual = {};
  if ((SwapSignalAction(signal, &usual).flags & SA_SIGINFO) == 0 ||
      Failed(Syscall(SYS_rt_tgsigqueueinfo, ProcessId(), ThreadId(), signal, info))) {
    Syscall(SYS_tgkill, ProcessId(), ThreadId(), signal);
  }
}

}  // namespace

void CatchBusErrors() {
  if (SwapSignalAction(SIGBUS, nullptr).handler != nullptr) return;
  // Not on the alternate stack: a sample that has left it for a side stack still has frames there.
  const SignalAction ours = ActionFor(OnBusError, 0, SignalReturnCode());
  SwapSignalAction(SIGBUS, &ours);
}

void ReleaseBusErrors() {
  const SignalAction usual = {};
  if (SwapSignalAction(SIGBUS, nullptr).handler == OnBusError) SwapSignalAction(SIGBUS, &usual);
}

}  // namespace callspan::runtime
