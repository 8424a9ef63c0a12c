// SPDX-License-Identifier: Apache-2.0
#include "runtime/entry/interception.h"

#include <limits.h>

#include "runtime/allocations/allocator_hooks.h"
#include "runtime/callers/quick_walk.h"
#include "runtime/core/recording.h"
#include "runtime/entry/thread_tasks.h"
#include "runtime/imports/loader_watch.h"
#include "runtime/imports/rebinding.h"
#include "runtime/libcalls/library_calls.h"
#include "runtime/libcalls/return_sites.h"
#include "runtime/lifecycle/mailbox.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/locks/lock_functions.h"
#include "runtime/modules/module_list.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

void WarnOfFailure(const LinkedModule& module, long error) CALLSPAN_LOCKED {
  static TextBuffer<PATH_MAX> message;
  if (message.size() != 0) return;
  message.Add("some library calls of ")
      .Add(module.is_program() ? "the program" : module.name)
      .Add(" are not recorded: ");
  message.Add(ErrorText(error));
  message.Add(". The system must let the process write code, as SELinux or systemd's ");
  message.Add("MemoryDenyWriteExecute may not");
  recording().records.Warn("imports_not_rebound", message.c_str());
}

void OnRebound(const LinkedModule& module, long error) {
  AssumeLocked();
  if (!HasRecording()) return;
  if (error != 0) WarnOfFailure(module, error);
  recording().selector_warnings.Update();
}

void BeforeDlclose() {
  const Exclusive exclusive;
  BeginUnloading();
}

void AfterDlclose() {
  const Exclusive exclusive;
  ForgetCallersInLibraries();
  EndUnloading();
}

void WarnIfStatic() CALLSPAN_LOCKED {
  if (FindSegment(ProgramHeaders(), PT_INTERP) != nullptr) return;
  recording().records.Warn("imports_not_rebound",
                           "the program is linked statically, so its library calls, locks and "
                           "allocations cannot be recorded. Link it without -static");
}

// Rebinding cannot be undone, so `callspan attach` does without it.
bool FollowsThreads() { return HasSessions() && mailbox.state == abi::MailboxState::kOwnRecording; }

// Each feature registers its replacements here.
void Register() CALLSPAN_LOCKED {
  if (FollowsThreads()) FollowNewThreads();
  if (!state.options.RebindsImports()) return;
  WarnIfStatic();
  if (state.options.libcalls.is_set()) InterceptLibraryCalls();
  ReportRebinding(OnRebound);
  WatchLoader(BeforeDlclose, AfterDlclose);
  EndUnloading();
  if (state.options.locks) ReplaceLockFunctions();
}

}  // namespace

void InterceptNewModules() {
  if (!state.options.RebindsImports() && !FollowsThreads()) return;
  bool is_first = false;
  {
    static bool registered = false;
    const Exclusive exclusive;
    if (!registered && HasRecording()) {
      registered = is_first = true;
      Register();
    } else if (registered && state.options.RebindsImports()) {
      // The new module may lie where the C library has unloaded one by itself.
      BeforeDlclose();
      AfterDlclose();
    }
  }
  const bool begins_allocations = is_first && state.options.allocations;
  if (begins_allocations) LinkedModules::With(ReplaceAllocators);
  RebindImports();
  if (begins_allocations) LinkedModules::With(DivertLoaderAllocations);
}

}  // namespace callspan::runtime
