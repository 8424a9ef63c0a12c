// SPDX-License-Identifier: Apache-2.0
// Has a process with probes record itself for a while.
#ifndef CALLSPAN_TOOLS_ATTACH_VISIT_H_
#define CALLSPAN_TOOLS_ATTACH_VISIT_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/attach/plan.h"
#include "tools/attach/remote_mailbox.h"
#include "tools/attach/stop_signals.h"
#include "tools/run/run_output.h"
#include "tools/run/run_results.h"

namespace callspan::attach {

// The settings are this process's variables. Returns the file that the process has written, which
// an idle process may still hold.
absl::StatusOr<std::string> Visit(const Target& target, RemoteMailbox& mailbox, const Plan& plan,
                                  const RunOutput& output, StopSignals& stop, SayFunction say);

}  // namespace callspan::attach

#endif  // CALLSPAN_TOOLS_ATTACH_VISIT_H_
