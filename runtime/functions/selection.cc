// SPDX-License-Identifier: Apache-2.0
#include "runtime/functions/selection.h"

#include "runtime/file/record_log.h"
#include "runtime/functions/gate.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"
#include "runtime/process/process_state.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {
namespace {

using format::FunctionKind;
using format::Mode;
using options::Choice;

bool has_functions = false;
bool has_plugin_probes = false;
bool has_line_probes = false;

const char* ReadFile(const char* path, select::Host::Append append, void* sink) {
  const int descriptor = OpenFile(path, O_RDONLY);
  if (descriptor < 0) return ErrorText(descriptor);
  char piece[4096];
  long size = 0;
  while ((size = Syscall(SYS_read, descriptor, piece, sizeof(piece))) > 0) {
    append(sink, piece, size);
  }
  CloseFile(descriptor);
  return size < 0 ? ErrorText(size) : nullptr;
}

bool HasSelectors() {
  for (const NamedList& named : kSelectorLists) {
    if (named.list->is_set()) return true;
  }
  return false;
}

[[gnu::noinline]] Choice Choose(const FunctionDescription& function, const Module* module) {
  select::Candidate candidate(function.symbol, function.file, module ? module->path : "");
  return state.options.Choose(candidate, function.kind == FunctionKind::kSpan);
}

void SetGates(FunctionGroup& group, bool has_selectors) {
  for (uint32_t index = 0; index < group.count; ++index) {
    const FunctionDescription function = group.source->describe(group, index);
    if (function.absent) continue;
    (function.kind == FunctionKind::kLine ? has_line_probes : has_functions) = true;
    has_plugin_probes |= group.source->front_end == format::FrontEnd::kPass;
    const Choice choice = has_selectors ? Choose(function, group.module) : Choice{};
    group.entries[index].gate = GateFor(function, group.first_id + index, choice);
  }
}

void Select(RecordLog& records, FunctionGroup& group) CALLSPAN_LOCKED {
  if (!HasSelectors()) {
    SetGates(group, false);
  } else if (!RunOnSideStack(select::kStackBytes, [&] { SetGates(group, true); })) {
    records.Warn("no_memory",
                 "some functions are not recorded: no memory is left to apply the selectors");
  }
}

}  // namespace

uint32_t GateFor(const FunctionDescription& function, uint32_t id, Choice choice) {
  const bool is_line = function.kind == FunctionKind::kLine;
  if (!choice.selected || (is_line && (state.options.mode != Mode::kLines || choice.hidden)))
    return 0;
  return abi::kGateHooked | kGateTimed | id << kGateIdShift |
         (choice.root && !is_line && function.coroutine_role != CoroutineRole::kInner ? kGateRoot
                                                                                      : 0) |
         (choice.hidden ? kGateHidden : 0);
}

const select::Host& SelectorHost() {
  static constexpr select::Host kHost = {MapPages, UnmapPages, ReadFile};
  return kHost;
}

FunctionGroup* AddFunctionGroup(RecordLog& records, Module* module, uint32_t count,
                                const FunctionSource* source, const void* context) {
  FunctionGroup* group = NewFunctionGroup(module, count, source, context);
  static bool warned = false;
  if (group == nullptr) {
    if (!warned) {
      records.Warn(
          "too_many_functions",
          "some functions are not recorded: there are over 8 million, or no memory is left");
    }
    warned = true;
  } else {
    Select(records, *group);
  }
  return group;
}

void SelectAgain(RecordLog& records) {
  for (FunctionGroup* group : AllFunctionGroups()) {
    for (uint32_t index = 0; index < group->count; ++index) {
      FunctionEntry& entry = group->entries[index];
      entry.gate = entry.file_id = 0;
      entry.stays_timed = false;
      group->usage[index] = {};
    }
    Module* module = group->module;
    if (module != nullptr && group->source->front_end != format::FrontEnd::kOther) {
      FunctionGroup*& current = module->group(group->source->front_end);
      // A module that is not loaded cannot describe its functions, and gets a new group if it
      // returns.
      if (module->attachment == nullptr) current = nullptr;
      if (current != group) continue;
    }
    Select(records, *group);
  }
}

bool HasFunctions() { return has_functions; }
bool HasPluginProbes() { return has_plugin_probes; }
bool HasLineProbes() { return has_line_probes; }

}  // namespace callspan::runtime
