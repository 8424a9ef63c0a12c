// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/value_probes.h"

#include <stddef.h>

#include "runtime/abi/values.h"
#include "runtime/callers/site.h"
#include "runtime/core/recording.h"
#include "runtime/frontends/pass/layout.h"
#include "runtime/os/side_stack.h"
#include "runtime/select/candidate.h"
#include "runtime/values/record_values.h"

namespace callspan::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names that hooks_*.S use.
extern "C" {
void callspan_hook_word();
void callspan_hook_arguments();
void callspan_hook_result();
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

static_assert(LOCAL_THREAD == offsetof(ThreadVariables, thread));
static_assert(offsetof(Thread, staged) == 0 && STAGED_MASK == StagedWords::kSize - 1);
static_assert(STAGED_COUNT == offsetof(StagedWords, count) && offsetof(StagedWords, words) == 0);

namespace {

// A value gate has the function's id, as its own gate does, and in its high half a place here.
ArenaVector<ValuePlan*> plans;

void RecordStaged(uint64_t gate, uintptr_t frame, ValueList ValuePlan::* part) {
  if (local.thread == nullptr) return;
  StagedWords& staged = local.thread->staged;
  ValuePlan& plan = *plans[gate >> 32];
  const uint32_t first = staged.count - (plan.*part).words;
  RecordValues(plan, plan.*part, {staged.words, first}, IdOf(static_cast<uint32_t>(gate)), frame);
  SignalFence();
  staged.count = first;
}

[[gnu::noinline]] bool WantsValues(Function function) {
  const FunctionDescription description = function.Describe();
  select::Candidate candidate(description.symbol, description.file, function.group->module->path);
  return state.options.value_functions.Matches(candidate);
}

// Null if the function cannot record values.
abi::ProbeRecord* ValueRecordOf(const FunctionGroup& group, uint32_t index) {
  const abi::ProbeRecord& record = group.module->attachment->records[index];
  if (record.is_padding()) return nullptr;
  const auto& function = *abi::AtOffset<abi::FunctionInfoWithValues>(record.info_offset);
  if ((function.info.flags & abi::kFunctionHasValues) == 0) return nullptr;
  return abi::AtOffset<abi::ProbeRecord>(function.values_offset);
}

void EnableIfWanted(FunctionGroup& group, uint32_t index) CALLSPAN_LOCKED {
  const abi::Attachment& attachment = *group.module->attachment;
  abi::ProbeRecord* values = ValueRecordOf(group, index);
  if (values == nullptr || values->gate != 0 || !WantsValues({&group, index})) return;
  ValuePlan* plan = NewValuePlan(abi::AtOffset<char>(values->info_offset));
  if (plan == nullptr || !plans.Append(state.arena, plan)) return;
  attachment.module->value_hooks = {callspan_hook_word, callspan_hook_arguments,
                                    callspan_hook_result};
  Publish(values->gate,
          (plans.size() - 1) << 32 | abi::kGateHooked | (group.first_id + index) << kGateIdShift);
}

}  // namespace

void EnableValueProbes(FunctionGroup& group) {
  if (!state.options.value_functions.is_set()) return;
  const bool has_run = RunOnSideStack(select::kStackBytes, [&] {
    AssumeLocked();
    for (uint32_t index = 0; index < group.count; ++index) EnableIfWanted(group, index);
  });
  if (has_run) return;
  recording().records.Warn(
      "no_memory", "some values are not recorded: no memory is left to apply the selectors");
}

void DisableValueProbes(const FunctionGroup& group) {
  if (!state.options.value_functions.is_set()) return;
  for (uint32_t index = 0; index < group.count; ++index) {
    if (abi::ProbeRecord* values = ValueRecordOf(group, index)) Publish(values->gate, 0U);
  }
}

// NOLINTBEGIN(readability-identifier-naming): the names that hooks_*.S use.
extern "C" {

// x86-64 has this in assembly.
void callspan_step_word(uint64_t /*gate*/, const Site* site) {
  if (local.thread == nullptr) return;
  StagedWords& staged = local.thread->staged;
  const uint32_t place = staged.count++;
  SignalFence();
  staged.words[place % StagedWords::kSize] = site->frame;
}

void callspan_step_arguments(uint64_t gate, const Site* site) {
  RecordStaged(gate, site->frame, &ValuePlan::arguments);
}

void callspan_step_result(uint64_t gate, const Site* site) {
  RecordStaged(gate, site->frame, &ValuePlan::result);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace callspan::runtime
