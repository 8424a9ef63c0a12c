// SPDX-License-Identifier: Apache-2.0
#include "runtime/frontends/pass/pass.h"

#include "runtime/core/recording.h"
#include "runtime/core/step.h"
#include "runtime/frontends/pass/layout.h"
#include "runtime/functions/function_table.h"
#include "runtime/functions/selection.h"

// NOLINTBEGIN(readability-identifier-naming): the names that pass_hooks_*.S use.
extern "C" {

// With the hooks' calling convention.
void callspan_hook_enter();
void callspan_hook_exit();
void callspan_hook_thrown();
void callspan_hook_caught();
void callspan_hook_resume();
void callspan_hook_line();
#ifdef __x86_64__
void callspan_hook_enter_time();
void callspan_hook_exit_time();
void callspan_hook_enter_trace();
void callspan_hook_exit_trace();
#endif

using callspan::runtime::Token;

// Returned in two registers.
struct Entered {
  Token token;
  uint64_t parent;
};
Entered callspan_step_enter(uint32_t gate, uintptr_t frame) {
  const Token token = callspan::runtime::Enter(gate, frame);
  return {token, token == 0 ? 0 : callspan::runtime::NodeOf(token)->parent};
}
void callspan_step_exit(Token token) { callspan::runtime::Exit(token); }
void callspan_step_thrown(Token token) { callspan::runtime::ExitByException(token); }
void callspan_step_caught(Token token) { callspan::runtime::Catch(token); }
void callspan_step_resume(Token token) { callspan::runtime::Resume(token); }
void callspan_step_line(uint32_t gate) { callspan::runtime::EnterLine(gate); }

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

namespace callspan::runtime {
namespace {

static_assert(NODE_GATE == offsetof(Node, gate) && NODE_CALLS == offsetof(Node, calls));
static_assert(NODE_SELF == offsetof(Node, self_ticks) && NODE_PARENT == offsetof(Node, parent));
static_assert(NODE_FRAME == offsetof(Node, frame) && NODE_FLAGS == offsetof(Node, flags));
static_assert(NODE_FLAGS + 2 == offsetof(Node, event_code) && NODE_SLOTS == offsetof(Node, slots));
static_assert(LOCAL_CURSOR == offsetof(ThreadVariables, cursor));
static_assert(LOCAL_LAST == offsetof(ThreadVariables, last_ticks));
static_assert(LOCAL_POLL == offsetof(ThreadVariables, poll_ticks));
static_assert(LOCAL_EVENTS == offsetof(ThreadVariables, events));
static_assert(LOCAL_EVENTS_SIZE == offsetof(ThreadVariables, events_size));
static_assert(LIVE_GAP == offsetof(LiveState, gap_ticks));
static_assert(LIVE_LIMIT == offsetof(LiveState, timeline_limit));
static_assert(SLOT_MASK == kGateSlotMask && TAG_TIMED == kTagTimed && EXIT_BIT == format::kExitBit);

constexpr abi::Hooks kGeneralHooks = {callspan_hook_enter,  callspan_hook_exit,
                                      callspan_hook_thrown, callspan_hook_caught,
                                      callspan_hook_resume, callspan_hook_line};

template <typename T>
const T* AtOffset(const int32_t& offset) {
  return reinterpret_cast<const T*>(reinterpret_cast<intptr_t>(&offset) + offset);
}

FunctionDescription Describe(const FunctionGroup& group, uint32_t index) {
  const abi::FunctionRecord& record = group.module->attachment->records[index];
  if (record.info_offset == 0) return {.absent = true};
  const auto& info = *AtOffset<abi::FunctionInfo>(record.info_offset);
  const bool is_line = (info.flags & abi::kFunctionIsLine) != 0;
  return {.symbol = AtOffset<char>(info.symbol_offset),
          .file = AtOffset<char>(info.file_offset),
          .line = info.line,
          .kind = is_line ? format::FunctionKind::kLine : format::FunctionKind::kFunction,
          .slot = info.slot,
          .resumes = (info.flags & abi::kFunctionResumes) != 0};
}

void CopyGate(const FunctionGroup& group, uint32_t index) {
  Publish(group.module->attachment->records[index].gate, group.entries[index].gate);
}

constexpr FunctionSource kSource = {Describe, CopyGate};

void Enable(Module& module) CALLSPAN_LOCKED {
  const abi::Attachment& attachment = *module.attachment;
  const auto count = static_cast<uint32_t>(attachment.records_end - attachment.records);
  FunctionGroup*& group = module.groups[kPassFrontEnd];
  if (count != 0 && (group == nullptr || group->count != count)) {
    group = AddFunctionGroup(recording().records, &module, count, &kSource, nullptr);
  }
  if (group == nullptr) return;
  for (uint32_t index = 0; index < count; ++index) {
    if (group->entries[index].gate != 0) CopyGate(*group, index);
  }
}

void Update(const Module& module, bool inline_steps) {
  abi::Module& target = *module.attachment->module;
  const auto offset =
      static_cast<intptr_t>(reinterpret_cast<uintptr_t>(&local.cursor) - ThreadPointer());
  // The first update is on one of the program's threads. A later one may be on the sampler's.
  if (target.cursor_offset == 0) {
    target.cursor_offset = offset;
    target.hooks = kGeneralHooks;
  }
  const abi::Hooks hooks = IsRecording() ? RecordingHooks() : kGeneralHooks;
  Publish(target.hooks.enter, hooks.enter);
  Publish(target.hooks.exit, hooks.exit);
  Publish(module.attachment->live_page->cursor_offset, inline_steps ? target.cursor_offset : 0);
}

}  // namespace

const FrontEnd kPass = {Enable, Update};

abi::Hooks RecordingHooks() {
  abi::Hooks hooks = kGeneralHooks;
#ifdef __x86_64__
  // These take every child that they find to be timed.
  if (state.timed && !state.monotonic_clock && state.options.budget_ppm == 0) {
    hooks.enter = state.has_timeline ? callspan_hook_enter_trace : callspan_hook_enter_time;
    hooks.exit = state.has_timeline ? callspan_hook_exit_trace : callspan_hook_exit_time;
  }
#endif
  return hooks;
}

}  // namespace callspan::runtime
