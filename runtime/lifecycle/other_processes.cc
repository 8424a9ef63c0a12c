// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/other_processes.h"

#include <signal.h>
#include <sys/resource.h>

#include "runtime/core/recording.h"
#include "runtime/file/run_link.h"
#include "runtime/os/proc_files.h"
#include "runtime/os/signal_action.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

// The kernel then keeps no account of children that have ended.
bool DiscardsChildren() {
  const SignalAction action = SwapSignalAction(SIGCHLD, nullptr);
  return action.handler == IgnoringAction().handler || (action.flags & SA_NOCLDWAIT) != 0;
}

bool HasCollectedChildren() {
  rusage usage = {};
  Syscall(SYS_getrusage, RUSAGE_CHILDREN, &usage);
  return usage.ru_maxrss != 0 || usage.ru_minflt != 0;
}

// Reads /proc rather than calling waitid, for which the seccomp filter of a program that has no
// children may kill the process.
long BytesOfChildList(int tid) {
  char text[8];
  return ReadThreadFile(tid, "children", text, sizeof(text));
}

bool MayHaveChildren() CALLSPAN_LOCKED {
  for (const Thread* thread : recording().threads.all()) {
    if (thread->tid != 0 && BytesOfChildList(thread->tid) > 0) return true;
  }
  return BytesOfChildList(state.pid) != 0;
}

}  // namespace

bool IsSurelyAlone() {
  return (recording().file.process().flags & format::kForked) == 0 &&
         (!RecordsForRun() || IsChildOfRun()) && !DiscardsChildren() && !HasCollectedChildren() &&
         !MayHaveChildren();
}

}  // namespace callspan::runtime
