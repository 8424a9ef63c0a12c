// SPDX-License-Identifier: Apache-2.0
#include "runtime/lifecycle/modules.h"

#include <sys/mman.h>

#include "runtime/core/process_state.h"
#include "runtime/core/selection.h"
#include "runtime/os/syscalls.h"

namespace callspan::runtime {
namespace {

struct Loaded {
  const abi::Attachment* attachment;
  Module* module;  // Null until it is enabled.
};

ArenaVector<Loaded> loaded;
FrontEnds front_ends;
bool enabled = false;
bool inline_steps_allowed = true;

void Update(const Module& module) {
  for (size_t i = 0; i < front_ends.count; ++i) {
    const FrontEnd& front_end = *front_ends.list[i];
    if (front_end.update != nullptr)
      front_end.update(module, inline_steps_allowed && IsRecording());
  }
}

void Enable(Loaded& entry) {
  const abi::Attachment& attachment = *entry.attachment;
  entry.module = InternModule(attachment.name,
                              {attachment.bias, static_cast<const Elf64_Phdr*>(attachment.headers),
                               attachment.header_count});
  if (entry.module == nullptr) return;
  entry.module->attachment = &attachment;
  Syscall(SYS_madvise, attachment.live_page, attachment.live_page_size, MADV_WIPEONFORK);
  Update(*entry.module);
  for (size_t i = 0; i < front_ends.count; ++i) front_ends.list[i]->enable(*entry.module);
}

}  // namespace

void SetFrontEnds(const FrontEnds& given) { front_ends = given; }

format::ProbeCost MeasureProbeCost() {
  return state.options.mode == format::Mode::kSample ? format::ProbeCost{}
                                                     : front_ends.measure_cost();
}

void AddModule(const abi::Attachment* attachment) {
  if (!loaded.Append(state.arena, {attachment, nullptr})) return;
  if (!enabled || state.phase == Phase::kFailed) return;
  Enable(loaded.end()[-1]);
  UpdateSelectorWarnings();
}

void RemoveModule(const abi::Attachment* attachment) {
  for (Loaded& entry : loaded) {
    if (entry.attachment != attachment) continue;
    if (entry.module != nullptr) entry.module->attachment = nullptr;
    entry = loaded.end()[-1];
    loaded.Truncate(loaded.size() - 1);
    return;
  }
}

void EnableModules() {
  if (state.options.mode == format::Mode::kSample) return;
  enabled = true;
  for (Loaded& entry : loaded) Enable(entry);
  UpdateSelectorWarnings();
}

void UpdateModules() {
  for (const Loaded& entry : loaded) {
    if (entry.module != nullptr) Update(*entry.module);
  }
}

void AllowInlineSteps(bool allowed) {
  if (inline_steps_allowed == allowed) return;
  inline_steps_allowed = allowed;
  UpdateModules();
}

void ClearLivePages() {
  for (const Loaded& entry : loaded) entry.attachment->live_page->cursor_offset = 0;
}

}  // namespace callspan::runtime
