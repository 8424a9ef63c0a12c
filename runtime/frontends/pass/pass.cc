// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/pass.h"

#include "runtime/abi/mailbox.h"
#include "runtime/callers/code_owners.h"
#include "runtime/core/recording.h"
#include "runtime/frontends/pass/announcing.h"
#include "runtime/frontends/pass/coroutines.h"
#include "runtime/frontends/pass/entry_probes.h"
#include "runtime/frontends/pass/events.h"
#include "runtime/frontends/pass/hooks.h"
#include "runtime/frontends/pass/probe_runner.h"
#include "runtime/frontends/pass/value_probes.h"
#include "runtime/functions/selection.h"
#include "runtime/functions/tallies.h"

namespace callspan::runtime {
namespace {

using abi::AtOffset;

// Compilers name the other functions of a coroutine after its ramp, with a dot and a suffix.
CoroutineRole RoleOf(const abi::FunctionInfo& info) {
  if ((info.flags & abi::kFunctionIsCoroutine) == 0) return CoroutineRole::kNone;
  const bool holds_arguments = (info.flags & abi::kFunctionHasValues) != 0 &&
                               state.options.is_set(format::Variable::kValues) &&
                               !select::Text(AtOffset<char>(info.symbol_offset)).Contains('.');
  return holds_arguments ? CoroutineRole::kFirstPart : CoroutineRole::kInner;
}

FunctionDescription Describe(const FunctionGroup& group, uint32_t index) {
  const abi::ProbeRecord& record = group.module->attachment->records[index];
  if (record.is_padding()) return {.absent = true};
  const auto& info = *AtOffset<abi::FunctionInfo>(record.info_offset);
  const bool is_line = (info.flags & abi::kFunctionIsLine) != 0;
  return {.symbol = AtOffset<char>(info.symbol_offset),
          .file = AtOffset<char>(info.file_offset),
          .line = info.line,
          .kind = is_line ? format::FunctionKind::kLine : format::FunctionKind::kFunction,
          .coroutine_role = RoleOf(info)};
}

void CopyGate(const FunctionGroup& group, uint32_t index) {
  const FunctionEntry& entry = group.entries[index];
  Publish(group.module->attachment->records[index].gate,
          IsTallied(entry.gate) ? abi::kTallyBias + entry.tally * sizeof(uint64_t) : entry.gate);
}

constexpr FunctionSource kSource = {format::FrontEnd::kPass, Describe, CopyGate};

bool IsOfThisVersion(const abi::Attachment& attachment) {
  return abi::AreOfThisVersion(attachment.records,
                               reinterpret_cast<uintptr_t>(attachment.records_end) -
                                   reinterpret_cast<uintptr_t>(attachment.records));
}

void Enable(Module& module) CALLSPAN_LOCKED {
  const abi::Attachment& attachment = *module.attachment;
  if (!state.timed) {
    if (IsOfThisVersion(attachment)) EnableAnnouncing(module, kSource);
    return;
  }
  if (!IsOfThisVersion(attachment)) {
    return WarnOfModule(recording().records, "probe_version", module,
                        " is not recorded: some of its objects were compiled by another version of "
                        "callspan. Compile them again");
  }
  const auto count = static_cast<uint32_t>(attachment.records_end - attachment.records);
  FunctionGroup*& group = module.group(format::FrontEnd::kPass);
  if (count != 0 && (group == nullptr || group->count != count)) {
    group = AddFunctionGroup(recording().records, &module, count, &kSource, nullptr);
  }
  if (group == nullptr) return;
  if (read_code_owner == nullptr) read_code_owner = IdOfCopy;
  if (state.visit != nullptr) read_code_owner = IdOfEntryProbe;
  EnableValueProbes(*group);
  for (uint32_t index = 0; index < count; ++index) {
    if (group->entries[index].gate != 0) CopyGate(*group, index);
  }
  Publish(attachment.module->unwind_hook, OnUnwind);
  if (state.options.roots.is_set()) Publish(attachment.module->coroutine_hook, OnCoroutineEvent);
  Publish(attachment.module->any_function.gate, abi::kGateHooked);
}

void Disable(const Module& module) {
  if (const FunctionGroup* group = module.group(format::FrontEnd::kPass))
    DisableValueProbes(*group);
  Publish(module.attachment->module->any_function.gate, 0U);
  Publish(module.attachment->module->unwind_hook, nullptr);
  Publish(module.attachment->module->coroutine_hook, nullptr);
}

void Update(const Module& module, bool may_tally) {
  abi::Hooks& target = module.attachment->module->hooks;
  if (target.enter == nullptr) target = GeneralHooks();
  const abi::Hooks hooks = IsRecording() ? RecordingHooks() : GeneralHooks();
  Publish(target.enter, hooks.enter);
  Publish(target.exit, hooks.exit);
  Publish(target.tail, hooks.tail);
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(&local.tallies[TallySize()]) - ThreadPointer();
  Publish(module.attachment->live_page->tallies_offset, may_tally ? offset : 0);
}

}  // namespace

const FrontEnd kPass = {format::FrontEnd::kPass, Enable, Update, MeasurePassCosts, Disable};

}  // namespace callspan::runtime
