// SPDX-License-Identifier: Apache-2.0
#include "runtime/entry/interception.h"

#include <limits.h>

#include "runtime/callers/quick_walk.h"
#include "runtime/core/recording.h"
#include "runtime/imports/loader_watch.h"
#include "runtime/imports/rebinding.h"
#include "runtime/lifecycle/start_stop.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"

namespace callspan::runtime {
namespace {

void WarnOfFailure(const char* module, long error) {
  AssumeLocked();
  static TextBuffer<PATH_MAX> message;
  message.Add("some library calls of ").Add(module).Add(" are not recorded: ");
  message.Add(ErrorText(error));
  message.Add(". The system must let the process write code, as SELinux or systemd's ");
  message.Add("MemoryDenyWriteExecute may not");
  if (HasRecording()) recording().records.Warn("imports_not_rebound", message.c_str());
}

void BeforeDlclose() {
  const Exclusive exclusive;
  BeginUnloading();
}

void AfterDlclose() {
  const Exclusive exclusive;
  EndUnloading();
}

// Each feature registers its replacements here.
void Register() CALLSPAN_LOCKED {
  OnRebindingFailure(WarnOfFailure);
  WatchLoader(BeforeDlclose, AfterDlclose);
  EndUnloading();
}

}  // namespace

void InterceptNewModules() {
  if (!state.options.RebindsImports()) return;
  {
    static bool registered = false;
    const Exclusive exclusive;
    if (!registered && HasRecording()) {
      registered = true;
      Register();
    } else if (registered) {
      // The new module may lie where the C library has unloaded one by itself.
      BeforeDlclose();
      AfterDlclose();
    }
  }
  RebindImports();
}

}  // namespace callspan::runtime
