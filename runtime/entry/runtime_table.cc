// SPDX-License-Identifier: Apache-2.0
#include "runtime/entry/runtime_table.h"

#include "runtime/abi/mailbox.h"
#include "runtime/api/api.h"
#include "runtime/entry/interception.h"
#include "runtime/frontends/functions/instrument_functions.h"
#include "runtime/frontends/pass/pass.h"
#include "runtime/frontends/xray/xray.h"
#include "runtime/lifecycle/start_stop.h"

static_assert(callspan::abi::kNoteMailbox == 3);
CALLSPAN_NOTE(3, callspan_mailbox);

namespace callspan::runtime {
namespace {

constexpr const FrontEnd* kFrontEnds[] = {&kPass, &kInstrumentFunctions, &kXray};

void InitializeAndAttach(const abi::Attachment* attachment, char** environment) {
  InitializeRuntime(environment);
  Attach(attachment);
  InterceptNewModules();
}

int StartAndIntercept() {
  const int error = api::Start();
  InterceptNewModules();
  return error;
}

// Priority zero: after every destructor of the program.
[[gnu::used, gnu::section(".fini_array.00000")]] void (*finish_entry)() = Finish;

}  // namespace

const abi::Runtime kRuntimeTable = {abi::kProbeVersion,  InitializeAndAttach, Detach,
                                    api::Configure,      StartAndIntercept,   api::Stop,
                                    api::IsRecording,    api::Save,           api::Drop,
                                    api::BeginSpan,      api::EndSpan,        api::BeginTask,
                                    api::EnterTask,      api::LeaveTask,      api::EndTask,
                                    api::CurrentTask,    api::AddMarker,      api::LabelSession,
                                    api::VisitFunctions, AnnounceThread,      InterceptNewModules};

void InitializeRuntime(char** environment) {
  Initialize({kFrontEnds, sizeof(kFrontEnds) / sizeof(void*)}, environment);
}

}  // namespace callspan::runtime
