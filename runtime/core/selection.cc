// SPDX-License-Identifier: Apache-2.0
#include "runtime/core/selection.h"

#include "runtime/core/gate.h"
#include "runtime/core/process_state.h"
#include "runtime/core/record_log.h"
#include "runtime/os/side_stack.h"
#include "runtime/os/syscalls.h"
#include "runtime/os/text.h"
#include "runtime/select/candidate.h"

namespace callspan::runtime {
namespace {

using format::FunctionKind;
using format::Mode;
using options::Choice;

struct NamedList {
  const char* variable;
  select::SelectorList* list;
};

constexpr NamedList kLists[] = {{"CALLSPAN_INCLUDE", &state.options.include},
                                {"CALLSPAN_EXCLUDE", &state.options.exclude},
                                {"CALLSPAN_EXCLUDE_SUBTREE", &state.options.exclude_subtree},
                                {"CALLSPAN_ROOTS", &state.options.roots}};

// A shared file of selectors may name thousands of functions that this program lacks.
constexpr size_t kMaxWarnings = 100;
constexpr size_t kMaxSaid = 10;

struct StoredWarning {
  const select::SelectorList* list;
  size_t index;
  format::WarningRecord* record;
};
StoredWarning warnings[kMaxWarnings];
size_t warning_count = 0;
bool has_functions = false;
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
  for (const NamedList& named : kLists) {
    if (named.list->is_set()) return true;
  }
  return false;
}

[[gnu::noinline]] Choice Choose(const FunctionDescription& function, const Module* module) {
  select::Candidate candidate(function.symbol, function.file, module ? module->path : "");
  return state.options.Choose(candidate, function.kind == FunctionKind::kSpan);
}

uint32_t GateFor(const FunctionDescription& function, uint32_t id, Choice choice) {
  const bool is_line = function.kind == FunctionKind::kLine;
  const uint32_t base = kGateValid | (function.resumes ? kGateResumes : 0);
  if (is_line && (state.options.mode != Mode::kLines || choice.hidden)) return 0;
  if (!choice.selected) return function.resumes ? base | abi::kGateHooked : 0;
  return base | id << kGateIdShift | function.slot % abi::kSlots |
         (state.timed || choice.hidden ? abi::kGateHooked : 0) |
         (choice.root && !is_line ? kGateRoot : 0) | (choice.hidden ? kGateHidden : 0);
}

void SetGates(FunctionGroup& group, bool has_selectors) {
  for (uint32_t index = 0; index < group.count; ++index) {
    const FunctionDescription function = group.source->describe(group, index);
    if (function.absent) continue;
    (function.kind == FunctionKind::kLine ? has_line_probes : has_functions) = true;
    const Choice choice = has_selectors ? Choose(function, group.module) : Choice{};
    group.entries[index].gate = GateFor(function, group.first_id + index, choice);
  }
}

// Calls `visit` with each selector that has matched nothing, and its message, until it is false.
template <typename Visit>
void ForEachUnmatched(Visit visit) {
  if (state.options.mode == Mode::kSample || !HasFunctions()) return;
  static TextBuffer<512> message;
  for (const NamedList& named : kLists) {
    for (size_t index = 0; index < named.list->size(); ++index) {
      if (named.list->matched(index)) continue;
      message.Truncate(0).Add(named.variable).Add(": \"").Add(named.list->text(index), 300);
      message.Add(
          "\" matches no function with probes; it may have been inlined. `callspan list` shows "
          "their names");
      if (!visit(named.list, index, message.c_str())) return;
    }
  }
}

}  // namespace

const select::Host& SelectorHost() {
  static constexpr select::Host kHost = {MapPages, UnmapPages, ReadFile};
  return kHost;
}

void SelectFunctions(FunctionGroup& group) {
  if (!HasSelectors()) {
    SetGates(group, false);
  } else if (!RunOnSideStack(select::kStackBytes, [&] { SetGates(group, true); })) {
    Warn("no_memory", "some functions are not recorded: no memory is left to apply the selectors");
  }
}

bool HasFunctions() { return has_functions; }
bool HasLineProbes() { return has_line_probes; }

void UpdateSelectorWarnings() {
  for (size_t i = 0; i < warning_count; ++i) {
    if (warnings[i].list->matched(warnings[i].index)) warnings[i].record->count = 0;
  }
  if (warning_count != 0) return;
  ForEachUnmatched([](const select::SelectorList* list, size_t index, const char* message) {
    auto* record = AppendRecord(format::WarningRecord{.header = {}, .count = 1},
                                {"unmatched_selector", message});
    if (record != nullptr) warnings[warning_count++] = {list, index, record};
    return warning_count < kMaxWarnings;
  });
}

void ForgetSelectorWarnings() { warning_count = 0; }

void SaySelectorWarnings() {
  size_t count = 0;
  ForEachUnmatched([&](const select::SelectorList*, size_t, const char* message) {
    Say({++count <= kMaxSaid ? message : "more selectors match nothing; see `callspan info`"});
    return count <= kMaxSaid;
  });
}

}  // namespace callspan::runtime
