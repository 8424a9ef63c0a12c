// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/attached_modules.h"

#include <sys/mman.h>

#include "runtime/callers/quick_walk.h"
#include "runtime/core/recording.h"
#include "runtime/functions/selection.h"
#include "runtime/lifecycle/mailbox.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

FrontEnds front_ends;
bool enabled = false;
bool tallies_allowed = true;

// Sample mode uses only the plugins' probes, to learn of new threads. A visit uses only those
// that can be switched off again, and so does a process that waits for one.
bool IsUsed(const FrontEnd& front_end) {
  return (state.timed && mailbox.state == abi::MailboxState::kOwnRecording) ||
         front_end.kind == format::FrontEnd::kPass;
}

void Update(const Module& module) {
  for (size_t i = 0; i < front_ends.count; ++i) {
    const FrontEnd& front_end = *front_ends.list[i];
    if (front_end.update != nullptr && IsUsed(front_end))
      front_end.update(module, tallies_allowed && IsRecording());
  }
}

void Enable(Module& module) CALLSPAN_LOCKED {
  const abi::Attachment& attachment = *module.attachment;
  Syscall(SYS_madvise, attachment.live_page, attachment.live_page_size, MADV_WIPEONFORK);
  Update(module);
  for (size_t i = 0; i < front_ends.count; ++i) {
    if (IsUsed(*front_ends.list[i])) front_ends.list[i]->enable(module);
  }
}

template <typename Visit>
void ForEachAttached(Visit visit) CALLSPAN_LOCKED {
  // By index, since a visit may add modules.
  for (size_t i = 0; i < AllModules().size(); ++i) {
    if (AllModules()[i]->attachment != nullptr) visit(*AllModules()[i]);
  }
}

}  // namespace

void SetFrontEnds(const FrontEnds& given) { front_ends = given; }

void MeasureFrontEnds() {
  if (!state.timed) return;
  for (size_t i = 0; i < front_ends.count; ++i) {
    const FrontEnd& front_end = *front_ends.list[i];
    if (front_end.measure_costs != nullptr && IsUsed(front_end))
      CostsOf(front_end.kind) = front_end.measure_costs();
  }
  CostsOf(format::FrontEnd::kOther) = CostsOf(format::FrontEnd::kPass);
  if (state.options.libcalls.is_set())
    CostsOf(format::FrontEnd::kLibrary) = CostsOf(format::FrontEnd::kPass);
}

void AddModule(const abi::Attachment* attachment) {
  Module* module = AttachModule(*attachment);
  if (module == nullptr || state.phase == Phase::kFailed) return;
  if (enabled) {
    Enable(*module);
    recording().selector_warnings.Update();
  } else {
    // A knock needs the hooks.
    Update(*module);
  }
  ListRecords(*module);
}

void RemoveModule(const abi::Attachment* attachment) {
  ForEachAttached([&](Module& module) {
    AssumeLocked();
    if (module.attachment != attachment) return;
    UnlistRecords(module);
    ForgetQuickSteps(module);
    module.attachment = nullptr;
  });
}

void EnableModules() {
  enabled = true;
  if (state.was_visited) SelectAgain(recording().records);
  ForEachAttached(Enable);
  recording().selector_warnings.Update();
}

void DisableModules() {
  UpdateModules();
  enabled = false;
  CloseGates();
  ForEachAttached([](const Module& module) {
    for (size_t i = 0; i < front_ends.count; ++i) {
      if (front_ends.list[i]->disable != nullptr) front_ends.list[i]->disable(module);
    }
  });
}

void UpdateModules() {
  if (enabled) ForEachAttached(Update);
}

void AllowTallies(bool allowed) {
  if (tallies_allowed == allowed) return;
  tallies_allowed = allowed;
  UpdateModules();
}

void ClearLivePages() {
  ForEachAttached([](const Module& module) { module.attachment->live_page->tallies_offset = 0; });
}

}  // namespace callspan::runtime
