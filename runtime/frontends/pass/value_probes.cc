// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/value_probes.h"

#include <stddef.h>

#include "runtime/abi/values.h"
#include "runtime/callers/site.h"
#include "runtime/core/recording.h"
#include "runtime/frontends/pass/value_layout.h"
#include "runtime/os/side_stack.h"
#include "runtime/select/candidate.h"
#include "runtime/values/record_values.h"

namespace callspan::runtime {

// NOLINTBEGIN(readability-identifier-naming): the names that hooks_*.S use.
extern "C" {
void callspan_hook_word();
void callspan_hook_arguments();
void callspan_hook_result();
#ifdef __x86_64__
void callspan_hook_quick_arguments();
void callspan_hook_quick_result();
#endif
}  // extern "C"
// NOLINTEND(readability-identifier-naming)

static_assert(NODE_TIMELINE_DEPTH == offsetof(Node, timeline_depth));
static_assert(LOCAL_THREAD == offsetof(ThreadVariables, thread));
static_assert(LIVE_RECORDING == offsetof(LiveState, recording));
static_assert(offsetof(Thread, staged) == 0 && STAGED_MASK == StagedWords::kSize - 1);
static_assert(STAGED_COUNT == offsetof(StagedWords, count) && offsetof(StagedWords, words) == 0);
static_assert(PLAN_WRITTEN_TO == offsetof(ValuePlan, written_to) &&
              PLAN_ID == offsetof(ValuePlan, id));
static_assert(PLAN_ARGUMENTS == offsetof(ValuePlan, arguments));
static_assert(PLAN_RESULT == offsetof(ValuePlan, result));
static_assert(LIST_PLAIN_WORDS == offsetof(ValueList, plain_words));
static_assert(LIST_SHIFTS == offsetof(ValueList, shifts));
static_assert(NUMBER_BYTES == kMostBytesOfNumber && UNKNOWN_WORD == abi::kUnknownWord);
static_assert(ARGUMENT_PIECE == format::NumberPiece::Event(format::EventKind::kArguments, 0));
static_assert(RESULT_PIECE == format::NumberPiece::Event(format::EventKind::kResult, 0));
static_assert(PIECE_HAS_MORE == format::NumberPiece::kHasMore << 16);
static_assert(PIECE_BITS == format::NumberPiece::kBits &&
              PIECE_BITS_IN_KIND == format::NumberPiece::kBitsInKind);

namespace {

// A value gate is the address of a plan with its halves swapped, so that its two unused top bits
// can be abi::kGateHooked and GATE_PARTLY_STORED.
constexpr uint64_t SwapHalves(uint64_t word) { return word << 32 | word >> 32; }

void RecordStaged(uint64_t gate, uintptr_t frame, ValueList ValuePlan::* part) {
  // The gate may have closed since the probe tested it.
  if (gate == 0 || local.thread == nullptr) return;
  StagedWords& staged = local.thread->staged;
  constexpr uint64_t kFlags = abi::kGateHooked | GATE_PARTLY_STORED;
  ValuePlan& plan = *reinterpret_cast<ValuePlan*>(SwapHalves(gate & ~kFlags));
  const uint32_t first = staged.count - (plan.*part).words;
  RecordValues(plan, plan.*part, {staged.words, first}, frame,
               (gate & GATE_PARTLY_STORED) != 0 ? Progress::kPartlyStored : Progress::kNone);
  SignalFence();
  staged.count = first;
}

#ifdef __x86_64__
constexpr abi::ValueHooks kValueHooks = {callspan_hook_word, callspan_hook_quick_arguments,
                                         callspan_hook_quick_result};
#else
constexpr abi::ValueHooks kValueHooks = {callspan_hook_word, callspan_hook_arguments,
                                         callspan_hook_result};
#endif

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
  const ValuePlan* plan =
      NewValuePlan(group.first_id + index, abi::AtOffset<char>(values->info_offset));
  if (plan == nullptr) return;
  attachment.module->value_hooks = kValueHooks;
  Publish(values->gate, SwapHalves(reinterpret_cast<uintptr_t>(plan)) | abi::kGateHooked);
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
