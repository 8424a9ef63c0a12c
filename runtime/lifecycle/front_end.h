// SPDX-License-Identifier: Apache-2.0
// What the runtime asks of each way of getting probes into a program. All is called under an
// Exclusive.
#ifndef CALLSPAN_RUNTIME_LIFECYCLE_FRONT_END_H_
#define CALLSPAN_RUNTIME_LIFECYCLE_FRONT_END_H_

#include <stddef.h>

#include "runtime/format/process.h"
#include "runtime/modules/module_list.h"
#include "runtime/overhead/probe_cost.h"

namespace callspan::runtime {

struct FrontEnd {
  format::FrontEnd kind;

  // Switches on the selected functions of a loaded module, once for each time that it is loaded.
  // Never called inside a hook.
  void (*enable)(Module& module);
  // The recording started, paused or failed, or the process forked. May be null, and may be called
  // inside a hook. `may_tally` is whether probes may count without calling a hook.
  void (*update)(const Module& module, bool may_tally);

  // Runs before any probe is on. May be null.
  CallCosts (*measure_costs)();

  // Closes what `enable` has opened beside the functions' gates. Only for those that visits use.
  void (*disable)(const Module& module) = nullptr;
};

struct FrontEnds {
  const FrontEnd* const* list;
  size_t count;
};

}  // namespace callspan::runtime

#endif  // CALLSPAN_RUNTIME_LIFECYCLE_FRONT_END_H_
